package engine

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/cpgscan/cpgscan/annotate/internal/batch"
	"github.com/cpgscan/cpgscan/annotate/internal/locus"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/internal/parallel"
)

// These limits bound the memory in flight.
const (
	// Reading is serial, and cannot feed more Viterbi decoders than maxWorkers.
	maxWorkers = 16
	// A worker's result grows with the number of segments. A batch with more than maxSegments,
	// which occurs only with very many gaps, is decoded serially in finishJob.
	maxSegments = 4096
)

// A scan is the state of one call of [Scan]. The reader goroutine fills jobs, the workers decode
// them, and one goroutine finishes them in input order.
type scan struct {
	config      *Config
	decoderSets map[int]*decoderSet // by index of the method; only the reader goroutine uses the map

	mutex   sync.Mutex // guards emitter and ended, since the reader goroutine reports skipped sequences
	emitter *emitter
	// ended is set when Scan returns; the reader goroutine must not emit afterwards.
	ended bool

	// These serve the batches that exceed maxSegments.
	serialWorker  worker
	serialResults resultCache
}

// A job is a batch with its decoders and their results.
type job struct {
	batch.Batch
	*decoderSet
	results resultCache
}

// A resultCache holds a reusable result for each decoder.
type resultCache map[decoder]workerResult

// A worker holds one goroutine's function, with its scratch space, for each decoder.
type worker map[decoder]func(*batch.Batch, workerResult)

// Scan reads source to its end and delivers the results to sinks. They are complete only if it
// returns nil. After an error, a call on source may still be in progress.
func Scan(ctx context.Context, config *Config, source locus.Source, sinks ...sink.Sink) error {
	s := newScan(config, sinks)
	defer s.end()
	if _, err := s.getDecoderSet(config.DefaultMethod); err != nil {
		return err
	}
	reader := batch.NewReader(s.newRecordSource(ctx, source), config.Size)
	fill := func(j *job) (bool, error) { return s.fillJob(j, reader) }
	newWorker := func() func(*job) { return worker{}.processJob }
	workerCount := min(cmp.Or(max(config.Threads, 0), runtime.GOMAXPROCS(0)), maxWorkers)
	if err := parallel.Ordered(ctx, workerCount, fill, newWorker, s.finishJob); err != nil {
		return err
	}
	return s.emitter.err
}

func newScan(config *Config, sinks []sink.Sink) *scan {
	return &scan{
		config: config, decoderSets: map[int]*decoderSet{}, emitter: newEmitter(config, sinks),
		serialWorker: worker{}, serialResults: resultCache{},
	}
}

func (s *scan) end() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ended = true
	s.emitter.retainer.release()
}

// getDecoderSet returns the decoders of a method, which it creates on first use.
func (s *scan) getDecoderSet(methodIndex int) (*decoderSet, error) {
	if set, ok := s.decoderSets[methodIndex]; ok {
		return set, nil
	}
	method, err := s.config.LoadMethod(methodIndex)
	if err != nil {
		return nil, err
	}
	set, err := newDecoderSet(method, s.emitter)
	if err != nil {
		return nil, err
	}
	s.decoderSets[methodIndex] = set
	return set, nil
}

// skipSequence reports the name of a sequence that is not selected.
func (s *scan) skipSequence(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.ended {
		broadcast(s.emitter, s.emitter.sinks, sink.Sink.SkipSequence, name)
	}
}

// fillJob reads the next batch into j, and returns false if there is none.
func (s *scan) fillJob(j *job, reader *batch.Reader) (ok bool, err error) {
	if ok, err = reader.Fill(&j.Batch); !ok {
		return false, err
	}
	if j.results == nil {
		j.results = resultCache{}
	}
	j.decoderSet, err = s.getDecoderSet(j.Batch.Method)
	return err == nil, err
}

// processJob does the work on j that needs no other job.
func (w worker) processJob(j *job) {
	j.SplitAtGaps(j.getMinGap())
	if len(j.Segments) <= maxSegments {
		w.decodeBatch(j, j.results)
	}
}

func (w worker) decodeBatch(j *job, results resultCache) {
	if !j.Chunks[0].IsFirst() { // Within a long record, the scratch space of other methods is not worth its memory.
		deleteOtherDecoders(w, j.decoders)
		deleteOtherDecoders(results, j.decoders)
	}
	for _, d := range j.decoders {
		if _, ok := w[d]; !ok {
			w[d] = d.newWorker()
		}
		if _, ok := results[d]; !ok {
			results[d] = d.newResult()
		}
		w[d](&j.Batch, results[d])
	}
}

func deleteOtherDecoders[V any](byDecoder map[decoder]V, kept []decoder) {
	maps.DeleteFunc(byDecoder, func(d decoder, _ V) bool { return !slices.Contains(kept, d) })
}

// finishJob completes the chunks of j, after those of all earlier jobs.
func (s *scan) finishJob(j *job) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	cache := j.results
	if len(j.Segments) > maxSegments {
		cache = s.serialResults
		s.serialWorker.decodeBatch(j, cache)
	}
	results := make([]workerResult, len(j.decoders))
	for i, d := range j.decoders {
		results[i] = cache[d]
	}
	for i := range j.Chunks {
		chunk := &j.Chunks[i]
		s.emitter.beginChunk(chunk, &j.decoderSet.Method)
		for k, d := range j.decoders {
			if err := d.finishChunk(chunk, results[k]); err != nil {
				return err
			}
		}
		s.emitter.endChunk(chunk, j.decoders)
	}
	return s.emitter.err
}
