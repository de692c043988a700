package hmm

import "github.com/cpgscan/cpgscan/hmm/internal/tables"

// ProjectSeparable replaces each off-diagonal entry of a square matrix, indexed by
// [from][to], by its least-squares fit of the form a(from) + b(to). The diagonal is
// neither read nor written. The decoders apply this map to the switch scores of a
// [Params.Separable] model.
//
// The map is an orthogonal projection: it is linear and self-adjoint, leaves a separable
// matrix unchanged, and commutes with transposition. Applied to the gradient of an
// objective with respect to the decoders' switch scores, it therefore yields the gradient
// with respect to [Edge.Bias].
func ProjectSeparable(matrix [][]float64) {
	leave, enter := tables.FitSeparable(len(matrix), func(from, to int) float64 { return matrix[from][to] })
	for from, row := range matrix {
		for to := range row {
			if from != to {
				row[to] = leave[from] + enter[to]
			}
		}
	}
}
