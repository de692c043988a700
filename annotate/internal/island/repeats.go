package island

import (
	"bytes"
	"io"
	"slices"

	"github.com/cpgscan/cpgscan/annotate/internal/count"
	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/hmm"
	"github.com/cpgscan/cpgscan/internal/ranges"
)

const (
	// FlankLength is the number of bases on each side of a candidate that are searched for copies
	// of it, and the maximum distance between copies: the longest unit of an array that is recognized
	// when each unit is a candidate. The islands of the human alpha-globin genes are 3.8 kb apart.
	FlankLength = 3072
	// maxBlockLength bounds memory: a longer candidate is measured in blocks of equal length.
	maxBlockLength = 1 << 15
	// tileLength is the number of k-mers that are indexed, or skipped, together.
	tileLength = 512
	// flankStride is the distance between the k-mers of a flank that are used as seeds.
	flankStride = 8
	// An ungapped alignment gains 1 for a match and loses mismatchPenalty otherwise, so it
	// extends through DNA that is over 75% identical. It ends at maxScoreDrop below its best.
	mismatchPenalty = 3
	maxScoreDrop    = 20
)

// Repeats describes the repeated bases of a candidate island.
type Repeats struct {
	// Known is the number of known bases.
	Known int64
	// Repeated is the number of bases covered by a 16-mer that occurs twice in the candidate.
	Repeated int64
	// Duplicated is the number of bases that align with another part of the candidate or its
	// flanks. Unlike Repeated, it includes the bases in which diverged copies differ.
	Duplicated int64
	// CoreScore is the [Score] of the bases that are not duplicated, in the interval in which
	// they most outnumber those that are.
	CoreScore int
}

// Fraction returns the fraction of the known bases that is repeated.
func (r Repeats) Fraction() float64 { return float64(r.Repeated) / float64(max(r.Known, 1)) }

// add includes the repeats of another block of the same candidate.
func (r *Repeats) add(other Repeats) {
	r.Known += other.Known
	r.Repeated += other.Repeated
	r.Duplicated += other.Duplicated
	r.CoreScore = max(r.CoreScore, other.CoreScore)
}

// A RepeatFinder measures the repeats of one candidate after another. The zero value is ready to use.
type RepeatFinder struct {
	index      *kmerIndex
	bases      []byte // a block of the candidate, between its flanks
	repeated   []byte // by position in bases: 1 if repeated, otherwise 0
	duplicated []byte // the same for duplicated bases
}

// Measure returns the repeats of a candidate. It reads the candidate from sequence, and as much
// of its flanks as lies within bounds. If calling rejects the candidate as a tandem array,
// [Repeats.Repeated] is only a lower bound.
func (f *RepeatFinder) Measure(
	calling hmm.Calling, sequence io.ReaderAt, candidate, bounds ranges.Range,
) (repeats Repeats, err error) {
	blockCount := (candidate.Len() + maxBlockLength - 1) / maxBlockLength
	var exact Repeats                // of the blocks in which nothing was skipped
	var inexactBlocks []ranges.Range // the others
	for i := range blockCount {
		block := ranges.Range{
			Start: candidate.Start + candidate.Len()*i/blockCount,
			End:   candidate.Start + candidate.Len()*(i+1)/blockCount,
		}
		from, to, err := f.readBlock(sequence, block, bounds)
		if err != nil {
			return repeats, err
		}
		blockRepeats, hasSkipped := f.measureBlock(from, to, calling.MaxRepeatFraction > 0)
		repeats.add(blockRepeats)
		if hasSkipped {
			inexactBlocks = append(inexactBlocks, block)
		} else {
			exact.add(blockRepeats)
		}
	}
	if isArray(calling, repeats) {
		return repeats, nil
	}
	for _, block := range inexactBlocks {
		from, to, err := f.readBlock(sequence, block, bounds)
		if err != nil {
			return repeats, err
		}
		blockRepeats, _ := f.measureBlock(from, to, false)
		exact.add(blockRepeats)
	}
	return exact, nil
}

// readBlock reads a block with its flanks into f.bases, and returns the indices of the block's ends.
func (f *RepeatFinder) readBlock(sequence io.ReaderAt, block, bounds ranges.Range) (from, to int, err error) {
	offset := max(bounds.Start, block.Start-FlankLength)
	length := int(min(bounds.End, block.End+FlankLength) - offset)
	f.bases = slices.Grow(f.bases[:0], length)[:length]
	if n, err := sequence.ReadAt(f.bases, offset); n < length {
		return 0, 0, err
	}
	return int(block.Start - offset), int(block.End - offset), nil
}

