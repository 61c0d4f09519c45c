package ladder

// #include <ladder/c.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
	"unsafe"
)

// An arena holds the C structs of one call or of one batch, and keeps alive what they refer to.
// They point into its chunks, which are pinned during a call.
type arena struct {
	chunks  [][]uint64
	used    int // Words of the last chunk.
	handles []*handle

	// The rest is for a call.
	ctx       context.Context
	pinner    runtime.Pinner
	message   **C.char
	result    *unsafe.Pointer
	callbacks []*callback
}

const (
	firstChunkWords = 128
	mostChunkWords  = 8192
)

var arenas = sync.Pool{New: func() any { return new(arena) }}

func begin(ctx context.Context) *arena {
	a := arenas.Get().(*arena)
	a.ctx = ctx
	a.pin(a.chunks)
	a.message = take[*C.char](a)
	return a
}

func (a *arena) end() {
	if *a.message != nil {
		C.ladder_free(unsafe.Pointer(*a.message))
	}
	if a.result != nil {
		C.ladder_free(*a.result)
	}
	for _, each := range a.callbacks {
		each.keep(-1)
	}
	a.ctx, a.result, a.callbacks = nil, nil, nil
	a.pinner.Unpin()
	a.reset()
	arenas.Put(a)
}

func (a *arena) check(code C.ladder_code) error {
	for _, each := range a.callbacks {
		if err := each.outcome(); err != nil {
			return err
		}
	}
	if code == C.LADDER_OK {
		return nil
	}
	if code == C.LADDER_CANCELLED && a.ctx.Err() != nil {
		return a.ctx.Err()
	}
	return &Error{Code(code), C.GoString(*a.message)}
}

func (a *arena) pin(chunks [][]uint64) {
	for _, chunk := range chunks {
		a.pinner.Pin(&chunk[0])
	}
}

// reset keeps the last chunk, unless that was made for one large value.
func (a *arena) reset() {
	if last := len(a.chunks) - 1; last >= 0 {
		chunk := a.chunks[last]
		clear(a.chunks)
		a.chunks = a.chunks[:0]
		if len(chunk) <= mostChunkWords {
			clear(chunk[:a.used])
			a.chunks = append(a.chunks, chunk)
		}
	}
	clear(a.handles)
	a.used, a.handles = 0, a.handles[:0]
}

// allocate gives zeroed memory, which has an address even if it has no size.
func (a *arena) allocate(bytes int) unsafe.Pointer {
	words, size := bytes/8+1, 0
	if len(a.chunks) > 0 {
		size = len(a.chunks[len(a.chunks)-1])
	}
	if a.used+words > size {
		size = max(words, firstChunkWords, min(2*size, mostChunkWords))
		a.chunks, a.used = append(a.chunks, make([]uint64, size)), 0
		if a.ctx != nil {
			a.pin(a.chunks[len(a.chunks)-1:])
		}
	}
	a.used += words
	return unsafe.Pointer(&a.chunks[len(a.chunks)-1][a.used-words])
}

func take[T any](a *arena) *T { return &takeMany[T](a, 1)[0] }

func takeMany[T any](a *arena, count int) []T {
	var item T
	return unsafe.Slice((*T)(a.allocate(max(count, 1)*int(unsafe.Sizeof(item)))), count)
}

// takeResult gives the place for a block that is freed at the end of the call.
func takeResult[T any](a *arena) **T {
	a.result = take[unsafe.Pointer](a)
	return (**T)(unsafe.Pointer(a.result))
}

func box[T, U any](a *arena, value *T, convert func(T) U) *U {
	if value == nil {
		return nil
	}
	boxed := take[U](a)
	*boxed = convert(*value)
	return boxed
}

func unbox[T, U any](value *T, convert func(*T) U) *U {
	if value == nil {
		return nil
	}
	return Ptr(convert(value))
}

func (a *arena) hold(h *handle) unsafe.Pointer {
	if h == nil {
		return nil
	}
	if len(a.handles) == 0 || a.handles[len(a.handles)-1] != h {
		a.handles = append(a.handles, h)
	}
	return h.pointer
}

func (a *arena) text(value string) C.ladder_bytes {
	data := a.allocate(len(value))
	copy(unsafe.Slice((*byte)(data), len(value)), value)
	return C.ladder_bytes{data: (*C.char)(data), size: C.size_t(len(value))}
}

func (a *arena) optionalText(value *string) C.ladder_bytes {
	if value == nil {
		return C.ladder_bytes{}
	}
	return a.text(*value)
}

// bytes takes nil for absent.
func (a *arena) bytes(value []byte) C.ladder_bytes {
	if value == nil {
		return C.ladder_bytes{}
	}
	return a.text(unsafe.String(unsafe.SliceData(value), len(value)))
}

func (a *arena) target(target Target) C.ladder_target { return target.target(a) }

func (a *arena) batch(batch *Batch) C.ladder_batch {
	a.pin(batch.arena.chunks)
	a.handles = append(a.handles, batch.arena.handles...)
	operations := takeMany[C.ladder_operation](a, len(batch.operations))
	for i, operation := range batch.operations {
		operations[i] = *operation
	}
	return C.ladder_batch{items: unsafe.SliceData(operations), count: C.size_t(len(operations))}
}

func unpackText(from C.ladder_bytes) string {
	return string(unsafe.Slice((*byte)(unsafe.Pointer(from.data)), from.size))
}

func unpackOptionalText(from C.ladder_bytes) *string {
	if from.data == nil {
		return nil
	}
	return Ptr(unpackText(from))
}

func unpackBytes(from C.ladder_bytes) []byte {
	return append([]byte(nil), unsafe.Slice((*byte)(unsafe.Pointer(from.data)), from.size)...)
}
