package train

import (
	"context"

	"github.com/cpgscan/cpgscan/hmm"
)

// decodeBatchSize is the number of bases from which a batch is decoded. The SIMD kernel needs many short chunks at
// once to fill its lanes.
const decodeBatchSize = 128 << 10

// decodeChunks calls visit with the Viterbi path of each chunk. Calls for different shards are concurrent, and path
// is valid only during the call.
func (t *trainer) decodeChunks(
	ctx context.Context, model *hmm.Model, chunks []chunk, visit func(shard, index int, path []hmm.Run),
) error {
	return t.limiter.runParallel(ctx, shardCount, func(ctx context.Context, shard int) (err error) {
		decoder, stream := model.NewDecoder(), model.NewStream()
		var batch []hmm.Piece
		var path []hmm.Run
		index, end := shard*len(chunks)/shardCount, (shard+1)*len(chunks)/shardCount
		for index < end && ctx.Err() == nil {
			batch = batch[:0]
			for size := 0; index+len(batch) < end && size < decodeBatchSize; {
				bases := chunks[index+len(batch)].bases
				batch = append(batch, hmm.Piece{Window: hmm.Window{Obs: bases, To: len(bases)}})
				size += len(bases)
			}
			decoder.Decode(batch)
			for i := range batch {
				if path, err = stream.Append(path[:0], &batch[i]); err != nil {
					return err
				}
				visit(shard, index, path)
				index++
			}
		}
		return ctx.Err()
	})
}

// classifyPath returns the segments of a path that are not background.
func (t *trainer) classifyPath(path []hmm.Run) []segment {
	var segments []segment
	for _, run := range path {
		if c := t.classes.ofState[run.State]; c != background {
			segments = append(segments, newSegment(run.Start, run.End, c))
		}
	}
	return mergeSegments(segments)
}
