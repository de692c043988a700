package report

import (
	"math"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
)

// A histogram counts in Counts[i] the values from Edges[i] up to but not including
// Edges[i+1]. The first and last bins also count the values outside the edges.
type histogram struct {
	Edges  []float64 `json:"edges"`
	Counts []int64   `json:"counts"`
}

func newHistogram(binCount int, getEdge func(index float64) float64) histogram {
	h := histogram{make([]float64, binCount+1), make([]int64, binCount)}
	for i := range h.Edges {
		h.Edges[i] = getEdge(float64(i))
	}
	return h
}

func (h histogram) add(value float64) {
	i, isOnEdge := slices.BinarySearch(h.Edges, value)
	if !isOnEdge {
		i--
	}
	h.Counts[max(0, min(i, len(h.Counts)-1))]++
}

// distributions holds the histograms of the islands. Their edges are fixed, so that
// genomes can be compared.
type distributions struct {
	Length histogram `json:"length"`
	PerGC  histogram `json:"perGc"`
	ObsExp histogram `json:"obsExp"`
	Score  histogram `json:"score"`
}

func newDistributions() distributions {
	return distributions{
		Length: newHistogram(48, func(i float64) float64 { return math.Round(math.Pow(10, 1+i/12)) }),
		PerGC:  newHistogram(100, func(i float64) float64 { return i }),
		ObsExp: newHistogram(80, func(i float64) float64 { return i / 40 }),
		Score:  newHistogram(40, func(i float64) float64 { return i * 25 }),
	}
}

func (d *distributions) add(r bed.Region) {
	d.Length.add(float64(r.Len()))
	d.PerGC.add(r.PercentGC())
	d.ObsExp.add(r.ObsExp())
	d.Score.add(float64(r.Score))
}
