// What is particular to Go: errors, contexts, callbacks, iterators and the garbage collector.
package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"ladder"
)

var start = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func open(t *testing.T, options *ladder.StoreOptions) (*ladder.Store, *ladder.Board) {
	store := must(ladder.OpenStore(t.TempDir(), options))
	t.Cleanup(func() { must(0, store.Close()) })
	return store, must(store.OpenBoard("arena", nil))
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func fails[T any](_ T, err error) error { return err }

func TestErrorsMatchTheirCodes(t *testing.T) {
	store, board := open(t, nil)
	err := fails(store.FindBoard("nowhere"))
	equal(t, errors.Is(err, ladder.CodeNotFound) && !errors.Is(err, ladder.CodeBusy), true)
	equal(t, strings.Contains(err.Error(), `"nowhere"`), true)
	board.Release()
	board.Release()
	for _, unusable := range []*ladder.Board{board, {}} {
		equal(t, errors.Is(fails(unusable.Size()), ladder.CodeInvalidArgument), true)
	}
}

func TestOptionsAndTimesComeBack(t *testing.T) {
	store, _ := open(t, &ladder.StoreOptions{Clock: func() time.Time { return start }})
	series := must(store.OpenSeries("cup", &ladder.SeriesOptions{
		Board:    ladder.BoardOptions{SplitBy: []string{"land"}, League: ladder.LeagueOptions{Divisions: []ladder.Division{{Name: "a"}, {Name: "b"}}, IdleDrop: ladder.Ptr[uint32](0)}},
		Schedule: ladder.Schedule{Unit: ladder.ScheduleUnitDays, TimeOfDay: 13 * time.Hour},
		Keep:     ladder.Ptr[uint32](3),
	}))
	options := must(series.GetOptions())
	equal(t, []any{*options.Keep, *options.Board.League.IdleDrop, options.Board.SplitBy, options.Schedule.Zone}, []any{uint32(3), uint32(0), []string{"land"}, "UTC"})
	equal(t, must(must(store.OpenSeries("cup", &options)).GetOptions()), options)
	equal(t, *must(series.Current()).End, start.Add(time.Hour))
}

func TestALargeBatchSurvivesCollectionsAndCanBeReused(t *testing.T) {
	store, board := open(t, nil)
	var batch ladder.Batch
	for round := range 2 {
		for i := range 2500 {
			options := ladder.SubmitOptions{Metadata: []byte(strings.Repeat("m", i%2*i))}
			batch.Submit(must(store.FindBoard("arena")), fmt.Sprint(round, "-", i), ladder.Int(int64(i)), &options)
		}
		runtime.GC()
		equal(t, len(must(store.Write(&batch, nil))), batch.Len())
		batch.Clear()
	}
	count := 0
	for row, err := range board.All() {
		equal(t, []any{err, len(row.Metadata)}, []any{nil, int(row.Score.Int(0) % 2 * row.Score.Int(0))})
		count++
	}
	equal(t, count, 5000)
	must(0, store.DropBoard("arena", nil))
	var errs []bool
	for _, err := range board.All() {
		errs = append(errs, errors.Is(err, ladder.CodeNotFound))
	}
	equal(t, errs, []bool{true})
}

func TestAContextEndsLongCalls(t *testing.T) {
	store, _ := open(t, nil)
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Millisecond)
	defer cancel()
	equal(t, fails(store.ReadFeed(ctx, 0, 1, time.Hour, nil)), context.DeadlineExceeded)
	equal(t, fails(store.Verify(ctx, nil)), context.DeadlineExceeded)
	loader := must(store.Load("loaded", nil, nil))
	must(0, loader.AddRows([]ladder.LoadRow{{Member: "a", Score: ladder.Int(1)}, {Member: "b", Score: ladder.Int(2)}}))
	equal(t, must(loader.Finish(context.Background(), nil, nil)).Members, uint64(2))
}

func TestAFailedTransactionWritesNothing(t *testing.T) {
	store, board := open(t, nil)
	own := errors.New("own")
	submitThen := func(end func() error) error {
		return store.Transact(func(transaction *ladder.Transaction) error {
			must(transaction.Submit(board, "ana", ladder.Int(1), &ladder.SubmitOptions{Op: ladder.OpAdd}))
			return end()
		}, nil)
	}
	equal(t, submitThen(func() error { return own }), own)
	func() {
		defer func() { equal(t, recover(), "stop") }()
		_ = submitThen(func() error { panic("stop") })
	}()
	equal(t, submitThen(func() error { return nil }), nil)
	equal(t, must(board.ScoreOf("ana")), ladder.Int(1))
}

func TestGoroutinesShareHandlesAndGetCallbacks(t *testing.T) {
	store, board := open(t, nil)
	var all sync.WaitGroup
	for range 8 {
		all.Add(1)
		go func() {
			defer all.Done()
			var batch ladder.Batch
			batch.Submit(board, "ana", ladder.Int(1), &ladder.SubmitOptions{Op: ladder.OpAdd})
			for range 100 {
				all.Add(1)
				must(store.WriteAsync(&batch, nil, func(result ladder.WriteResult) {
					must(0, result.Status.Err())
					all.Done()
				}))
				must(board.Top(1))
			}
		}()
	}
	all.Wait()
	equal(t, must(board.ScoreOf("ana")), ladder.Int(800))
}

func TestTheCollectorClosesAForgottenStore(t *testing.T) {
	folder := t.TempDir()
	must(ladder.OpenStore(folder, nil))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		runtime.GC()
		if store, err := ladder.OpenStore(folder, nil); err == nil {
			must(0, store.Close())
			return
		}
	}
	t.Fatal("it is still open")
}
