package main

// A panel is eight float64s.
type panel [4]vectorRegister

func (r *registerAllocator) allocatePanel() panel {
	return panel{r.allocateVector(), r.allocateVector(), r.allocateVector(), r.allocateVector()}
}

// load and store advance base by a stride, which is a register or a number of bytes.
func (p panel) load(base generalRegister, stride string) {
	emit("VLD1.P "+formatPostIndexed(base, stride)+", [%v.D2, %v.D2, %v.D2, %v.D2]", p[0], p[1], p[2], p[3])
}

func (p panel) store(base generalRegister) {
	emit("VST1.P [%v.D2, %v.D2, %v.D2, %v.D2], 64(%v)", p[0], p[1], p[2], p[3], base)
}

func formatPostIndexed(base generalRegister, stride string) string {
	if stride[0] == 'R' {
		return "(" + base.String() + ")(" + stride + ")"
	}
	return stride + "(" + base.String() + ")"
}

// emitRowSum emits the loop of emitWeightedSum, and returns the sum. It overwrites weights, rows and n.
func emitRowSum(r *registerAllocator, weights, rows, n generalRegister, weightStride, rowStride string) panel {
	even, odd, row, weight := r.allocatePanel(), r.allocatePanel(), r.allocatePanel(), r.allocateVector()
	for i := range even {
		clearVector(even[i])
		clearVector(odd[i])
	}
	emitLabel("rows")
	for _, sum := range []panel{even, odd} {
		emit("VLD1R.P "+formatPostIndexed(weights, weightStride)+", [%v.D2]", weight)
		row.load(rows, rowStride)
		for i := range sum {
			multiplyF64(row[i], row[i], weight)
			addF64(sum[i], sum[i], row[i])
		}
		emit("SUBS $1, %v", n)
		emit("BEQ summed")
	}
	emit("B rows")
	emitLabel("summed")
	for i := range even {
		addF64(even[i], even[i], odd[i])
	}
	return even
}

func emitWeightedSum() {
	r, params := beginFunction("weightedSum", 0, "dst", "weights", "weightStride", "rows", "rowStride", "n")
	emit("LSL $3, %v", params["weightStride"])
	emit("LSL $3, %v", params["rowStride"])
	weightStride, rowStride := params["weightStride"].String(), params["rowStride"].String()
	emitRowSum(r, params["weights"], params["rows"], params["n"], weightStride, rowStride).store(params["dst"])
	emit("RET")
}

// emitMultiply emits a kernel that advances a sweep by one position.
func emitMultiply() {
	r, params := beginFunction("multiply", 0, "entering", "leaving", "next", "matrix", "emissions", "width")
	weights, panels, n := r.allocateGeneral(), r.allocateGeneral(), r.allocateGeneral()
	v, e := r.allocatePanel(), r.allocatePanel()
	emit("MOVD %v, %v", params["leaving"], weights)
	emit("LSR $3, %v, %v", params["width"], panels)
	emit("MOVD %v, %v", panels, n)
	emitLabel("emissions")
	v.load(params["entering"], "64")
	e.load(params["emissions"], "64")
	for i := range v {
		multiplyF64(v[i], v[i], e[i])
	}
	v.store(weights)
	emitCountDown(n, "emissions")

	emitLabel("panel")
	emit("MOVD %v, %v", params["leaving"], weights)
	emit("MOVD %v, %v", params["width"], n)
	emitRowSum(r, weights, params["matrix"], n, "8", "64").store(params["next"])
	emitCountDown(panels, "panel")
	emit("RET")
}
