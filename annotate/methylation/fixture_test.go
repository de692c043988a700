package methylation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/fasta"
)

// A dataset is random DNA with reads on both strands of most of its CpGs.
type dataset struct {
	bases []byte
	calls []call
}

type call struct {
	cpg, strand       int64 // the cytosine is at cpg+strand
	reads, methylated int64
}

func newDataset(seed uint64, length int) dataset {
	rng := rand.New(rand.NewPCG(seed, 0))
	d := dataset{bases: make([]byte, length)}
	for i := range d.bases {
		d.bases[i] = byte(rng.IntN(4))
		if i == 0 || d.bases[i-1] != fasta.C || d.bases[i] != fasta.G {
			continue
		}
		for strand := range int64(2) {
			if reads := rng.Int64N(1 << (2 + rng.IntN(5))); reads > 0 {
				d.calls = append(d.calls, call{int64(i - 1), strand, reads, rng.Int64N(reads + 1)})
			}
		}
	}
	return d
}

// getSites is the reference implementation of pooling.
func (d dataset) getSites() (sites []Site) {
	for _, c := range d.calls {
		if len(sites) == 0 || sites[len(sites)-1].Pos != c.cpg {
			sites = append(sites, Site{Pos: c.cpg})
		}
		sites[len(sites)-1].Reads += c.reads
		sites[len(sites)-1].Methylated += float64(c.methylated)
	}
	return sites
}

func (d dataset) formatRows(formatRow func(call) string) string {
	var b strings.Builder
	for _, c := range d.calls {
		b.WriteString(formatRow(c) + "\n")
	}
	return b.String()
}

func (c call) getPosition() int64     { return c.cpg + c.strand }
func (c call) getUnmethylated() int64 { return c.reads - c.methylated }
func (c call) getPercent() float64    { return float64(100*c.methylated) / float64(c.reads) }
func (c call) getStrand() string      { return "+-"[c.strand:][:1] }

// formatBED returns a row of the given length, followed by further cells.
func formatBED(start, length int64, layout string, cells ...any) string {
	return fmt.Sprintf("chr1\t%d\t%d\t", start, start+length) + fmt.Sprintf(layout, cells...)
}

func (c call) formatBedMethyl(code string, score, coverage int64) string {
	return formatBED(c.getPosition(), 1, "%s\t%d\t%s\t%d\t%d\t255,0,0\t%d\t%.2f",
		code, score, c.getStrand(), c.getPosition(), c.getPosition()+1, coverage, c.getPercent())
}

func (c call) formatModkit(code string) string {
	other := c.getUnmethylated() / 3
	return c.formatBedMethyl(code, c.reads, c.reads) +
		fmt.Sprintf(" %d %d %d 1 2 0 3", c.methylated, c.getUnmethylated()-other, other)
}

func (c call) formatModbam2bed() string {
	return c.formatBedMethyl("5mC", 1000*c.reads/(c.reads+4), c.reads+4)
}

func (c call) formatCoverage(start, length int64) string {
	return formatBED(start, length, "%g\t%d\t%d", c.getPercent(), c.methylated, c.getUnmethylated())
}

func (c call) formatBismark() string { return c.formatCoverage(c.getPosition()+1, 0) }

func (c call) formatMethBat(haplotype string) string {
	return formatBED(c.cpg, 1, "m\t%.0f\t.\t%.1f\t%s\t%d\t%d\t%d\t0\t1\t0.900\t0.050",
		10*c.getPercent(), c.getPercent(), haplotype, c.reads, c.methylated, c.getUnmethylated())
}

func mustRead(t testing.TB, options Options, text string) *Calls {
	t.Helper()
	calls, err := options.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = calls.Close() })
	return calls
}

// matchSites passes the bases to a Matcher in chunks of random lengths.
func matchSites(calls *Calls, bases []byte) (sites []Site, err error) {
	m, rng := calls.NewMatcher(), rand.New(rand.NewPCG(1, 2))
	m.Begin("chr1", 0)
	for remaining := bases; len(remaining) > 0; {
		n := min(len(remaining), rng.IntN(1<<rng.IntN(10)))
		sites, remaining = m.Append(sites, remaining[:n]), remaining[n:]
	}
	m.End(int64(len(bases)))
	_, err = m.Check()
	return sites, err
}

func checkSites(t *testing.T, calls *Calls, bases []byte, expected []Site) {
	t.Helper()
	actual, err := matchSites(calls, bases)
	if err != nil || !slices.Equal(actual, expected) {
		t.Errorf("the %d sites differ from the %d expected; error: %v", len(actual), len(expected), err)
	}
}

func checkError(t *testing.T, name string, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("%q: got error %v, expected %s", name, err, expected)
	}
}
