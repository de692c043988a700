package kernel

import "math"

// The portable dense kernel processes three states at once in the bit fields of a uint64
// (SWAR), and skips the states that cannot be the best predecessor of any state.

// A packed vector has state j in field j/3 of element j%3. A field of costs holds twice
// the cost between a guard bit, which absorbs the borrow of a comparison, and a low
// bit, which only a switch clears.
type packed [3]uint64

const (
	fieldBits      = 20
	ones           = 1 | 1<<fieldBits | 1<<(2*fieldBits)
	guard          = 1 << (fieldBits - 1)
	guards         = guard * ones
	packedInfinity = guard / 2 // above every doubled cost
)

// pack returns the sum of the shifted fields: value(state), which may be negative, for the
// first n states, and padding for the others.
func pack(n, padding int, value func(state int) int) (p packed) {
	for j := range 3 * len(p) {
		x := padding
		if j < n {
			x = value(j)
		}
		p[j%3] += uint64(x) << (j / 3 * fieldBits)
	}
	return p
}

// packedCosts holds SIMDCosts for the portable dense kernel.
type packedCosts struct {
	n         int
	used      packed            // the bits of the fields of the n states
	emissions []packed          // by k-mer
	out       [MaxStates]packed // the costs of switching from each state
	// A state i with cost[i] + slack[b][i] >= cost[b] is no better a predecessor
	// than b of any other state.
	slack [MaxStates]packed
}

func newPackedCosts(c *SIMDCosts) *packedCosts {
	n := c.stateCount
	p := &packedCosts{n: n, emissions: make([]packed, len(c.emissions))}
	p.used = pack(n, 0, func(int) int { return 1<<fieldBits - 1 })
	for kmer := range c.emissions {
		p.emissions[kmer] = pack(n, 0, func(j int) int { return 2 * int(c.emissions[kmer][j]) })
	}
	for b := range n {
		p.out[b] = pack(n, packedInfinity, func(j int) int {
			if j == b {
				return packedInfinity
			}
			return 2*int(c.into[j][b]) - 1 // The source field supplies the low bit.
		})
		p.slack[b] = pack(n, packedInfinity, func(i int) int {
			// This keeps b itself, and any state that ties with staying in b.
			slack := int(c.into[b][i]) - 1
			for j := range n {
				if j != i && j != b {
					slack = min(slack, int(c.into[j][i])-int(c.into[j][b]))
				}
			}
			return 2 * slack
		})
	}
	return p
}

func advanceDense(c *SIMDCosts, l *Lanes, n int, kmers []uint16, results BlockResults) {
	p := c.packed()
	l.runActive(func(costs *Vector, first int) {
		v, best := p.load(costs)
		for b := first; b < first+n; b++ {
			p.unpack(&results.Checkpoints[b], v[0], v[1], v[2])
			results.Switches[b] = p.run(&v, best, kmers[b*BlockLength:][:BlockLength])
			best = p.normalize(&v)
		}
		p.unpack(costs, v[0], v[1], v[2])
	})
}

func replayDense(c *SIMDCosts, trace *BlockTrace, entering *Vector, kmers *BlockKmers) {
	p := c.packed()
	v, best := p.load(entering)
	for t, kmer := range kmers {
		e := &p.emissions[kmer]
		p.unpack(&trace.Leaving[t], v[0]+e[0], v[1]+e[1], v[2]+e[2])
		trace.Switches[t] = p.run(&v, best, kmers[t:t+1])
	}
}

// load returns normalised costs packed, and a state whose cost is zero.
func (c *packedCosts) load(costs *Vector) (v packed, best int) {
	v = packed{guards + ones, guards + ones, guards + ones}
	for j, cost := range costs[:c.n] {
		v[j%3] += 2 * uint64(cost) << (j / 3 * fieldBits)
		if cost == 0 {
			best = j
		}
	}
	return v, best
}

