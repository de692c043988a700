package hmm

import (
	"fmt"
	"math"

	"github.com/cpgscan/cpgscan/hmm/internal/sumproduct"
)

// BaumWelch runs one round of Baum-Welch over the sequences. It returns the
// re-estimated model and the log likelihood of the sequences under m; repeat it
// until that stops rising. Its E-step is [Counts.AddExpected], and its M-step
// [Counts.Estimate].
func (m *Model) BaumWelch(sequences ...[]byte) (next *Model, logLikelihood float64, err error) {
	counts := m.NewCounts()
	for i, obs := range sequences {
		l, err := counts.AddExpected(obs)
		if err != nil {
			return nil, 0, fmt.Errorf("sequence %d: %w", i, err)
		}
		logLikelihood += l
	}
	next, err = New(counts.Estimate(Prior{}))
	return next, logLikelihood, err
}

// AddExpected counts a sequence over all its paths, each by its probability, and
// returns its log likelihood. This is the E-step of Baum-Welch.
func (c *Counts) AddExpected(obs []byte) (float64, error) {
	return c.addExpected(c.model.unbiasedFactors(), obs, nil)
}

func (c *Counts) addExpected(f *sumproduct.Factors, obs []byte, spans []sumproduct.ClassSpan) (float64, error) {
	if err := c.model.validateSequence(obs); err != nil || len(obs) == 0 {
		return 0, err
	}
	logLikelihood, err := c.sums.AddExpected(f, obs, spans)
	return logLikelihood, convertError(err)
}

// referenceTransitions defines the expected transitions of the E-step, by [from][to]. The
// expected starts, emissions and ends are the posteriors of their positions.
func referenceTransitions(s scores) ([][]float64, error) {
	f, logLikelihood, err := referenceForward(s)
	if err != nil {
		return nil, err
	}
	n, b := len(s.start), referenceBackward(s)
	counts := newMatrix(n, n, 0.0)
	for t := 1; t < len(f); t++ {
		for i := range n {
			for j := range n {
				counts[i][j] += math.Exp(f[t-1][i] + s.transition[i][j] + s.emission[t][j] + b[t][j] - logLikelihood)
			}
		}
	}
	return counts, nil
}
