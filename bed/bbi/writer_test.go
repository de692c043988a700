package bbi

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cpgscan/cpgscan/bed"
)

func interval(name string, start, end int64) bed.Interval {
	return bed.Interval{Chrom: name, Start: start, End: end}
}

type sequence struct {
	name   string
	length int64
	values []bed.Value
}

// randomSequences returns sequences with unsorted names. Their values are multiples
// of 1/4, so that sums are exact.
func randomSequences(n, values int, step int64) []sequence {
	rng := rand.New(rand.NewPCG(1, 2))
	seqs := make([]sequence, n)
	for i, number := range rng.Perm(n) {
		s := sequence{name: fmt.Sprint("s", number)}
		for range values * min(1, (i+1)%5) { // every fifth is empty
			start := s.length + rng.Int64N(2)*rng.Int64N(step)
			s.length = start + 1 + rng.Int64N(step)
			value := float64(rng.IntN(5)) / 4
			s.values = append(s.values, bed.Value{Interval: interval(s.name, start, s.length), Value: value})
		}
		seqs[i] = s
	}
	return seqs
}

func writeBigWig(f io.WriteSeeker, seqs []sequence) error {
	w := NewValueWriter(f)
	for _, s := range seqs { // Close repeats any error
		for _, v := range s.values {
			_ = w.Write(v)
		}
		_ = w.EndSequence(s.name, s.length)
	}
	return w.Close()
}

func TestBigWigReadsBack(t *testing.T) {
	for name, seqs := range map[string][]sequence{
		"no sequence":       nil,
		"no value":          randomSequences(3, 0, 1),
		"one value":         randomSequences(1, 1, 10),
		"full node":         randomSequences(fanOut, 2, 10),
		"many blocks":       randomSequences(2, 150*rowsPerBlock, 300),
		"three tree levels": randomSequences(fanOut*fanOut*5/4+9, 1, 1000),
		"largest position": {{"a", math.MaxUint32, []bed.Value{
			{Interval: interval("a", math.MaxUint32-5000, math.MaxUint32), Value: 1},
		}}},
	} {
		t.Run(name, func(t *testing.T) {
			tmp := t.TempDir()
			t.Setenv("TMPDIR", tmp)
			var f memFile
			if err := writeBigWig(&f, seqs); err != nil {
				t.Fatal(err)
			}
			if files, _ := os.ReadDir(tmp); len(files) > 0 {
				t.Errorf("temporary files remain: %v", files)
			}
			r := testReader{t, f.data}
			if r.u32(0) != bigWigMagic || r.u32(len(f.data)-4) != bigWigMagic {
				t.Error("no magic number at both ends")
			}
			if r.u64(8) > r.u64(16) {
				t.Error("the names follow the data")
			}
			// A sequence's number is the rank of its name.
			slices.SortFunc(seqs, func(a, b sequence) int { return strings.Compare(a.name, b.name) })
			for i := 0; i < len(seqs); i += 1 + len(seqs)/1000 {
				checkValues(r, i, seqs[i])
			}
			checkZoom(r, seqs)
		})
	}
}

func checkValues(r testReader, expectedID int, s sequence) {
	id, length := r.sequence(s.name)
	if id != expectedID || int64(length) != s.length {
		r.Fatalf("%s is number %d of length %d, expected %d and %d", s.name, id, length, expectedID, s.length)
	}
	query := func(start, end int64) (values []bed.Value) {
		for _, block := range r.rows(id, int(start), int(end)) {
			b := testReader{r.T, block}
			for i := range b.u16(22) {
				offset := sectionHeaderSize + 12*i
				iv := interval(s.name, int64(b.u32(offset)), int64(b.u32(offset+4)))
				value := math.Float32frombits(uint32(b.u32(offset + 8)))
				if b.u32(0) == id && iv.Start < end && iv.End > start {
					values = append(values, bed.Value{Interval: iv, Value: float64(value)})
				}
			}
		}
		return values
	}
	if got := query(0, s.length); !slices.Equal(got, s.values) {
		r.Fatalf("%s: the %d values read are not the %d written", s.name, len(got), len(s.values))
	}
	for i := 0; i < len(s.values); i += rowsPerBlock - 1 {
		if v := s.values[i]; !slices.Equal(query(v.End-1, v.End), []bed.Value{v}) {
			r.Fatalf("%v is not found by its last position", v)
		}
	}
}

