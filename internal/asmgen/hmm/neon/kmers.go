package main

// emitByteLoop emits a loop over n >= 16 bytes, 16 at a time. The last iteration
// overlaps the previous one.
func emitByteLoop(r *registerAllocator, n generalRegister, body func(i generalRegister)) {
	i := r.allocateGeneral()
	emit("MOVD $0, %v", i)
	emit("SUB $16, %v", n)
	emitLabel("next")
	body(i)
	emit("CMP %v, %v", n, i)
	emit("BEQ done")
	emit("ADD $16, %v", i)
	emit("CMP %v, %v", n, i)
	emit("CSEL LT, %v, %v, %[1]v", i, n)
	emit("B next")
	emitLabel("done")
}

func emitValid() {
	r, params := beginFunction("valid", 1, "obs", "n", "symbolCount")
	from, high := r.allocateGeneral(), r.allocateGeneral()
	v, one, maximum := r.allocateVector(), r.allocateVector(), r.allocateVector()
	emit("VMOVI $1, %v.B16", one)
	emit("VDUP %v, %v.B16", params["symbolCount"], maximum)
	emitByteLoop(r, params["n"], func(i generalRegister) {
		emit("ADD %v, %v, %v", i, params["obs"], from)
		load(v, from, 0)
		newInstruction("VADD", "B16")(v, v, one)
		newInstruction("VUMAX", "B16")(maximum, maximum, v)
	})
	emit("VDUP %v, %v.B16", params["symbolCount"], v)
	newInstruction("VEOR", "B16")(v, v, maximum)
	emit("VMOV %v.D[0], %v", v, from)
	emit("VMOV %v.D[1], %v", v, high)
	emit("CMP $0, %v", from)
	emit("CCMP EQ, %v, $0, $0", high)
	emit("CSET EQ, %v", from)
	emit("MOVB %v, ret+24(FP)", from)
	emit("RET")
}

func emitKmers() {
	r, params := beginFunction("kmers", 0, "dst", "obs", "n", "order", "symbolCount")
	p, remaining := r.allocateGeneral(), r.allocateGeneral()
	low, high, digits := r.allocateVector(), r.allocateVector(), r.allocateVector()
	unknown, base := r.allocateVector(), r.allocateVector()
	emit("VDUP %v, %v.B16", params["symbolCount"], unknown)
	emit("ADD $1, %v", params["symbolCount"])
	emit("VDUP %v, %v.H8", params["symbolCount"], base)
	emitByteLoop(r, params["n"], func(i generalRegister) {
		clearVector(low)
		clearVector(high)
		emit("ADD %v, %v, %v", i, params["obs"], p)
		emit("ADD $1, %v, %v", params["order"], remaining)
		emitLabel("digit")
		emit("FMOVQ.P 1(%v), F%d", p, digits)
		newInstruction("VUMIN", "B16")(digits, digits, unknown)
		multiply16(low, low, base)
		multiply16(high, high, base)
		emit("VUADDW %v.B8, %v.H8, %[2]v.H8", digits, low)
		emit("VUADDW2 %v.B16, %v.H8, %[2]v.H8", digits, high)
		emitCountDown(remaining, "digit")
		emit("ADD %v<<1, %v, %v", i, params["dst"], p)
		emit("FSTPQ (F%d, F%d), (%v)", low, high, p)
	})
	emit("RET")
}
