package genbank

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Record holds the header fields of a record.
type Record struct {
	// Name is the record's VERSION or, if that is missing, its ACCESSION or its LOCUS name.
	//
	// A record that is a REGION of a longer sequence is named as in NCBI's FASTA of that region:
	// NC_000017.11:1001-3000, or NC_000017.11:c3000-1001 for the reverse complement.
	// Its features count from the start of the record, unless [Reader.MapRegions] is set.
	Name       string
	Length     int64 // in bases, from the LOCUS line
	IsCircular bool
	Line       int // the number of the LOCUS line, from 1
}

// readHeader reads from the LOCUS line to the start of the next section.
func (r *Reader) readHeader() error {
	if err := r.readLine(); err != nil {
		return err
	}
	if err := r.parseLocus(); err != nil {
		return err
	}
	var version, accession, region string
	for r.section = headerSection; r.section == headerSection; {
		if err := r.readLine(); err != nil {
			return err
		}
		if err := r.updateSection(); err != nil {
			return err
		}
		switch {
		case hasKeyword(r.line, "VERSION"):
			version = parseIdentifier(string(r.line))
		case hasKeyword(r.line, "ACCESSION"):
			accession = parseIdentifier(string(r.line))
			_, region, _ = strings.Cut(string(r.line), " REGION:")
		}
	}
	r.record.Name = cmp.Or(version, accession, r.record.Name)
	if region == "" {
		return nil
	}
	location, err := parseLocation(strings.TrimSpace(region), Record{Length: maxPosition})
	if err != nil {
		return fmt.Errorf("line %d: the REGION of record %s: %w", r.record.Line, r.record.Name, err)
	}
	if r.MapRegions && len(location.Parts) == 1 {
		r.region = &location.Parts[0]
	} else {
		r.record.Name += formatRegion(location)
	}
	return nil
}

// parseLocus starts a record from the current line. Programs disagree on the columns of that line,
// so it is split into words.
func (r *Reader) parseLocus() error {
	if !hasKeyword(r.line, "LOCUS") {
		return r.errorf("found %.30q where the LOCUS line of a GenBank record should be", r.line)
	}
	words := strings.Fields(string(r.line))
	unit := slices.Index(words, "bp")
	if unit < 0 && slices.Contains(words, "aa") {
		return r.errorf("the record is a protein; only DNA and RNA can be read")
	}
	if unit < 0 && slices.Contains(words, "rc") {
		return r.errorf("this is the master record of a sequencing project; download the project's contigs")
	}
	length, err := strconv.ParseUint(words[max(unit-1, 0)], 10, 62)
	if err != nil {
		return r.errorf("expected a name, a length and 'bp', separated by spaces, in the LOCUS line %.80q", r.line)
	}
	r.record = Record{
		Name:       strings.Join(words[1:unit-1], "_"),
		Length:     int64(length),
		IsCircular: slices.Contains(words[unit:], "circular"),
		Line:       r.lines.Number(),
	}
	return nil
}

// parseIdentifier returns the word after the keyword of line, or "" if it is missing or is a
// placeholder, as sequence editors and annotation programs write.
func parseIdentifier(line string) string {
	words := strings.Fields(line)
	if len(words) < 2 || slices.Contains([]string{".", "unknown", "<unknown"}, strings.ToLower(words[1])) {
		return ""
	}
	return words[1]
}

// formatRegion converts the location after "REGION:" to the suffix of a record's name.
func formatRegion(location Location) string {
	ranges := make([]string, len(location.Parts))
	for i, part := range location.Parts {
		if part.IsReverse {
			ranges[i] = fmt.Sprintf("c%d-%d", part.End, part.Start+1)
		} else {
			ranges[i] = fmt.Sprintf("%d-%d", part.Start+1, part.End)
		}
	}
	return ":" + strings.Join(ranges, ",")
}
