package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpgscan/cpgscan/annotate"
	"github.com/cpgscan/cpgscan/annotate/rule"
	"github.com/cpgscan/cpgscan/annotate/sink"
	"github.com/cpgscan/cpgscan/annotate/species"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/internal/message"
)

// minUndepletedFraction is the fraction of undepleted DNA from which a warning explains the lack of islands.
const minUndepletedFraction = 0.25

// diagnostics is the sink that counts the results, and what may explain a surprising one.
type diagnostics struct {
	annotate.Totals
	job *job

	selectedCount, filteredCount int64 // of regions, as in [sink.Sequence]
	maxSequenceLength            int64
	basesLackingC, basesLackingG int64 // in the sequences that have almost none
}

func (d *diagnostics) EndSequence(sequence *sink.Sequence) error {
	d.selectedCount += sequence.Selected
	d.filteredCount += sequence.Filtered
	c := sequence.WithoutGaps()
	d.maxSequenceLength = max(d.maxSequenceLength, c.Bases+sequence.Gaps)
	// One strand of real DNA has about as many Cs as Gs. After bisulfite conversion only
	// the methylated Cs are left: a twentieth, in a mammal.
	switch {
	case 10*(c.C+1) < c.G:
		d.basesLackingC += c.Bases
	case 10*(c.G+1) < c.C:
		d.basesLackingG += c.Bases
	}
	return d.Totals.EndSequence(sequence)
}

// warn reports what explains the result.
func (d *diagnostics) warn() {
	if base := d.findLackingBase(); base != "" {
		d.job.warnf("this DNA has almost no %s, as after bisulfite conversion; "+
			"islands can be found only in the unconverted sequence", base)
	} else if cause := d.explainUndepleted(); cause != "" {
		advice := "for CpG-rich regions as such, use a classic rule: --model " + strings.Join(rule.Names(), ", ")
		if d.job.Rows.Features != FeatureGenes {
			advice += "; for the CpG obs/exp of each gene, use 'cpgscan annotate --features genes'"
		}
		d.job.warnf("%s, and an island is a region that escapes such depletion; %s", cause, advice)
	}
	if cause := d.explainEmptyResult(); cause != "" {
		d.job.warnf("no island, because %s", cause)
	}
}

// explainUndepleted says how much of the DNA is undepleted, if that explains the result.
func (d *diagnostics) explainUndepleted() string {
	label, bases := slices.Index(d.job.method.annotator.Labels(), annotate.Undepleted), d.WithoutGaps().Bases
	switch {
	case label < 0 || bases == 0 || float64(d.Labels[label].Bases) < minUndepletedFraction*float64(bases):
		return ""
	case d.job.Model == species.Undepleted:
		return "no island, because model undepleted takes the DNA to be not depleted of CpG"
	case d.Labels[label].Bases == bases:
		return "no island, because this DNA is not depleted of CpG"
	}
	return fmt.Sprintf("%d%% of this DNA is not depleted of CpG", 100*d.Labels[label].Bases/bases)
}

// findLackingBase names the base that most of the DNA lacks, if there is one. An aligner's
// converted genome may hold each sequence twice, once without each.
func (d *diagnostics) findLackingBase() string {
	switch {
	case d.basesLackingC+d.basesLackingG <= d.WithoutGaps().Bases/2:
		return ""
	case d.basesLackingC > 2*d.basesLackingG:
		return "C"
	case d.basesLackingG > 2*d.basesLackingC:
		return "G"
	}
	return "C in some sequences and no G in others"
}

// explainEmptyResult returns the cause of a result without islands, if one is known.
func (d *diagnostics) explainEmptyResult() string {
	j, bases := d.job, d.WithoutGaps().Bases
	gapPercent, minIslandLength := 100*d.Gaps/max(1, d.Gaps+bases), j.method.rule.MinIslandLength()
	switch {
	case d.Islands > 0 || d.Others > 0 && !slices.Contains(j.method.annotator.Labels(), bed.Island):
		return ""
	case d.filteredCount > 0 && d.Others == 0:
		return "the --min filters removed " + message.FormatCount(d.filteredCount, "row")
	case d.Gaps > bases && j.Mask:
		return fmt.Sprintf("%d%% of the bases are N or lower case, which --mask reads as N; "+
			"leave it out unless lower case marks repeats", gapPercent)
	case d.selectedCount == 0 && j.selection != nil && j.OffsetFromName:
		return "each region lies in a gap or outside the subsequences"
	case d.selectedCount == 0 && j.selection != nil:
		return "each region lies in a gap or past the end of its sequence"
	case d.Gaps > bases:
		return fmt.Sprintf("%d%% of the bases are N", gapPercent)
	case bases == 0:
		return "the sequences have no bases"
	case d.maxSequenceLength < minIslandLength:
		return fmt.Sprintf("no sequence has the %d bases that the rule requires; --min-length changes that",
			minIslandLength)
	case j.method.options.Decoder == annotate.Greedy:
		return "--decoder greedy looks at one base at a time, and no single base outweighs the cost of " +
			"entering an island; it is only a baseline, so leave it out"
	}
	return ""
}
