// Package parallel runs jobs concurrently and consumes their results in order.
package parallel

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"
)

// Ordered passes jobs through three stages. fill prepares one job after another
// until it returns false. A pool of workers, each made by newWorker, processes them.
// finish receives them in the order in which they were filled.
//
// Jobs are reused, and a few more than there are workers exist at once, which
// bounds the memory in flight. The first error in job order is returned: an error
// from fill waits for the jobs before it. Ordered does not wait for a call of fill
// that is blocked when finish fails or ctx ends.
func Ordered[J any](
	ctx context.Context, workers int, fill func(*J) (bool, error), newWorker func() func(*J), finish func(*J) error,
) error {
	type slot struct {
		job  J
		done chan struct{}
	}
	slotCount := workers + min(workers, 4) + 2
	free, unprocessed, queue := make(chan *slot, slotCount), make(chan *slot, slotCount), make(chan *slot, slotCount)
	for range slotCount {
		free <- &slot{done: make(chan struct{}, 1)}
	}

	group, ctx := errgroup.WithContext(ctx)
	var fillErr error
	go func() {
		defer close(queue)
		defer close(unprocessed)
		for s := range receive(ctx, free) {
			var ok bool
			ok, fillErr = fill(&s.job)
			if !ok || fillErr != nil {
				return
			}
			queue <- s
			unprocessed <- s
		}
	}()
	for range workers {
		group.Go(func() error {
			var work func(*J)
			for s := range receive(ctx, unprocessed) {
				if work == nil {
					work = newWorker()
				}
				work(&s.job)
				s.done <- struct{}{}
			}
			return nil
		})
	}
	group.Go(func() error {
		for s := range receive(ctx, queue) {
			select {
			case <-s.done:
			case <-ctx.Done():
				return ctx.Err()
			}
			if err := finish(&s.job); err != nil {
				return err
			}
			free <- s
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return fillErr
	})
	return group.Wait()
}

// receive yields what arrives on c until it is closed or ctx ends.
func receive[T any](ctx context.Context, c <-chan T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for ctx.Err() == nil {
			select {
			case v, ok := <-c:
				if !ok || !yield(v) {
					return
				}
			case <-ctx.Done():
			}
		}
	}
}