// checkZoom compares each level, and the total of the file, with sums over the values.
func checkZoom(r testReader, seqs []sequence) {
	var bases int64
	for _, s := range seqs {
		for _, v := range s.values {
			bases += v.Len()
		}
	}
	if got := r.u64(r.u64(44)); int64(got) != bases || (r.u16(6) > 0) != (bases > 0) {
		r.Errorf("%d bases in %d zoom levels, expected %d", got, r.u16(6), bases)
	}
	for level := range r.u16(6) {
		width, got := r.level(level)
		bin := int64(width)
		var expected []zoomRecord
		for id, s := range seqs {
			for _, v := range s.values {
				for b := v.Start / bin; b*bin < v.End; b++ {
					start, end, x := max(v.Start, b*bin), min(v.End, (b+1)*bin), float32(v.Value)
					n := len(expected)
					if n == 0 || expected[n-1].sequence != uint32(id) || int64(expected[n-1].start)/bin != b {
						record := zoomRecord{sequence: uint32(id), start: uint32(start), min: x, max: x}
						expected = append(expected, record)
					}
					w := &expected[len(expected)-1]
					w.end, w.min, w.max = uint32(end), min(w.min, x), max(w.max, x)
					w.bases += uint64(end - start)
					w.sum += float64(end-start) * v.Value
					w.sumOfSquares += float64(end-start) * v.Value * v.Value
				}
			}
		}
		for i := range expected {
			expected[i].sum = float64(float32(expected[i].sum))
			expected[i].sumOfSquares = float64(float32(expected[i].sumOfSquares))
		}
		if !slices.Equal(got, expected) {
			r.Errorf("bins of %d: the %d records read are not the %d expected", bin, len(got), len(expected))
		}
	}
}

func TestSubsequencesMayComeInAnyOrder(t *testing.T) {
	seqs := randomSequences(7, 3*rowsPerBlock, 50)
	var subsequences []sequence
	for _, s := range seqs {
		subsequences = append(subsequences, sequence{name: s.name})
		for values := range slices.Chunk(s.values, 700) {
			subsequences = append(subsequences, sequence{s.name, values[len(values)-1].End, values})
		}
	}
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(subsequences), func(i, j int) {
		subsequences[i], subsequences[j] = subsequences[j], subsequences[i]
	})
	var complete, shuffled memFile
	if err := errors.Join(writeBigWig(&complete, seqs), writeBigWig(&shuffled, subsequences)); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(complete.data, shuffled.data) {
		t.Error("the files differ")
	}
}

func TestNamesAreSortedBytewise(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	s := newSpool()
	var expected []string
	for range 3000 {
		// Few letters give long common prefixes, duplicates, and names that are prefixes of others.
		name := make([]byte, 1+rng.IntN(13))
		for i := range name {
			name[i] = "aaaaa\x00\xff"[rng.IntN(7)]
		}
		expected = append(expected, string(name))
		if err := s.endSubsequence(string(name), 1); err != nil {
			t.Fatal(err)
		}
	}
	index, err := s.buildIndex()
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(expected)
	for i, key := range index.order {
		if got := index.name(key.subsequence()); string(got) != expected[i] {
			t.Fatalf("name %d is %q, expected %q", i, got, expected[i])
		}
	}
}

func TestEntriesReadBackInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	s := newSpool()
	defer s.free()
	entries := map[int64]entry{}
	for s.rows.Size() < 2<<20 { // Part of that is in the temporary file.
		e := entry{rng.Uint64(), rng.Uint64N(200), make([]byte, rng.IntN(1<<rng.IntN(15)))}
		for i := range e.bytes {
			e.bytes[i] = byte(rng.Uint32())
		}
		entries[s.rows.Size()] = e
		if err := s.writeEntry(s.rows, e); err != nil {
			t.Fatal(err)
		}
	}
	reader := entryReader{buffer: s.rows}
	for offset, expected := range entries {
		got, next, err := reader.read(offset)
		encoded := expected.append(nil)
		if err != nil || !slices.Equal(got.append(nil), encoded) || next != offset+int64(len(encoded)) {
			t.Fatalf("the entry at %d differs, or ends at %d: %v", offset, next, err)
		}
	}
}

func TestAutoSQLNamesAreLegalAndDistinct(t *testing.T) {
	sql := formatRegionSQL([]bed.Column{
		{Name: "colon-1.totalReads", Description: "Reads of \"a\";\n<b>", Type: bed.Int64},
		{Name: "Colon.1.totalReads", Type: bed.Int64, Optional: true},
		{Name: "2é", Type: bed.Uint32},
		{Name: "score", Type: bed.Decimal},
	})
	const expected = bed6Fields + `bigint colon_1_totalReads; "Reads of _a____b_"
string Colon_1_totalReads_2; ""
uint   x_2_;       ""
float  score_2;    ""
)
`
	if !strings.HasSuffix(sql, expected) {
		t.Errorf("got\n%s\nexpected the suffix\n%s", sql, expected)
	}
}

func TestBigBedRejectsValueOutsideItsType(t *testing.T) {
	for _, c := range []struct {
		columnType bed.ColumnType
		value      string
		valid      bool
	}{
		{bed.Uint32, "4294967295", true},
		{bed.Uint32, "4294967296", false},
		{bed.Uint32, "-1", false},
		{bed.Int64, "4294967296", true},
		{bed.Int64, "-1", true},
	} {
		w := NewRegionWriter(new(memFile), bed.Column{
			Name: "reads", Type: c.columnType,
			Append: func(b []byte, _ bed.Region) []byte { return append(b, c.value...) },
		})
		if err := w.Write(bed.Region{Interval: interval("a", 0, 1)}); (err == nil) != c.valid {
			t.Errorf("%s in a column of type %d: got the error %v", c.value, c.columnType, err)
		}
	}
}

