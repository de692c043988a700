package main

import (
	"archive/zip"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func (s sandbox) need(programs ...string) {
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil || runtime.GOOS == "windows" {
			s.Skip(name, "is not installed")
		}
	}
}

// simulate returns letters with islands, and a gap.
func (s sandbox) simulate(length int) string {
	_, lines, _ := strings.Cut(s.output(s.command("cpgscan", "simulate", "-m", "durbin",
		fmt.Sprint("--length=", length))), "\n")
	letters := strings.ReplaceAll(lines, "\n", "")
	return letters[:length/2] + strings.Repeat("N", 20) + letters[length/2+20:]
}

func reverseComplement(letters string) string {
	other := []byte(strings.NewReplacer("A", "T", "C", "G", "G", "C", "T", "A").Replace(letters))
	slices.Reverse(other)
	return string(other)
}

// simulateSubsequence returns the letters of chr1:1001-150000 and every row that they must give.
func (s sandbox) simulateSubsequence() (letters, rows string) {
	chr := s.simulate(200_000)
	letters = chr[1000:150_000]
	s.write("genome.fa", ">chr1\n"+chr+"\n")
	s.write("padded.fa", ">chr1\n"+strings.Repeat("N", 1000)+letters+"\n")
	if rows = s.output(s.scan("padded.fa", "--all-labels", "-f", "tsv")); !strings.Contains(rows, "CpG:") {
		s.Fatalf("no island in\n%s", rows)
	}
	return letters, rows
}

func (s sandbox) expectOffsetRows(file, rows string) {
	s.Helper()
	s.write("subsequence.fa", file)
	if actual := s.output(s.scan("subsequence.fa", "--offset-from-name", "--all-labels", "-f", "tsv")); actual != rows {
		s.Errorf("%.70q gives\n%.300s\nexpected\n%.300s", file, actual, rows)
	}
}

func TestSubsequenceHeaderFormats(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	letters, rows := s.simulateSubsequence()
	for bases, headers := range map[string][]string{
		letters: {
			"chr1:1001-150000", "chr1:1,001-150,000", "chr1:1.001k-0.15M", "chr1:1001", "{chr1}:1001-150000",
			"chr1:1001-1G",
			"chr1:1000-150000", "chr1:1000-150000(+)", "gene:1::chr1:1000-150000(.)", "::chr1:1000-150000()",
			"hg38_dna range=chr1:1001-150000 5'pad=0 3'pad=0 strand=+ repeatMasking=none",
			"chr1 dna:chromosome chromosome:GRCh38:chr1:1001:150000:1 REF",
		},
		reverseComplement(letters): {
			"chr1:1001-150000/rc", "chr1:1001/rc", "chr1:1001-150000(-)", "chr1:1000-150000(-)",
			"gene::chr1:1000-150000(-)",
			"chr1:c150000-1001 Homo sapiens chromosome 1",
			"hg38_dna range=chr1:1001-150000 5'pad=0 3'pad=0 strand=-",
			"chr1 dna:chromosome chromosome:GRCh38:chr1:1001:150000:-1", "chromosome:GRCh38:chr1:1001:150000:-1",
		},
	} {
		for _, header := range headers {
			s.expectOffsetRows(">"+header+"\n"+bases+"\n", rows)
			s.run(s.scan("subsequence.fa"), 0, "the headers hold positions")
		}
	}
}

func TestSubsequencesFromSamtoolsAndBedtools(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.need("samtools", "bedtools")
	_, rows := s.simulateSubsequence()
	s.write("plus.bed", "chr1\t1000\t150000\tgene\t0\t+\n")
	s.write("minus.bed", "chr1\t1000\t150000\tgene\t0\t-\n")
	const faidx, getfasta = "samtools faidx genome.fa ", "bedtools getfasta -fi genome.fa -bed "
	for _, command := range []string{
		faidx + "chr1:1001-150k", faidx + "-i {chr1}:1,001-15e4", faidx + "-i --mark-strand sign chr1:1001-150000",
		getfasta + "minus.bed", getfasta + "plus.bed -s", getfasta + "minus.bed -s", getfasta + "minus.bed -s -name",
	} {
		words := strings.Fields(command)
		s.expectOffsetRows(s.output(s.command(words[0], words[1:]...)), rows)
	}
}

