// Package ladder is an embedded, persistent leaderboard engine. It calls libladder_c, which it finds
// through pkg-config.
//
// Goroutines may share every handle. A handle is released by the garbage collector, or at once by
// Release, but a Store should be closed. A field that is zero takes its default, and so does a nil
// pointer to options. A rank of zero and a Score of no columns mean that there is none. Strings may
// hold any bytes.
//
// A function that the library calls must return or panic: it must not end its goroutine.
package ladder

// #cgo pkg-config: ladder-c
// #include <ladder/c.h>
import "C"

import (
	"encoding/binary"
	"iter"
	"math"
	"runtime"
	"strconv"
	"strings"
	"unsafe"
)

// Error is a failure that the library reports. errors.Is matches it with its Code.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return "ladder: " + e.Message }
func (e *Error) Unwrap() error { return e.Code }

func (c Code) Error() string {
	name, _ := CodeName(c)
	return name
}

// Err gives nil if the status is ok.
func (s Status) Err() error {
	if s.Code == CodeOK {
		return nil
	}
	return &Error{s.Code, s.Message}
}

// Ptr is for the options that tell zero from absent.
func Ptr[T any](value T) *T { return &value }

// Score has one value for each of a board's columns, in raw units.
type Score struct{ raw C.ladder_score }

// Int makes a score of integers.
func Int(values ...int64) (score Score) {
	for _, value := range values {
		score = score.AppendInt(value)
	}
	return score
}

// Float makes a score of floating-point numbers.
func Float(values ...float64) (score Score) {
	for _, value := range values {
		score = score.AppendFloat(value)
	}
	return score
}

func (s Score) AppendInt(value int64) Score     { return s.append(uint64(value), false) }
func (s Score) AppendFloat(value float64) Score { return s.append(math.Float64bits(value), true) }

func (s Score) append(bits uint64, isFloat bool) Score {
	// The library refuses a score that has this many.
	if column := s.Len(); column < len(s.raw.values) {
		binary.NativeEndian.PutUint64(s.raw.values[column][:], bits)
		s.raw.is_double[column] = C.bool(isFloat)
		s.raw.size++
	}
	return s
}

func (s Score) Len() int                { return int(s.raw.size) }
func (s Score) IsFloat(column int) bool { return bool(s.raw.is_double[:s.Len()][column]) }

// Int gives a column. A floating-point number is cut toward zero.
func (s Score) Int(column int) int64 {
	if s.IsFloat(column) {
		return int64(s.Float(column))
	}
	return int64(binary.NativeEndian.Uint64(s.raw.values[column][:]))
}

// Float gives a column. An integer is rounded.
func (s Score) Float(column int) float64 {
	if !s.IsFloat(column) {
		return float64(s.Int(column))
	}
	return math.Float64frombits(binary.NativeEndian.Uint64(s.raw.values[column][:]))
}

// String gives the raw units. BoardView.FormatScore also knows decimals and times.
func (s Score) String() string {
	columns := make([]string, s.Len())
	for i := range columns {
		if columns[i] = strconv.FormatInt(s.Int(i), 10); s.IsFloat(i) {
			columns[i] = strconv.FormatFloat(s.Float(i), 'g', -1, 64)
		}
	}
	return strings.Join(columns, ",")
}

// Target is where an operation goes: a *Board, a *Series for its open season, or a Name.
type Target interface {
	target(a *arena) C.ladder_target
}

// Name is that of a board or a series, which is looked up when the batch commits.
type Name string

func (n Name) target(a *arena) C.ladder_target { return C.ladder_target{name: a.text(string(n))} }
func (h *Board) target(a *arena) C.ladder_target {
	return C.ladder_target{handle: a.hold(h.handle)}
}
func (h *Series) target(a *arena) C.ladder_target {
	return C.ladder_target{handle: a.hold(h.handle)}
}

// Batch holds operations on any boards of one store that commit together or not at all, in order.
// The zero value is empty. One goroutine fills it at a time, and it must not be copied.
type Batch struct {
	arena      arena
	operations []*C.ladder_operation
}

func (b *Batch) Len() int { return len(b.operations) }

// Clear keeps some memory for the next operations.
func (b *Batch) Clear() {
	b.arena.reset()
	clear(b.operations)
	b.operations = b.operations[:0]
}

// add gives the place of the new operation's arguments.
func (b *Batch) add(kind C.ladder_operation_kind) unsafe.Pointer {
	operation := take[C.ladder_operation](&b.arena)
	operation.struct_size = C.sizeof_ladder_operation
	operation.kind = kind
	b.operations = append(b.operations, operation)
	return unsafe.Pointer(&operation.as)
}

// All goes through every row, best first, a page at a time. It ends after an error. Use a
// snapshot's view to get one state.
func (h *BoardView) All() iter.Seq2[Standing, error] {
	return func(yield func(Standing, error) bool) {
		for page := (CursorPage{HasNext: true}); page.HasNext; {
			var err error
			if page, err = h.PageAfter(page.Next, 1000); err != nil {
				yield(Standing{}, err)
			}
			for _, row := range page.Rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

type handle struct{ pointer unsafe.Pointer }

func newHandle(pointer unsafe.Pointer) *handle {
	h := &handle{pointer}
	// Closing a store takes a while, and all finalizers share one goroutine.
	runtime.SetFinalizer(h, func(h *handle) { go h.Release() })
	return h
}

// Release gives the handle up now. A store closes with the last handle from it.
func (h *handle) Release() {
	if h != nil {
		C.ladder_free(h.pointer)
	}
}
