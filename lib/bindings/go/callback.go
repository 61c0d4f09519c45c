package ladder

// #include <ladder/c.h>
// #include <stdlib.h>
// extern bool ladderGoCall(void* context, void* argument);
// extern void ladderGoKeep(void* context, int change);
import "C"

import (
	"context"
	"runtime/cgo"
	"sync/atomic"
	"time"
	"unsafe"
)

// A callback is a Go function that the library may call. No panic crosses the library. That of a
// function on the store's own threads is counted in Store.Health, and any other goes on once the
// call has returned.
type callback struct {
	call         func(argument unsafe.Pointer) bool
	inBackground bool
	context      *cgo.Handle // In C's memory.
	holders      atomic.Int32
	panicked     any
	err          error
}

// function gives the place of one of the C API's functions, which are all laid out alike.
func (a *arena) function(f *callback) unsafe.Pointer {
	to := take[C.ladder_clock](a)
	if f != nil {
		f.context = (*cgo.Handle)(C.malloc(C.sizeof_uintptr_t))
		*f.context = cgo.NewHandle(f)
		f.keep(1)
		a.callbacks = append(a.callbacks, f)
		to.call = (*[0]byte)(C.ladderGoCall)
		to.context = unsafe.Pointer(f.context)
		to.keep = (*[0]byte)(C.ladderGoKeep)
	}
	return unsafe.Pointer(to)
}

func (f *callback) keep(change int32) {
	if f.holders.Add(change) == 0 {
		f.context.Delete()
		C.free(unsafe.Pointer(f.context))
	}
}

func (f *callback) outcome() error {
	if f.panicked != nil {
		panic(f.panicked)
	}
	return f.err
}

//export ladderGoCall
func ladderGoCall(context, argument unsafe.Pointer) C.bool {
	f := (*cgo.Handle)(context).Value().(*callback)
	defer func() {
		if panicked := recover(); panicked != nil && !f.inBackground {
			f.panicked = panicked
		}
	}()
	return C.bool(f.call(argument))
}

//export ladderGoKeep
func ladderGoKeep(context unsafe.Pointer, change C.int) {
	(*cgo.Handle)(context).Value().(*callback).keep(int32(change))
}

func adaptVisitor[T, U any](visit func(U) bool, unpack func(*T) U) *callback {
	if visit == nil {
		return nil
	}
	return &callback{call: func(argument unsafe.Pointer) bool { return visit(unpack((*T)(argument))) }}
}

func adaptListener[T, U any](listen func(U), unpack func(*T) U) *callback {
	if listen == nil {
		return nil
	}
	return &callback{inBackground: true, call: func(argument unsafe.Pointer) bool {
		listen(unpack((*T)(argument)))
		return true
	}}
}

func adaptClock(clock func() time.Time) *callback {
	if clock == nil {
		return nil
	}
	return &callback{inBackground: true, call: func(now unsafe.Pointer) bool {
		*(*int64)(now) = clock().UnixMilli()
		return true
	}}
}

func adaptTransactionBody(body func(*Transaction) error) *callback {
	f := new(callback)
	f.call = func(transaction unsafe.Pointer) bool {
		f.panicked = nil // Of an earlier run.
		f.err = body(&Transaction{&handle{transaction}})
		return f.err == nil
	}
	return f
}

// watch makes the end of a context stop the work too.
func watch(ctx context.Context, progress func(Progress) bool) func(Progress) bool {
	if ctx.Done() == nil {
		return progress
	}
	return func(now Progress) bool { return ctx.Err() == nil && (progress == nil || progress(now)) }
}