// A subsequence of this length passes through a temporary file.
func TestLongReverseSubsequence(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	letters := s.simulate(100_001)
	const gap = 9 << 20
	s.write("whole.fa", ">chr1\n"+letters+strings.Repeat("N", gap)+letters)
	s.expectOffsetRows(">chr1/rc\n"+reverseComplement(letters)+strings.Repeat("N", gap)+reverseComplement(letters),
		s.output(s.scan("whole.fa", "--all-labels", "-f", "tsv")))
	if files := s.readFiles(); len(files) != 2 {
		t.Errorf("%d files are left", len(files))
	}
}

func TestSubsequencesAmongOtherRecords(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	writeRecords := func(headers ...string) string {
		s.write("in.fa", ">"+strings.Join(headers, "\n"+strings.Repeat("CG", 50)+"\n>")+"\n"+strings.Repeat("CG", 50))
		return "in.fa"
	}
	const flag = "--offset-from-name"
	duplicates := writeRecords("dna range=c:201-300 strand=-", "dna range=c:1-100 strand=+")
	s.run(s.scan(duplicates), 1, flag)
	rows := s.output(s.scan(duplicates, flag))
	if !strings.HasPrefix(rows, "c\t200\t300\t") || !strings.Contains(rows, "\nc\t0\t100\t") {
		t.Errorf("rows:\n%s", rows)
	}
	s.run(s.scan(writeRecords("c:1-100", "gene"), flag), 1, "that of gene does not")
	s.run(s.scan(writeRecords("gene", "c:1-100"), flag), 1, "that of gene does not")
	s.run(s.scan(writeRecords("c:1-100", "c:c199-100"), flag), 1, "c:1-100 and c:100-199 overlap")
	s.run(s.scan(writeRecords("c:1-500"), flag), 1,
		"either it was spliced, as by 'bedtools getfasta -split', or the range runs past")
	s.run(s.scan(writeRecords("a", "b"), flag), 0, "no header holds a position")

	for headers, warningCount := range map[[2]string]int{
		{"c:1-100", "c:101-200"}: 1,
		{"chr1", "HLA-A*02:10"}:  0,
		{"1 dna:chromosome chromosome:GRCh38:1:1:100:1 REF", "Y dna:chromosome chromosome:GRCh38:Y:21:90:1 REF"}: 0,
	} {
		stderr, err := s.scan(writeRecords(headers[:]...)).CombinedOutput()
		if err != nil || strings.Count(string(stderr), flag) != warningCount {
			t.Errorf("%q: %v, expected %d warnings in\n%s", headers, err, warningCount, stderr)
		}
	}
}

func TestSuggestedCommandRuns(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.need("sh", "unzip")
	var archive strings.Builder
	zipper := zip.NewWriter(&archive)
	for name, content := range map[string]string{
		"README.md": strings.Repeat("Read me.\n", 99), "data/rna.fna": ">t\nA\n",
		"data/it's [1] $HOME.fna": ">X.1\n" + strings.Repeat("CG", 60),
	} {
		w, err := zipper.Create(name)
		s.must(err)
		_, err = io.WriteString(w, content)
		s.must(err)
	}
	s.must(zipper.Close())
	for _, name := range []string{"my data.zip", "a'b.zip"} {
		s.write(name, archive.String())
		stderr, err := s.scan(name).CombinedOutput()
		if getExitCode(err) != 1 {
			t.Fatalf("%s: %v", name, err)
		}
		advice := string(stderr[strings.LastIndex(string(stderr), ": ")+2:])
		rows := s.output(s.command("sh", "-c", strings.TrimSpace(advice)+" -m durbin"))
		if !strings.HasPrefix(rows, "X.1\t0\t120\t") {
			t.Errorf("%s gives %q", advice, rows)
		}
	}
}

func TestRegionsFile(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.writeGenome()
	s.write("a.bed", "track name=a\nchr2:1-9\t0\t150000\nchr1\t200000\t300001\n")
	s.write("empty.bed", "#chrom\n")
	s.write("other.bed", "1\t0\t9\n")
	expected := filterOverlapping(s.output(s.scan("genome.fa")),
		[]interval{{"chr2:1-9", 0, 150_000}, {"chr1", 200_000, 300_001}, {"HLA-A*01:01", 0, 100_000}})
	actual := s.output(s.scan("genome.fa", "-R", "a.bed", "-r", "HLA-A*01:01:1-0.1M"))
	if actual != expected || expected == "" {
		t.Errorf("rows\n%sexpected\n%s", actual, expected)
	}
	s.run(s.scan("genome.fa", "-R", "empty.bed"), 1, "empty.bed: no regions")
	s.run(s.scan("genome.fa", "-R", "other.bed"), 1, "no sequence of that name")
	s.run(s.scan("genome.fa", "-R", "a.bed", "-o", "a.bed"), 1, "also an input")
}
