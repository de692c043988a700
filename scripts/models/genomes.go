package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cpgscan/cpgscan/bed"
	"github.com/cpgscan/cpgscan/fasta"
)

// A record is one sequence, as letters.
type record struct {
	name    string
	letters []byte
}

// A track is the rows of a BED file.
type track = []bed.Interval

// A set is the content of one directory of the genomes.
type set struct {
	records []record
	tracks  map[string]track // by file name, without ".bed"
}

// genomes holds the sets by name.
type genomes map[string]set

// These sets are whole chromosomes, split into records at their gaps. Their track "overlap", where present,
// lists the intervals that also occur in another set.
var (
	humanChromosomes = []string{"hg19-chr19", "hg19-chr21"}
	mouseChromosomes = []string{"mm9-chr14", "mm10-chr19"}
)

// telomereToTelomere is a human chromosome with complete satellite arrays. Its labels are incomplete, so it
// serves tests only, and nothing is fitted to it.
const telomereToTelomere = "t2t-chr22"

// readGenomes reads every subdirectory of dir that has a genome.fa.gz.
func readGenomes(dir string) (genomes, error) {
	paths, err := fs.Glob(os.DirFS(dir), "*/genome.fa.gz")
	if err != nil || len(paths) == 0 {
		return nil, errors.Join(err, fmt.Errorf("%s has no subdirectory with a genome.fa.gz", dir))
	}
	g := genomes{}
	for _, path := range paths {
		name := filepath.Dir(path)
		if g[name], err = readSet(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	required := slices.Concat(slices.Concat(kinds...), humanSets, mouseSets, humanChromosomes, mouseChromosomes)
	for _, name := range append(required, telomereToTelomere, "zebrafish") {
		if g[name].records == nil {
			return nil, fmt.Errorf("%s lacks %s/genome.fa.gz", dir, name)
		}
	}
	return g, nil
}

func readSet(dir string) (s set, err error) {
	if s.records, err = readRecords(filepath.Join(dir, "genome.fa.gz"), fasta.Options{}); err != nil {
		return s, err
	}
	s.tracks = map[string]track{}
	files, _ := fs.Glob(os.DirFS(dir), "*.bed") // The pattern is valid.
	for _, file := range files {
		if s.tracks[file[:len(file)-len(".bed")]], err = readTrack(filepath.Join(dir, file)); err != nil {
			return s, fmt.Errorf("%s: %w", filepath.Join(dir, file), err)
		}
	}
	return s, nil
}

func readRecords(path string, o fasta.Options) (records []record, err error) {
	genome, err := fasta.Open([]string{path}, o)
	if err != nil {
		return nil, err
	}
	defer genome.Close() //nolint:errcheck // Close returns nil.
	for {
		name, err := genome.Next()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		bases, readErr := io.ReadAll(genome)
		if err := errors.Join(err, readErr); err != nil {
			return nil, err
		}
		for i, x := range bases {
			bases[i] = "ACGTN"[min(x, 4)]
		}
		records = append(records, record{name, bases})
	}
}

func readTrack(path string) (rows track, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for r := bed.NewReader(bytes.NewReader(text)); ; {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row.Interval)
	}
}

// join returns the records and tracks of the named sets as one set.
func (g genomes) join(names ...string) set {
	all := set{tracks: map[string]track{}}
	for _, name := range names {
		all.records = append(all.records, g[name].records...)
		for file, rows := range g[name].tracks {
			all.tracks[file] = append(all.tracks[file], rows...)
		}
	}
	return all
}

// text returns records as FASTA.
func text(records []record) io.Reader {
	var parts []io.Reader
	for _, r := range records {
		parts = append(parts, bytes.NewBufferString("\n>"+r.name+"\n"), bytes.NewReader(r.letters))
	}
	return io.MultiReader(parts...)
}

// padded returns rows with padding added on each side.
func padded(rows track, padding int64) track {
	rows = slices.Clone(rows)
	for i, iv := range rows {
		rows[i].Start, rows[i].End = max(iv.Start-padding, 0), iv.End+padding
	}
	return rows
}

// bySequence groups rows by the name of their sequence.
func bySequence(rows track) map[string]track {
	groups := map[string]track{}
	for _, iv := range rows {
		groups[iv.Chrom] = append(groups[iv.Chrom], iv)
	}
	return groups
}