func (c *packedCosts) unpack(v *Vector, v0, v1, v2 uint64) {
	const first, second, third = 1, 1 + fieldBits, 1 + 2*fieldBits
	v[0], v[1], v[2] = uint16(v0>>first), uint16(v1>>first), uint16(v2>>first)
	v[3], v[4], v[5] = uint16(v0>>second), uint16(v1>>second), uint16(v2>>second)
	v[6], v[7] = uint16(v0>>third), uint16(v1>>third)
	for j := c.n; j < len(v); j++ {
		v[j] = unreachable
	}
}

// normalize makes the minimum cost zero, and returns its state.
func (c *packedCosts) normalize(p *packed) int {
	var v Vector
	c.unpack(&v, p[0], p[1], p[2])
	minimum := uint64(math.MaxUint64)
	for j, cost := range &v {
		minimum = min(minimum, uint64(cost)*MaxStates+uint64(j))
	}
	shift := minimum / MaxStates * 2 * ones
	for i := range p {
		p[i] -= shift & c.used[i]
	}
	return int(minimum % MaxStates)
}

// run advances v over kmers and returns the union of the switch masks. It skips the states
// that the state best dominates, so it is fastest if best has the minimum cost.
func (c *packedCosts) run(v *packed, best int, kmers []uint16) SwitchMask {
	slack, bestElement, bestField := &c.slack[best], uint(best)%3, uint(best)/3
	v0, v1, v2 := v[0], v[1], v[2]
	stayed := packed{ones, ones, ones}
	for _, kmer := range kmers {
		e := &c.emissions[kmer]
		v0, v1, v2 = v0+e[0], v1+e[1], v2+e[2]
		leaving := packed{v0, v1, v2}
		bound := broadcastField(leaving[bestElement], bestField)
		dominated0, dominated1, dominated2 := v0+slack[0]-bound, v1+slack[1]-bound, v2+slack[2]-bound
		if dominated0&guard == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[0], 0), &c.out[0])
		}
		if dominated1&guard == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[1], 0), &c.out[1])
		}
		if dominated2&guard == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[2], 0), &c.out[2])
		}
		if dominated0&(guard<<fieldBits) == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[0], 1), &c.out[3])
		}
		if dominated1&(guard<<fieldBits) == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[1], 1), &c.out[4])
		}
		if dominated2&(guard<<fieldBits) == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[2], 1), &c.out[5])
		}
		if dominated0&(guard<<(2*fieldBits)) == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[0], 2), &c.out[6])
		}
		if dominated1&(guard<<(2*fieldBits)) == 0 {
			v0, v1, v2 = relax(v0, v1, v2, broadcastField(leaving[1], 2), &c.out[7])
		}
		stayed[0], stayed[1], stayed[2] = stayed[0]&v0, stayed[1]&v1, stayed[2]&v2
		v0, v1, v2 = v0|ones, v1|ones, v2|ones
	}
	v[0], v[1], v[2] = v0, v1, v2
	bits := stayed[0] | stayed[1]<<2 | stayed[2]<<4 // six bits for each field
	return ^SwitchMask(3 * ((bits | bits>>(fieldBits-6) | bits>>(2*fieldBits-12)) & 0x5555))
}

// broadcastField copies one field of an element to all three, without its guard.
func broadcastField(element uint64, field uint) uint64 {
	return element >> (field * fieldBits & 63) & (guard - 1) * ones
}

// relax returns, field by field, the minimum of v and cost plus out.
func relax(v0, v1, v2, cost uint64, out *packed) (uint64, uint64, uint64) {
	d0, d1, d2 := v0-cost-out[0], v1-cost-out[1], v2-cost-out[2]
	const m = guard - 1
	return v0 - d0&(d0>>(fieldBits-1)&ones*m), v1 - d1&(d1>>(fieldBits-1)&ones*m), v2 - d2&(d2>>(fieldBits-1)&ones*m)
}
