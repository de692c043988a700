package sumproduct

import (
	"math"
	"sync"

	"github.com/cpgscan/cpgscan/hmm/internal/kernel"
	"github.com/cpgscan/cpgscan/hmm/internal/tables"
)

// LogLikelihood returns the log of the sum over all paths of a sequence that is not empty.
func (f *Factors) LogLikelihood(obs []byte) (float64, error) {
	p := f.acquireScratch(nil)
	defer p.release()
	return p.runForward(tables.NewFullWindow(obs), f.start, f.end)
}

// Posteriors returns a row of state probabilities for each of one or more symbols.
func (f *Factors) Posteriors(obs []byte) ([][]float64, error) {
	p := forwardBackward{Factors: f}
	rows, flat := make([][]float64, len(obs)), make([]float64, len(obs)*f.stateCount)
	_, err := p.run(tables.NewFullWindow(obs), f.start, f.end, func(from, to int) {
		for t := from; t < to; t++ {
			rows[t], flat = flat[:f.stateCount:f.stateCount], flat[f.stateCount:]
			copy(rows[t], p.posterior(t-from))
		}
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// forwardBackward is the scratch space of the two passes. It keeps one backward
// vector for each tile and recomputes the others, so that its memory grows with
// the square root of the length and its vectors stay in the cache.
type forwardBackward struct {
	*Factors
	spans  []ClassSpan // if the factors have classes
	buffer tables.EmissionIDBuffer

	// During a visit, these fields describe the tile.
	emissionIDs                 []int32
	forwardSweep, backwardSweep kernel.Sweep
	posteriors                  []float64

	checkpoints []float64
	exit, last  []float64 // the forward vectors after the last transition, and before it
}

// scratchPool holds scratch space, whose allocation would dominate the time for a short sequence.
var scratchPool = sync.Pool{New: func() any { return new(forwardBackward) }}

func (f *Factors) acquireScratch(spans []ClassSpan) *forwardBackward {
	p := scratchPool.Get().(*forwardBackward)
	p.Factors, p.spans = f, spans
	return p
}

func (p *forwardBackward) release() {
	p.Factors, p.spans = nil, nil
	scratchPool.Put(p)
}

// posterior returns the probability of each state at the t-th position of the tile.
func (p *forwardBackward) posterior(t int) []float64 { return p.posteriors[t*p.width:][:p.stateCount] }

// getTileLength returns a number of positions whose vectors fit the cache.
func (f *Factors) getTileLength() int { return max(1, min(tables.TileLength, 1<<15/f.width)) }

// loadTile sets p.emissionIDs to those of obs[from:to].
func (p *forwardBackward) loadTile(obs []byte, from, to int) {
	p.emissionIDs = p.buffer.Fill(p.contexts, obs, from, to)
	p.applySpans(from)
}

// run visits the tiles of a window, in order, given the forward vector that enters
// its first position and the backward one that enters its last. It returns the log of
// the factor by which it has divided p.last.
func (p *forwardBackward) run(
	w tables.Window, entry, backwardEntry []float64, visit func(from, to int),
) (float64, error) {
	// A position of the tile takes five vectors, and a checkpoint one.
	size := max(p.getTileLength(), int(math.Sqrt(float64(w.Len())/5)))
	tiles := (w.Len() + size - 1) / size
	loadTile := func(k int) (from int) {
		from = w.From + k*size
		p.loadTile(w.Obs, from, min(from+size, w.To))
		return from
	}
	p.checkpoints = tables.Resize(p.checkpoints, tiles*p.width)
	checkpoint := func(k int) []float64 { return p.checkpoints[k*p.width:][:p.width] }
	copy(checkpoint(tiles-1), backwardEntry)
	for k := tiles - 1; k > 0; k-- {
		loadTile(k)
		copy(checkpoint(k-1), checkpoint(k))
		p.runPass(&p.backwardSweep, backward, checkpoint(k-1), p.emissionIDs)
	}

	p.exit, p.last = append(p.exit[:0], entry...), tables.Resize(p.last, p.width)
	logScale := 0.0
	for k := range tiles {
		from := loadTile(k)
		n := len(p.emissionIDs)
		p.prepareSweep(&p.backwardSweep, backward, checkpoint(k), n)
		exit := p.prepareSweep(&p.forwardSweep, forward, p.exit, n)
		logScale += p.sweepBoth(&p.forwardSweep, &p.backwardSweep, p.emissionIDs)
		copy(p.exit, exit)
		copy(p.forwardSweep.GetLeaving(-1), p.last)
		copy(p.last, p.forwardSweep.GetLeaving(n-1))
		p.posteriors = tables.Resize(p.posteriors, n*p.width)
		if !p.combine(p.posteriors, &p.forwardSweep, &p.backwardSweep, n) {
			return p.runForward(w, entry, backwardEntry) // It finds the position of the error.
		}
		visit(from, from+n)
	}
	return logScale, nil
}

// runForward returns the log of the sum over all paths, from the forward pass alone.
func (p *forwardBackward) runForward(w tables.Window, entry, backwardEntry []float64) (float64, error) {
	p.exit = append(p.exit[:0], entry...)
	total := 0.0
	for from := w.From; from < w.To; from += len(p.emissionIDs) {
		p.loadTile(w.Obs, from, min(from+p.getTileLength(), w.To))
		total += p.runPass(&p.forwardSweep, forward, p.exit, p.emissionIDs)
		if p.isZero(p.forwardSweep.GetLeaving(len(p.emissionIDs) - 1)) {
			t := 0
			for !p.isZero(p.forwardSweep.GetLeaving(t)) {
				t++
			}
			return 0, tables.NewNoPathError(from + t)
		}
	}
	total += p.logDot(p.forwardSweep.GetLeaving(len(p.emissionIDs)-1), backwardEntry)
	if math.IsInf(total, -1) {
		return 0, tables.NewNoPathError(w.To)
	}
	return total, nil
}
