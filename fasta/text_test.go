package fasta_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/biogo/biogo/alphabet"
	"github.com/biogo/biogo/io/seqio"
	biofasta "github.com/biogo/biogo/io/seqio/fasta"
	"github.com/biogo/biogo/seq/linear"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/cpgscan/cpgscan/fasta"
	"github.com/cpgscan/cpgscan/internal/fixture"
)

const (
	bom        = "\xef\xbb\xbf"
	dnaLetters = "ACGTUNRYSWKMBDHVXacgtunryswkmbdhvx-.*"
)

var (
	one   = record{Name: "one", Letters: fixture.DNA(1, 200)}
	two   = record{Name: "two", Letters: fixture.DNA(2, 130)}
	first = fixture.FASTA(60, one) // five lines
	last  = fixture.FASTA(60, two)
	clean = first + last
)

func replaceInClean(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func encodeUTF16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	t.Helper()
	text, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEquivalentEncodings(t *testing.T) {
	twoBit := fixture.TwoBit(binary.LittleEndian, 0, one, two)
	for name, file := range map[string]string{
		"clean":            clean,
		"CRLF":             replaceInClean("\n", "\r\n"),
		"CR":               replaceInClean("\n", "\r"),
		"CR CR LF":         replaceInClean("\n", "\r\r\n"),
		"mixed line ends":  strings.ReplaceAll(first, "\n", "\r") + last,
		"no final newline": strings.TrimSuffix(clean, "\n"),
		"unwrapped":        fixture.FASTA(1000, one, two),
		"width 1":          fixture.FASTA(1, one, two),
		"blank lines":      "\n \r\n" + replaceInClean("\n", "\n\n"),
		"trailing blanks":  replaceInClean("\n", " \t\n"),
		"indented":         " " + replaceInClean("\n", "\n\t "),
		"blanks within":    replaceInClean("A", "A ", "c", "\vc\f"),
		"RNA":              replaceInClean("two", "two", "T", "U", "t", "u"),
		"IUPAC":            replaceInClean("one", "one", "N", "R", "n", "-"),
		"byte-order marks": bom + first + bom + bom + last,
		"no-break spaces": replaceInClean(">", "\u00a0>\u202f", "one", "one\u00a0à", "two", "two\xa0b", "\n",
			"\n\u00a0\n", "A", "A\u200b\xa0"),
		"barcode in header":  replaceInClean("one", "one "+strings.Repeat("ACGT", 14), "two", "two "+two.Letters[:60]),
		"comments":           ";made by > hand\r" + replaceInClean("two\n", "two\n; ACGT\n") + ";end",
		"blanks before name": replaceInClean(">", "> \t"),
		"descriptions":       replaceInClean("one", "one\t5'->3' Müller", "two", "two caf\xe9\x01more"),
		"long description":   replaceInClean("one", "one "+strings.Repeat("x", 4096-len(">one "))),
		"UTF-16LE":           encodeUTF16(t, unicode.LittleEndian, unicode.UseBOM, replaceInClean("\n", "\r\n")),
		"UTF-16BE in gzip":   fixture.Gzip(t, encodeUTF16(t, unicode.BigEndian, unicode.UseBOM, clean)),
		"gzip twice":         fixture.Gzip(t, fixture.Gzip(t, clean)),
		"GenBank":            fixture.GenBank(one, two),
		"GenBank, CRLF":      bom + "\r\n" + strings.ReplaceAll(fixture.GenBank(one, two), "\n", " \r\n"),
		"GenBank in gzip":    fixture.Gzip(t, fixture.GenBank(one, two)),
		"2bit":               twoBit,
		"2bit in gzip":       fixture.Gzip(t, twoBit),
	} {
		t.Run(name, func(t *testing.T) {
			readWithAllBufferSizes(file, func(actual []record, err error) {
				expectRecords(t, actual, err, encodeRecords(false, one, two))
			})
		})
	}
}

func TestEmptyRecords(t *testing.T) {
	expected := encodeRecords(false, record{Name: "a"}, record{Name: "b", Letters: "NC"}, record{Name: "c"},
		record{Name: "d"})
	readWithAllBufferSizes(">a\n>b\nNC\n>c\n\n>d", func(actual []record, err error) {
		expectRecords(t, actual, err, expected)
	})
}

func TestPlaceholders(t *testing.T) {
	expected := encodeRecords(false, record{Name: "a"}, one, record{Name: "b"})
	readWithAllBufferSizes(">a\r\nSequence unavailable\r\n"+first+">b\n\nNo UTR is annotated for this transcript",
		func(actual []record, err error) { expectRecords(t, actual, err, expected) })
}

func TestNoHeader(t *testing.T) {
	file := bom + "\n" + strings.TrimPrefix(first, ">one\n")
	actual, err := readAll(fasta.NewReader(strings.NewReader("ACGT ACGT\n"), fasta.Options{}), 100)
	expectRecords(t, actual, err, encodeRecords(false, record{Name: "stdin", Letters: "ACGTACGT"}))
	readWithAllBufferSizes(file, func(actual []record, err error) {
		expectRecords(t, actual, err, encodeRecords(false, record{Name: "stdin", Letters: one.Letters}))
	})
	for base, name := range map[string]string{
		"a": "a", "my gene.txt": "my_gene", "NC_1.11.fa.gz": "NC_1.11", "NC_1.11": "NC_1.11", "b.GZ": "b",
		".seq": ".seq",
	} {
		actual, err := readAll(openReader(t, fasta.Options{}, writeFile(t, base, file)), 100)
		expectRecords(t, actual, err, encodeRecords(false, record{Name: name, Letters: one.Letters}))
	}
}

func TestRejectedInputs(t *testing.T) {
	tar := "genome.fa" + strings.Repeat("\x00", 248) + "ustar\x0000" + strings.Repeat("\x00", 247) + clean
	joined := strings.TrimSuffix(first, "\n")
	for name, c := range map[string]struct{ file, pattern string }{
		"empty":              {"", "no sequence.*empty"},
		"blank":              {bom + "\n \n;\n", "no sequence.*empty"},
		"empty gzip":         {fixture.Gzip(t, ""), "no sequence.*empty"},
		"only headers":       {">a ACGT\n>b ACGT\n", "no sequence.*only headers"},
		"joined header":      {joined + last, "^line 5: header.*newline"},
		"joined after blank": {joined + " " + last, "^line 5: header.*newline"},
		"joined after mark":  {joined + bom + last, "^line 5: header.*newline"},
		"lines of CRLF":      {"\r\n" + replaceInClean("\n", "\r\n", ">two", "A>two"), "^line 7: header"},
		"lines of CR":        {"\r" + replaceInClean("\n", "\r", ">two", "A>two"), "^line 7: header"},
		"repeated name":      {clean + ">one again\nA\n", `^line 10: duplicate name "one"`},
		"no name":            {first + "> \t\nACGT\n", "^line 6: .*no name"},
		"control in name":    {">a\x1b[0m\nACGT\n", `^line 1: .*"a\\x1b\[0m".*control`},
		"protein":            {">p53\nMEEPQSDPSV\n", "^line 2: 'E'.*protein"},
		"numbered lines":     {">a\n        1 acgt\n", "^line 2: digit"},
		"comment after base": {">a\nACGT;x\n", `^line 2: ";" is not a base`},
		"dash":               {">a\nAC\u2013GT\n", `^line 2: "\\u2013" is not a base`},
		"bases in header":    {first + ">a " + two.Letters + "\n" + last, "^line 6: .*on the header line"},
		"bases in last name": {first + ">a1" + two.Letters, "^line 6: .*on the header line"},
		"blocks in header": {
			">a\t" + strings.Repeat("ACGTRACGTA ", 9) + "\r\n\r\n" + last, "^line 1: .*on the header line",
		},
		"first line in name": {replaceInClean("two\n", "two "), "^line 6: .*on the header line"},
		"shared name": {
			">x range=c:1-2\nAC\n>x range=c:5-6\nAC\n", "^line 3: duplicate.*headers hold positions",
		},
		"half a mark":     {">a\nAC\n\xef\xbb", `^line 3: .*not a base`},
		"NUL in bases":    {first + "AC\x00\x00GT\n", "^line 6: NUL"},
		"NUL in header":   {first + ">b \x00\x00ACGT\nAC\n", "^line 6: NUL"},
		"NUL in comment":  {first + ";\x00\x00ACGT\nAC\n", "^line 6: NUL"},
		"only NUL":        {"\x00\x00\x00", "^line 1: NUL"},
		"UTF-16, no mark": {encodeUTF16(t, unicode.LittleEndian, unicode.IgnoreBOM, clean), "UTF-16"},
		"UTF-16 appended": {
			first + encodeUTF16(t, unicode.LittleEndian, unicode.UseBOM, last), "^line 6: .*UTF-16",
		},
		"gzip appended":    {first + fixture.Gzip(t, last), "^line 6: gzip"},
		"header lost":      {one.Letters + "\n" + last, "^line 1: bases before the first header"},
		"title in letters": {"Human DNA\n" + one.Letters, "^line 1: not FASTA.*header"},
		"title":            {"\nMy assembly\n" + clean, `^line 2: not FASTA.*"My assembly".*header`},
		"FASTQ":            {"@read\nACGT\n+\nIIII\n", "FASTQ"},
		"FASTQ appended":   {first + "@read\nACGT\n+\nIIII\n", "^line 6: .*FASTQ"},
		"GenBank appended": {first + fixture.GenBank(two), "^line 6: GenBank data after FASTA"},
		"EMBL":             {"ID   X; SV 1\n", "EMBL; download"},
		"GenBank, no bases": {
			"LOCUS       X  4 bp\nCONTIG      join(Y.1:1..4)\n//\n", "^line 1: record X has no sequence.*full",
		},
		"GenBank, length 0": {"LOCUS       X  0 bp\nORIGIN\n//\n", "no sequence"},
		"GenBank, bad letter": {
			"LOCUS       X  4 bp\nORIGIN\n 1 ac?t\n//\n", `^line 1: record X, position 3: "\?" is not`,
		},
		"GenBank, truncated": {strings.TrimSuffix(fixture.GenBank(one), "//\n"), "^line 8: .*truncated"},
		"GenBank, same name": {fixture.GenBank(one, one), "^line 10: duplicate"},
		"web page":           {"<html>404</html>\n", "not FASTA.*web page"},
		"tar":                {fixture.Gzip(t, tar), "tar archive"},
		"zip":                {"PK\x03\x04\x14\x00", "zip archive"},
		"empty 2bit":         {fixture.TwoBit(binary.BigEndian, 0), "no sequence"},
		"2bit, same name":    {fixture.TwoBit(binary.BigEndian, 0, one, one), "^record 2: duplicate"},
		"2bit, blank": {
			fixture.TwoBit(binary.BigEndian, 0, record{Name: "a\tb", Letters: "A"}), "^record 1: .*blank",
		},
	} {
		t.Run(name, func(t *testing.T) {
			readWithAllBufferSizes(c.file, func(_ []record, err error) { expectError(t, err, c.pattern) })
			path := writeFile(t, "genome", c.file)
			_, err := readAll(openReader(t, fasta.Options{}, path), 0)
			if err == nil || !strings.HasPrefix(err.Error(), path+": ") {
				t.Fatalf("skipping every record: error %v, expected one that names the file", err)
			}
			expectError(t, errors.New(strings.TrimPrefix(err.Error(), path+": ")), c.pattern)
		})
	}
}

func TestEveryByteAmongBases(t *testing.T) {
	for b := range 256 {
		char := string([]byte{byte(b)})
		letters := one.Letters[:70] + char + one.Letters[70:]
		actual, err := readAll(fasta.NewReader(strings.NewReader(">one\n"+letters), fasta.Options{}), 512)
		switch {
		case strings.Contains(dnaLetters, char):
			expectRecords(t, actual, err, encodeRecords(false, record{Name: "one", Letters: letters}))
		case strings.TrimSpace(char) == "", char == "\xa0": // Latin-1's no-break space
			expectRecords(t, actual, err, encodeRecords(false, one))
		case 'a' <= b|0x20 && b|0x20 <= 'z':
			expectError(t, err, "^line 2: .*protein")
		default:
			expectError(t, err, "^line 2: ")
		}
	}
}

func TestHeaderLimit(t *testing.T) {
	name := strings.Repeat("n", 1<<20-1)
	actual, err := readAll(fasta.NewReader(strings.NewReader(">"+name+"\nA"), fasta.Options{}), 8)
	expectRecords(t, actual, err, encodeRecords(false, record{Name: name, Letters: "A"}))
	_, err = readAll(fasta.NewReader(strings.NewReader(">n"+name+"\nA"), fasta.Options{}), 8)
	expectError(t, err, "^line 1: .*limit of 1 MiB")
}

func TestReadErrorIsNeverEOF(t *testing.T) {
	failure := errors.New("input/output error")
	text := bom + ";c\n>a b\nAC GT\r\n>c\nACGT"
	for _, file := range []string{
		text, fixture.Gzip(t, text), fixture.Bgzip(t, text, 10), fixture.Zstd(t, text), fixture.Xz(t, text),
		fixture.TwoBit(binary.LittleEndian, 0, two), fixture.GenBank(two),
	} {
		for cut := range len(file) + 1 {
			in := io.MultiReader(strings.NewReader(file[:cut]), iotest.ErrReader(failure))
			if _, err := readAll(fasta.NewReader(in, fasta.Options{}), 8); !errors.Is(err, failure) {
				t.Fatalf("%.4q failing after %d bytes: error %v", file, cut, err)
			}
			in = io.MultiReader(strings.NewReader(file[:cut]),
				iotest.ErrReader(fmt.Errorf("connection lost: %w", io.EOF)))
			if _, err := readAll(fasta.NewReader(in, fasta.Options{}), 8); err == nil || errors.Is(err, io.EOF) {
				t.Fatalf("%.4q with a wrapped EOF after %d bytes: error %v", file, cut, err)
			}
		}
	}
}

func TestEqualsBiogoReader(t *testing.T) {
	letters := rapid.StringOfN(rapid.RuneFrom([]rune("ACGTacgtACGTacgt"+dnaLetters)), 0, 150, -1)
	blanks := rapid.SampledFrom([]string{"", "", "", " ", "\t "})
	lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"})
	name := rapid.StringMatching(`[!-~é]{1,12}`)
	rapid.Check(t, func(t *rapid.T) {
		var file string
		for _, name := range rapid.SliceOfNDistinct(name, 1, 4, rapid.ID).Draw(t, "names") {
			file += ">" + name + rapid.StringMatching(`([ \t][ -~]{0,20})?`).Draw(t, "description") +
				lineEnd.Draw(t, "end")
			for range rapid.IntRange(0, 5).Draw(t, "lines") {
				file += letters.Draw(t, "letters") + blanks.Draw(t, "blanks") + letters.Draw(t, "letters") +
					lineEnd.Draw(t, "end")
			}
		}
		file += "A\n"
		mask := rapid.Bool().Draw(t, "mask")

		var expected []record
		reference := seqio.NewScanner(biofasta.NewReader(strings.NewReader(file),
			linear.NewSeq("", nil, alphabet.DNAredundant)))
		for reference.Next() {
			s := reference.Seq().(*linear.Seq)
			indices := make([]byte, s.Len())
			err := fasta.Encode(indices, s.Seq, mask)
			if err != nil || string(indices) != fixture.Indices(s.Seq.String(), mask) {
				t.Fatalf("Encode(%q) gives %v, error %v", s.Seq, indices, err)
			}
			expected = append(expected, record{Name: s.ID, Letters: string(indices)})
		}
		in := fixture.NewChunkedReader(file, rapid.IntRange(1, 2000).Draw(t, "in"))
		actual, err := readAll(fasta.NewReader(in, fasta.Options{Mask: mask}), rapid.IntRange(1, 2000).Draw(t, "out"))
		if err != nil || reference.Error() != nil || !slices.Equal(actual, expected) {
			t.Fatalf("read %q, error %v; biogo read %q, error %v", actual, err, expected, reference.Error())
		}
	})
}

func TestEncodeRejectsInvalidInput(t *testing.T) {
	dst := make([]byte, 300)
	expectError(t, fasta.Encode(dst, []alphabet.Letter(one.Letters+"Q"), false), "^position 201: 'Q'.*protein")
	expectError(t, fasta.Encode(dst, []alphabet.Letter("AC\n"+one.Letters), false), "^position 3: ")
	expectError(t, fasta.Encode(dst[:1], []alphabet.Letter("AC"), false), "short buffer")
}

// FuzzReader checks that no input panics, and that the result does not depend
// on the sizes of buffers or on whether records are read or skipped.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		clean, bom + ";c\r> a b\r\nAC GT\n\n>b", ">a\nAC>b\n", "@r\nA\n+\nI\n",
		fixture.Gzip(f, clean), fixture.Bgzip(f, clean, 200), fixture.Zstd(f, clean), fixture.Xz(f, clean),
		fixture.GenBank(one, two),
	} {
		f.Add(seed, uint8(3), uint8(40))
	}
	f.Fuzz(func(t *testing.T, file string, in, out uint8) {
		expected, expectedErr := readAll(fasta.NewReader(fixture.NewChunkedReader(file, 1<<20), fasta.Options{}), 4096)
		actual, err := readAll(fasta.NewReader(fixture.NewChunkedReader(file, int(in)+1), fasta.Options{}), int(out)+1)
		skipped, skipErr := readAll(fasta.NewReader(fixture.NewChunkedReader(file, 1<<20), fasta.Options{}), 0)
		if (err == nil) != (expectedErr == nil) || (skipErr == nil) != (expectedErr == nil) {
			t.Fatalf("errors differ: %v; %v; %v", expectedErr, err, skipErr)
		}
		if err == nil && (!slices.Equal(actual, expected) || len(skipped) != len(expected)) {
			t.Fatalf("records differ: %q; %q; %q", expected, actual, skipped)
		}
		for _, r := range actual {
			if r.Name == "" || slices.ContainsFunc([]byte(r.Letters),
				func(b byte) bool { return b > fasta.T && b != fasta.Unknown }) {
				t.Fatalf("impossible record %q", r)
			}
		}
	})
}
