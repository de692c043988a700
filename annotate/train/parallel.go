package train

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/cpgscan/cpgscan/hmm"
)

// shardCount is the number of shards into which a list of chunks is divided. It is fixed, so that floating-point
// sums have the same order at any number of threads.
const shardCount = 8

// A threadLimiter is a semaphore that each running goroutine of a fit holds.
type threadLimiter chan struct{}

// newThreadLimiter returns a limiter that the calling goroutine already holds.
func newThreadLimiter(threadCount int) threadLimiter {
	limiter := make(threadLimiter, threadCount)
	limiter.acquire()
	return limiter
}

func (l threadLimiter) acquire() { l <- struct{}{} }
func (l threadLimiter) release() { <-l }

// runParallel calls task for each index below taskCount, concurrently, and returns the first error. The caller
// releases the limiter while it waits, so calls may be nested.
func (l threadLimiter) runParallel(
	ctx context.Context, taskCount int, task func(ctx context.Context, index int) error,
) error {
	l.release()
	defer l.acquire()
	group, ctx := errgroup.WithContext(ctx)
	for index := range taskCount {
		group.Go(func() error {
			l.acquire()
			defer l.release()
			return task(ctx, index)
		})
	}
	return group.Wait()
}

// An accumulator sums the counts, and the log likelihood or loss, of the chunks of one shard.
type accumulator struct {
	counts  *hmm.Counts
	total   float64
	scratch [2]*hmm.Counts // for the counts of one chunk
}

// accumulate calls addChunk for every chunk and returns the sum over all shards. If the model is symmetric, the
// counts are the mean of both strands.
func (t *trainer) accumulate(
	ctx context.Context, model *hmm.Model, chunks []chunk, addChunk func(*accumulator, chunk) error,
) (*accumulator, error) {
	var shards [shardCount]accumulator
	err := t.limiter.runParallel(ctx, shardCount, func(ctx context.Context, shard int) error {
		shards[shard].counts = model.NewCounts()
		shards[shard].scratch = [2]*hmm.Counts{model.NewCounts(), model.NewCounts()}
		for i := shard; i < len(chunks) && ctx.Err() == nil; i += shardCount {
			if err := addChunk(&shards[shard], chunks[i]); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	sum := &shards[0]
	for _, shard := range shards[1:] {
		sum.counts.Add(shard.counts)
		sum.total += shard.total
	}
	sum.counts.Symmetrize()
	return sum, nil
}