func TestBigBedRows(t *testing.T) {
	var regions, zones memFile
	constant := func(value string) func([]byte, bed.Region) []byte {
		return func(b []byte, _ bed.Region) []byte { return append(b, value...) }
	}
	rw := NewRegionWriter(&regions,
		bed.Column{Name: "gene", Append: constant("=a b\t\x00")},
		bed.Column{Name: "level", Type: bed.Decimal, Optional: true, Append: constant("")})
	zw := NewZoneWriter(&zones)
	iv := interval("b", 7, 17)
	err := errors.Join(
		rw.EndSequence("c", 0), rw.EndSequence("b", 5), // b comes in two subsequences
		rw.Write(bed.Region{Interval: iv, Bases: 10, C: 4, G: 5, CpG: 3, Label: bed.Island, Score: 9}),
		rw.EndSequence("b", 20), rw.Close(),
		zw.EndSequence("c", 0), zw.Write(bed.Zone{Interval: iv, Kind: bed.ZoneShore}),
		zw.EndSequence("b", 20), zw.Close(),
	)
	if err != nil {
		t.Fatal(err)
	}
	for expected, f := range map[string]memFile{
		"CpG:3\t9\t.\t10\t3\t9\t60.00\t90.00\t1.500\t=a b__\tNA": regions,
		"shore\t0\t.\t7\t17\t230,159,0":                          zones,
	} {
		r := testReader{t, f.data}
		id, length := r.sequence("b")
		const position = "\x00\x00\x00\x00\x07\x00\x00\x00\x11\x00\x00\x00"
		got := r.rows(id, 0, length)
		if length != 20 || len(got) != 1 || string(got[0]) != position+expected+"\x00" {
			t.Errorf("length %d and blocks %q, expected 20 and the row %q", length, got, expected)
		}
		sql, _, _ := strings.Cut(string(f.data[r.u64(36):]), "\x00")
		if columns := 4 + strings.Count(expected, "\t"); r.u16(32) != columns || strings.Count(sql, ";") != columns {
			t.Errorf("%d columns, but the header says %d and autoSql is %s", columns, r.u16(32), sql)
		}
		if rows := r.u64(r.u64(16)); rows != 1 {
			t.Errorf("the header counts %d rows", rows)
		}
	}
}

func TestInvalidInputIsRejected(t *testing.T) {
	values := func(ivs ...bed.Interval) (values []bed.Value) {
		for _, iv := range ivs {
			values = append(values, bed.Value{Interval: iv})
		}
		return values
	}
	for _, c := range []struct {
		expected string
		seqs     []sequence
	}{
		{"bigWig: a is too long", []sequence{{"a", 1 << 32, nil}}},
		{"bigWig: a is too long", []sequence{{"a", 1, values(interval("a", 1<<32, 1<<32+1))}}},
		{"has 256 bytes", []sequence{{strings.Repeat("a", 256), 1, nil}}},
		{"has 0 bytes", []sequence{{"", 1, nil}}},
		{"sorted and disjoint", []sequence{{"a", 9, values(interval("a", 0, 5), interval("a", 4, 6))}}},
		{"sorted and disjoint", []sequence{{"a", 9, values(interval("a", -1, 5))}}},
		{"has length 4", []sequence{{"a", 4, values(interval("a", 0, 5))}}},
		{"no EndSequence", []sequence{{"b", 9, values(interval("a", 0, 5))}}},
		{"a 4-9 follows one that ends at 5", []sequence{
			{"a", 9, values(interval("a", 4, 9))}, {"b", 1, nil}, {"a", 5, values(interval("a", 0, 5))},
		}},
	} {
		if err := writeBigWig(new(memFile), c.seqs); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got %v, expected %s", err, c.expected)
		}
	}
}

func TestFailedWrites(t *testing.T) {
	seqs := randomSequences(1, 20_000, 5000)
	var complete memFile
	if err := writeBigWig(&complete, seqs); err != nil {
		t.Fatal(err)
	}
	for _, limit := range []int{1, len(complete.data) / 2, len(complete.data) - 1} {
		if err := writeBigWig(&memFile{limit: limit}, seqs); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("a limit of %d bytes: %v", limit, err)
		}
	}
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	if err := writeBigWig(new(memFile), seqs); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("without a temporary directory: %v", err)
	}
}

func BenchmarkBigWig(b *testing.B) {
	for name, seqs := range map[string][]sequence{
		"chromosome":         randomSequences(1, 1e6, 40),
		"scaffolds":          randomSequences(1e5, 10, 40),
		"numbered scaffolds": numberedScaffolds(1e6),
	} {
		b.Run(name, func(b *testing.B) {
			var f memFile
			for b.Loop() {
				f.offset = 0
				if err := writeBigWig(&f, seqs); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// numberedScaffolds returns sequences with one value each, named as assemblers name them.
func numberedScaffolds(count int) []sequence {
	scaffolds := make([]sequence, count)
	for i := range scaffolds {
		name := fmt.Sprint("scaffold_", i+1)
		scaffolds[i] = sequence{name, 300, []bed.Value{{Interval: interval(name, 0, 300)}}}
	}
	return scaffolds
}