// measureBlock returns the repeats of f.bases[from:to]. With skipDuplicated, it does not index the
// tiles that an alignment already covers, which in a tandem array are nearly all.
func (f *RepeatFinder) measureBlock(from, to int, skipDuplicated bool) (repeats Repeats, hasSkipped bool) {
	f.repeated = append(f.repeated[:0], make([]byte, len(f.bases))...)
	f.duplicated = append(f.duplicated[:0], make([]byte, len(f.bases))...)
	if f.index == nil {
		f.index = new(kmerIndex)
	}
	f.index.reset(f.bases, to-from)
	for tileStart := from; tileStart+kmerLength <= to; tileStart += tileLength {
		tileEnd := min(tileStart+tileLength+kmerLength-1, to)
		if skipDuplicated && f.findMark(tileStart, tileEnd, 0) == tileEnd {
			hasSkipped = true
			continue
		}
		for _, m := range f.index.insert(tileStart, tileEnd) {
			markKmer(f.repeated, m.indexed)
			markKmer(f.repeated, m.position)
			f.markAlignment(m.indexed, m.position, from, to)
			f.markAlignment(m.position, m.indexed, from, to)
		}
	}
	for _, flank := range [][2]int{{0, from}, {to, len(f.bases)}} {
		for _, m := range f.index.search(flank[0], flank[1], flankStride) {
			if max(m.position-m.indexed, m.indexed-m.position) <= FlankLength {
				f.markAlignment(m.indexed, m.position, from, to)
			}
		}
	}

	repeats.Known = int64(to-from) - count.UnknownBases(f.bases[from:to])
	repeats.Repeated = int64(bytes.Count(f.repeated[from:to], []byte{1}))
	core := f.bases[from:to]
	if duplicated := bytes.Count(f.duplicated[from:to], []byte{1}); duplicated > 0 {
		repeats.Duplicated = int64(duplicated)
		core = f.findCore(from, to)
	}
	composition := count.Bases(core)
	composition.Bases -= count.UnknownBases(core)
	repeats.CoreScore = Score(composition, 0)
	return repeats, hasSkipped
}

var kmerMarks = [kmerLength]byte(bytes.Repeat([]byte{1}, kmerLength))

func markKmer(marks []byte, position int) { *(*[kmerLength]byte)(marks[position:]) = kmerMarks }

// markAlignment extends the match between the k-mers at position and at other in both
// directions, and marks the aligned bases around position, within from and to, as duplicated.
func (f *RepeatFinder) markAlignment(position, other, from, to int) {
	if [kmerLength]byte(f.duplicated[position:]) == kmerMarks {
		return
	}
	markKmer(f.duplicated, position)
	f.extendAlignment(position-1, other-position, -1, from, to)
	f.extendAlignment(position+kmerLength, other-position, +1, from, to)
}

// extendAlignment compares the bases from position on, in the direction of step, with those at
// the given offset, and marks them up to where the score is highest. It stops at a marked base,
// so that the total time is linear.
func (f *RepeatFinder) extendAlignment(position, offset, step, from, to int) {
	from, to = max(from, -offset), min(to, len(f.bases)-offset)
	bases, duplicated := f.bases, f.duplicated
	score, bestScore, last := 0, 0, position-step
	for i := position; from <= i && i < to && duplicated[i] == 0 && score > bestScore-maxScoreDrop; i += step {
		switch start := min(i, i+7*step); {
		case from <= start && start+8 <= to && loadUint64(bases, start) == loadUint64(bases, start+offset) &&
			loadUint64(bases, start)&unknownBits|loadUint64(duplicated, start) == 0:
			score, i = score+8, i+7*step // This is the next case for eight bases at once.
		case bases[i] == bases[i+offset] && bases[i] != fasta.Unknown:
			score++
		default:
			score -= mismatchPenalty
		}
		if score > bestScore {
			bestScore, last = score, i
		}
	}
	if bestScore == 0 {
		return
	}
	start, end := min(position, last), max(position, last)+1
	marks := duplicated[start:end]
	for i, base := range bases[start:end] {
		marks[i] = ^base >> 7 // 1 unless the base is unknown
	}
}

// findCore returns the interval of f.bases[from:to] in which the other known bases most outnumber
// the duplicated ones. It makes the duplicated bases unknown.
func (f *RepeatFinder) findCore(from, to int) (core []byte) {
	start, excess, bestExcess := from, int64(0), int64(0)
	for position := from; position < to; {
		uniqueEnd := f.findMark(position, to, 1)
		excess += int64(uniqueEnd-position) - count.UnknownBases(f.bases[position:uniqueEnd])
		if excess > bestExcess {
			core, bestExcess = f.bases[start:uniqueEnd], excess
		}
		position = f.findMark(uniqueEnd, to, 0)
		for i := uniqueEnd; i < position; i++ {
			f.bases[i] = fasta.Unknown
		}
		excess -= int64(position - uniqueEnd)
		if excess <= 0 {
			start, excess = position, 0
		}
	}
	return core
}

// findMark returns the first position from from on at which f.duplicated is mark, or else to.
func (f *RepeatFinder) findMark(from, to int, mark byte) int {
	if i := bytes.IndexByte(f.duplicated[from:to], mark); i >= 0 {
		return from + i
	}
	return to
}
