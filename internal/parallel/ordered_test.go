package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/cpgscan/cpgscan/internal/parallel"
)

type job struct{ n, square int }

func count(limit int, atLimit func() error) func(*job) (bool, error) {
	next := 0
	return func(j *job) (bool, error) {
		if next == limit {
			return false, atLimit()
		}
		j.n, next = next, next+1
		return true, nil
	}
}

func newSquaringWorker() func(*job) {
	return func(j *job) {
		for range j.n % 7 {
			runtime.Gosched()
		}
		j.square = j.n * j.n
	}
}

func Example() {
	err := parallel.Ordered(context.Background(), 3, count(5, func() error { return nil }), newSquaringWorker,
		func(j *job) error {
			fmt.Print(j.square, " ")
			return nil
		})
	fmt.Println(err)
	// Output: 0 1 4 9 16 <nil>
}

func TestAnErrorFromFillWaitsForTheJobsBefore(t *testing.T) {
	failure, finished := errors.New("failure"), 0
	err := parallel.Ordered(t.Context(), 8, count(1000, func() error { return failure }), newSquaringWorker,
		func(j *job) error {
			if j.square != finished*finished {
				t.Errorf("job %d has the result %d", finished, j.square)
			}
			finished++
			return nil
		})
	if !errors.Is(err, failure) || finished != 1000 {
		t.Errorf("error %v after %d jobs", err, finished)
	}
}

func TestABlockedFillIsNotWaitedFor(t *testing.T) {
	block := func() error { <-t.Context().Done(); return nil }
	failure := errors.New("failure")
	err := parallel.Ordered(t.Context(), 2, count(1, block), newSquaringWorker, func(*job) error { return failure })
	if !errors.Is(err, failure) {
		t.Errorf("error %v, expected that of finish", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	err = parallel.Ordered(ctx, 2, count(1, block), newSquaringWorker, func(*job) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, expected that of the context", err)
	}
}
