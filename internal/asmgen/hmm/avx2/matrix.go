package main

import (
	"github.com/mmcloughlin/avo/attr"
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A panel is eight float64s in two registers.
type panel [2]reg.VecVirtual

// addRow adds a row times a weight to p.
func (p panel) addRow(weight reg.VecVirtual, row op.Mem) {
	for h, sum := range p {
		product := b.YMM()
		b.VMULPD(row.Offset(32*h), weight, product)
		b.VADDPD(product, sum, sum)
	}
}

// storeSum adds q to p and stores the result.
func (p panel) storeSum(q panel, dst op.Mem) {
	for h, sum := range p {
		b.VADDPD(q[h], sum, sum)
		b.VMOVUPD(sum, dst.Offset(32*h))
	}
}

// emitRowSum emits the loop of emitWeightedSum. Strides are in bytes, and it overwrites
// weights, rows and n.
func emitRowSum(dst op.Mem, weights, rows, n reg.Register, weightStride, rowStride op.Op) {
	even, odd := panel{newZeroVector(), newZeroVector()}, panel{newZeroVector(), newZeroVector()}
	b.Label("rows")
	for _, sum := range []panel{even, odd} {
		weight := b.YMM()
		b.VBROADCASTSD(offsetAddress(weights, 0), weight)
		sum.addRow(weight, offsetAddress(rows, 0))
		b.ADDQ(weightStride, weights)
		b.ADDQ(rowStride, rows)
		b.DECQ(n)
		b.JZ(op.LabelRef("summed"))
	}
	b.JMP(op.LabelRef("rows"))
	b.Label("summed")
	even.storeSum(odd, dst)
}

// loadByteCount loads an argument that counts float64s, as a count of bytes.
func loadByteCount(name string) reg.Register {
	r := loadParam(name)
	b.SHLQ(op.U8(3), r)
	return r
}

func emitWeightedSum() {
	b.TEXT("weightedSumAVX2", attr.NOSPLIT, "func(dst, weights *byte, weightStride int, rows *byte, rowStride, n int)")
	emitRowSum(offsetAddress(loadParam("dst"), 0), loadParam("weights"), loadParam("rows"), loadParam("n"),
		loadByteCount("weightStride"), loadByteCount("rowStride"))
	emitReturn()
}

// A sweep holds the registers of one pass.
type sweep struct {
	entering, leaving, emissionID reg.Register
	width, stride, step           op.Op // in bytes: a vector, from one to the next, from one emission ID to the next
}

// newSweep begins a kernel of one pass.
func newSweep(name string) *sweep {
	b.TEXT(name, attr.NOSPLIT, "func(entering, leaving, matrix, emissions, emissionID *byte, "+
		"width, step, n int, minMagnitude, maxMagnitude float64) int")
	width, step := loadByteCount("width"), loadParam("step")
	stride := newCopy(width)
	b.IMULQ(step, stride)
	b.SHLQ(op.U8(2), step)
	return &sweep{loadParam("entering"), loadParam("leaving"), loadParam("emissionID"), width, stride, step}
}

// loadEmissionAddress returns the address of the emissions of the current position.
func (s *sweep) loadEmissionAddress() reg.Register {
	row := b.GP64()
	b.MOVLQSX(offsetAddress(s.emissionID, 0), row)
	b.IMULQ(s.width, row)
	b.ADDQ(getParamAddress("emissions"), row)
	return row
}

// advancePosition advances s.leaving and s.emissionID to the next position.
func (s *sweep) advancePosition() {
	b.ADDQ(s.stride, s.leaving)
	b.ADDQ(s.step, s.emissionID)
}

// emitLoopCondition counts a position and jumps to the label "position", unless all are done or
// the first element of a vector is out of range.
func emitLoopCondition(done reg.Register, firstElements ...op.Op) {
	b.INCQ(done)
	b.CMPQ(done, getParamAddress("n"))
	b.JEQ(op.LabelRef("return"))
	for _, first := range firstElements {
		b.VUCOMISD(getParamAddress("minMagnitude"), first)
		b.JCS(op.LabelRef("return"))
		b.VUCOMISD(getParamAddress("maxMagnitude"), first)
		b.JHI(op.LabelRef("return"))
	}
	b.JMP(op.LabelRef("position"))
	b.Label("return")
	b.Store(done, b.ReturnIndex(0))
	emitReturn()
}

func emitMultiply() {
	s, done := newSweep("multiplyAVX2"), newZeroRegister()
	b.Label("position")
	emissions, j, v := s.loadEmissionAddress(), newZeroRegister(), b.YMM()
	b.Label("emissions")
	b.VMOVUPD(indexAddress(s.entering, j, 1), v)
	b.VMULPD(indexAddress(emissions, j, 1), v, v)
	b.VMOVUPD(v, indexAddress(s.leaving, j, 1))
	b.ADDQ(op.U8(32), j)
	b.CMPQ(j, s.width)
	b.JLT(op.LabelRef("emissions"))

	b.ADDQ(s.stride, s.entering)
	matrix, column := loadParam("matrix"), newZeroRegister()
	b.Label("panel")
	emitRowSum(indexAddress(s.entering, column, 1), newCopy(s.leaving), matrix, loadParam("width"), op.U8(8), op.U8(64))
	b.ADDQ(op.U8(64), column)
	b.CMPQ(column, s.width)
	b.JLT(op.LabelRef("panel"))
	first := b.XMM()
	b.VMOVSD(offsetAddress(s.entering, 0), first)
	s.advancePosition()
	emitLoopCondition(done, first)
}

func loadPanel(from reg.Register) panel {
	v := panel{b.YMM(), b.YMM()}
	for h := range v {
		b.VMOVUPD(offsetAddress(from, 32*h), v[h])
	}
	return v
}

// stepPanel advances v, a vector of one panel, by one position.
func (s *sweep) stepPanel(v panel, matrix reg.Register) {
	emissions, leaving := s.loadEmissionAddress(), panel{b.YMM(), b.YMM()}
	for h := range v {
		b.VMULPD(offsetAddress(emissions, 32*h), v[h], leaving[h])
		b.VMOVUPD(leaving[h], offsetAddress(s.leaving, 32*h))
	}
	sums := [2]panel{v, {b.YMM(), b.YMM()}} // even and odd rows
	pair := b.YMM()                         // two weights, in both halves
	for i := range 8 {
		// These two shuffles take less time than one VPERMPD.
		switch source := leaving[i/4]; i % 4 {
		case 0:
			b.VINSERTF128(op.U8(1), source.AsX(), source, pair)
		case 2:
			b.VPERM2F128(op.U8(0x11), source, source, pair)
		}
		weight, row := b.YMM(), offsetAddress(matrix, 64*i)
		b.VSHUFPD(op.U8(0xf*(i%2)), pair, pair, weight)
		if i >= len(sums) {
			sums[i%2].addRow(weight, row)
			continue
		}
		for h, sum := range sums[i] {
			b.VMULPD(row.Offset(32*h), weight, sum)
		}
	}
	b.ADDQ(s.stride, s.entering)
	v.storeSum(sums[1], offsetAddress(s.entering, 0))
	s.advancePosition()
}

func emitMultiplyPanel() {
	s, done := newSweep("multiplyPanelAVX2"), newZeroRegister()
	matrix, v := loadParam("matrix"), loadPanel(s.entering)
	b.Label("position")
	s.stepPanel(v, matrix)
	emitLoopCondition(done, v[0].AsX())
}

func emitMultiplyBoth() {
	b.TEXT("multiplyBothAVX2", attr.NOSPLIT,
		"func(sweeps, emissions *byte, n int, minMagnitude, maxMagnitude float64) int")
	var sweeps [2]*sweep
	var matrices [2]reg.Register
	var v [2]panel
	fields, width := loadParam("sweeps"), newCopy(op.U32(64))
	for i, step := range []int8{1, -1} {
		field := func(k int) reg.Register { return newCopy(offsetAddress(fields, 32*i+8*k)) }
		sweeps[i] = &sweep{field(0), field(1), field(3), width, op.I8(64 * step), op.I8(4 * step)}
		matrices[i] = field(2)
		v[i] = loadPanel(sweeps[i].entering)
	}
	done := newZeroRegister()
	b.Label("position")
	for i, s := range sweeps {
		s.stepPanel(v[i], matrices[i])
	}
	emitLoopCondition(done, v[0][0].AsX(), v[1][0].AsX())
}

func emitAddRows() {
	b.TEXT("addRowsAVX2", attr.NOSPLIT, "func(table, emissionIDs, rows *byte, n, width, length int)")
	table, emissionID, row := loadParam("table"), loadParam("emissionIDs"), loadParam("rows")
	n, width, length := loadByteCount("n"), loadByteCount("width"), loadParam("length")
	b.Label("position")
	sums, j, v := b.GP64(), newZeroRegister(), b.YMM()
	b.MOVLQSX(offsetAddress(emissionID, 0), sums)
	b.IMULQ(n, sums)
	b.ADDQ(table, sums)
	b.Label("add")
	b.VMOVUPD(indexAddress(row, j, 1), v)
	b.VADDPD(indexAddress(sums, j, 1), v, v)
	b.VMOVUPD(v, indexAddress(sums, j, 1))
	b.ADDQ(op.U8(32), j)
	b.CMPQ(j, n)
	b.JLT(op.LabelRef("add"))
	b.ADDQ(op.U8(4), emissionID)
	b.ADDQ(width, row)
	b.DECQ(length)
	b.JNZ(op.LabelRef("position"))
	emitReturn()
}

func emitNormalizeProducts() {
	b.TEXT("normalizeProductsAVX2", attr.NOSPLIT, "func(dst, a, b *byte, width, n int) bool")
	dst, x, y, width, n := loadParam("dst"), loadParam("a"), loadParam("b"), loadByteCount("width"), loadParam("n")
	one, zero := newBroadcast(newCopy(op.U64(0x3ff<<52)), b.VPBROADCASTQ), newZeroVector()
	v := b.YMM()
	emitStateLoop := func(label string, body func(j reg.Register)) {
		j := newZeroRegister()
		b.Label(label)
		body(j)
		b.ADDQ(op.U8(32), j)
		b.CMPQ(j, width)
		b.JLT(op.LabelRef(label))
	}

	b.Label("position")
	sum := newZeroVector()
	emitStateLoop("dot", func(j reg.Register) {
		b.VMOVUPD(indexAddress(x, j, 1), v)
		b.VMULPD(indexAddress(y, j, 1), v, v)
		b.VADDPD(v, sum, sum)
	})
	b.VEXTRACTF128(op.U8(1), sum, v.AsX())
	b.VADDPD(v.AsX(), sum.AsX(), sum.AsX())
	b.VUNPCKHPD(sum.AsX(), sum.AsX(), v.AsX())
	b.VADDSD(v.AsX(), sum.AsX(), sum.AsX())
	b.VUCOMISD(zero.AsX(), sum.AsX())
	b.JEQ(op.LabelRef("return"))
	b.VDIVSD(sum.AsX(), one.AsX(), sum.AsX())
	b.VBROADCASTSD(sum.AsX(), sum)
	emitStateLoop("scale", func(j reg.Register) {
		b.VMULPD(indexAddress(y, j, 1), sum, v)
		b.VMOVUPD(v, indexAddress(y, j, 1))
		b.VMULPD(indexAddress(x, j, 1), v, v)
		b.VMOVUPD(v, indexAddress(dst, j, 1))
	})
	for _, p := range []reg.Register{dst, x, y} {
		b.ADDQ(width, p)
	}
	b.DECQ(n)
	b.JNZ(op.LabelRef("position"))
	b.Label("return")
	b.TESTQ(n, n)
	emitReturnFlag(b.SETEQ)
}
