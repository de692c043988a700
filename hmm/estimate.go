package hmm

import (
	"slices"

	"github.com/cpgscan/cpgscan/internal/portable"
)

// A Prior regularises an estimate toward a model where counts are low. Each probability is
// shrunk toward that model's as if its event had been observed Events more times, at the rate
// that the model gives it, so rare and common events are regularised equally.
// The zero Prior has no effect.
type Prior struct {
	// Model has the states, transitions and order of the model that was counted.
	// If it is nil, it is that model.
	Model  *Model
	Events float64
}

// Estimate returns the parameters that best explain the counts: the M-step of
// Baum-Welch. What the model forbids stays forbidden, a distribution with no counts is
// the prior's, and so are the biases. Emissions of a lower order pool the counts of all
// orders above, unless that would lower the likelihood.
func (c *Counts) Estimate(prior Prior) Params {
	if prior.Model == nil {
		prior.Model = c.model
	}
	p := prior.Model.Params()
	var start distribution
	leaving := make([]distribution, len(p.States))
	edges := c.sums.Edges
	for j := range p.States {
		s := &p.States[j]
		start.add(&s.Start, c.sums.Start[j])
		leaving[j].add(&s.End, c.sums.End[j])
		for k := range s.From {
			leaving[s.From[k].State].add(&s.From[k].P, edges[k])
		}
		edges = edges[len(s.From):]
		c.estimateEmissions(s.Emit, j, prior.Events)
	}
	for _, d := range append(leaving, start) {
		d.estimate(prior.Events)
	}
	return p
}

func (c *Counts) estimateEmissions(emit [][]float64, state int, events float64) {
	symbolCount := c.model.params.countSymbols()
	var higherOrder []float64
	for k, table := range slices.Backward(emit) {
		own := c.emissions(state, k)
		pooled := slices.Clone(own)
		for i, x := range higherOrder {
			pooled[i%len(pooled)] += x
		}
		for row := 0; row < len(table); row += symbolCount {
			counts := pooled[row:][:symbolCount]
			if higherOrder != nil {
				old := c.model.params.States[state].Emit[k][row:][:symbolCount]
				counts = poolCounts(own[row:][:symbolCount], counts, old)
			}
			var d distribution
			for x, count := range counts {
				d.add(&table[row+x], count)
			}
			d.estimate(events)
		}
		higherOrder = pooled
	}
}

// poolCounts returns the counts from which to estimate a row of a lower order, which now
// has the probabilities old.
//
// Only the row's own counts affect the likelihood, but they are few, so those of the higher
// orders are pooled with them. If that would fit the own counts worse than old does, the
// added counts take the proportions of old instead, so that the likelihood never decreases.
func poolCounts(own, pooled, old []float64) []float64 {
	var ownTotal, total, gain float64
	for x := range own {
		ownTotal, total = ownTotal+own[x], total+pooled[x]
	}
	for x, count := range own {
		if count > 0 {
			gain += float64(count * (portable.Log(pooled[x]/total) - portable.Log(old[x])))
		}
	}
	if gain >= 0 {
		return pooled
	}
	counts := slices.Clone(own)
	for x, p := range old {
		counts[x] += float64(p * (total - ownTotal))
	}
	return counts
}

// A distribution gathers probabilities that sum to one, with their counts.
type distribution struct {
	probabilities []*float64
	counts        []float64
}

func (d *distribution) add(p *float64, count float64) {
	if *p > 0 {
		d.probabilities, d.counts = append(d.probabilities, p), append(d.counts, count)
	}
}

func (d *distribution) estimate(events float64) {
	trials := 0.0
	for _, count := range d.counts {
		trials += count
	}
	if trials == 0 {
		return
	}
	sum := 0.0
	for i, p := range d.probabilities {
		*p = (d.counts[i] + events) / (trials + events / *p)
		sum += *p
	}
	for _, p := range d.probabilities {
		*p /= sum
	}
}
