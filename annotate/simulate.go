package annotate

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/cpgscan/cpgscan/annotate/internal/engine"
	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/hmm"
)

const lineWidth = 60

// Simulate writes to w, as FASTA, length bases sampled from model, and passes the regions
// that model reports to truth, unless that is nil. The same seed gives the same bytes.
//
// The record is named sim1. A model with end probabilities may end it early, and then
// continues with sim2; the last record is truncated at length.
func Simulate(w io.Writer, model *hmm.Model, length int64, seed uint64, truth func(bed.Region) error) error {
	if err := CheckModel(model); err != nil {
		return err
	}
	regions, output := engine.NewPathMerger(model, Output{Region: truth}), bufio.NewWriterSize(w, 1<<16)
	sampler := model.NewSampler(rand.New(rand.NewPCG(seed, 0)))
	var (
		bases, line []byte
		path        []int
	)
	for record := 1; length > 0; record++ {
		name := fmt.Sprint("sim", record)
		regions.BeginSequence(name)
		line = fmt.Appendf(line[:0], ">%s\n", name)
		for ended := false; !ended && length > 0; line = line[:0] {
			bases, path = bases[:0], path[:0]
			for ; !ended && length > 0 && len(bases) < lineWidth; length-- {
				base, state, isLast := sampler.Next()
				bases, path, line = append(bases, base), append(path, state), append(line, dnaAlphabet[base])
				ended = isLast
			}
			regions.AddPath(bases, path)
			line = append(line, '\n')
			if _, err := output.Write(line); err != nil {
				return err
			}
		}
		if err := regions.EndSequence(); err != nil {
			return err
		}
	}
	return output.Flush()
}
