package report

import "github.com/cpgscan/cpgscan/annotate/genes"

type geneStats struct {
	File               string       `json:"file"`
	PromoterUpstream   int64        `json:"promoterUpstream"`
	PromoterDownstream int64        `json:"promoterDownstream"`
	Genes              int64        `json:"genes"`
	WithIsland         int64        `json:"withIsland"`
	WithIslandFraction statistic    `json:"withIslandShare"`
	Classes            []classStats `json:"classes"` // indexed by genes.Class
}

type classStats struct {
	Class    string    `json:"class"`
	Islands  int64     `json:"islands"`
	Fraction statistic `json:"share"`
	// Methylation is set if there is exactly one sample.
	Methylation *levelStats `json:"methylation,omitzero"`
}

// getGeneStats returns nil if the scan has no genes.
func (c *Collector) getGeneStats() *geneStats {
	if c.info.Genes == nil {
		return nil
	}
	geneCount, withIsland := c.info.Genes.CountPromoters()
	window := c.info.Genes.PromoterWindow()
	s := &geneStats{
		File: c.info.GenesFile, PromoterUpstream: window.Upstream, PromoterDownstream: window.Downstream,
		Genes: int64(geneCount), WithIsland: int64(withIsland),
		WithIslandFraction: divide(int64(withIsland), int64(geneCount)),
	}
	for class, count := range c.countByClass {
		row := classStats{Class: genes.Class(class).String(), Islands: count, Fraction: divide(count, c.totals.Islands)}
		if len(c.samples) == 1 {
			row.Methylation = new(c.samples[0].byClass[class].getStats())
		}
		s.Classes = append(s.Classes, row)
	}
	return s
}
