package tables

// FitSeparable returns the terms that minimise the sum, over all from != to, of
// (leave[from] + enter[to] - score(from, to))². Both slices have the same sum, and for a
// symmetric score they are identical bit for bit.
func FitSeparable(stateCount int, score func(from, to int) float64) (leave, enter []float64) {
	leave, enter = make([]float64, stateCount), make([]float64, stateCount)
	total := 0.0
	for i := range stateCount {
		for j := range stateCount {
			if i != j {
				leave[i] += score(i, j)
				enter[i] += score(j, i)
			}
		}
		total += leave[i]
	}
	n := float64(stateCount)
	for i := range stateCount {
		if stateCount <= 2 { // The system is underdetermined, so each term takes half of its one score.
			leave[i], enter[i] = leave[i]/2, enter[i]/2
			continue
		}
		// The normal equations are (n-1)*leave[i] - enter[i] = row and (n-1)*enter[i] - leave[i] = column.
		// The conversions prevent fused multiply-adds, whose results depend on the CPU.
		termSum := total / (2 * (n - 1))
		row, column := leave[i]-termSum, enter[i]-termSum
		leave[i] = (float64((n-1)*row) + column) / (n * (n - 2))
		enter[i] = (float64((n-1)*column) + row) / (n * (n - 2))
	}
	return leave, enter
}

// ProjectSeparable replaces the weight of each switch by its fit from FitSeparable.
// Every switch must have an edge.
func (w *Weights) ProjectSeparable() {
	leave, enter := FitSeparable(w.StateCount, w.Transition)
	for to := range w.StateCount {
		predecessors, weights := w.Predecessors.GetNeighbours(to)
		for k, from := range predecessors {
			if int(from) != to {
				weights[k] = leave[from] + enter[to]
			}
		}
	}
	w.Separable = true
}

// Transition returns the weight of an edge, which must exist.
func (w *Weights) Transition(from, to int) float64 {
	edge, _ := w.Predecessors.FindEdge(to, from)
	return w.Predecessors.Weights[edge]
}
