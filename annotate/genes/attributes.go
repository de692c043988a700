package genes

import (
	"bytes"
	"net/url"
)

// attributes holds the values of column 9 of GTF or GFF3 that identify a gene. Any may be empty.
type attributes struct {
	id, parents, derivesFrom, name []byte // the reserved attributes of GFF3
	geneID, transcriptID, geneName []byte
	exonNumber                     []byte
	bareWord                       []byte // the whole column if it is one word, as AUGUSTUS writes it
	isGFF3                         bool   // true if the syntax is key=value, with percent-encoding
}

// parse reads `key=value;` as in GFF3 and `key "value";` as in GTF.
func (a *attributes) parse(text []byte) {
	for isFirst := true; len(text) > 0; isFirst = false {
		keyLength := 0
		for keyLength < len(text) && !isKeyDelimiter[text[keyLength]] {
			keyLength++
		}
		key, rest := text[:keyLength], skipBlanks(text[keyLength:])
		if isFirst && len(rest) == 0 && string(key) != "." {
			a.bareWord = key
		}
		if len(rest) > 0 && rest[0] == '=' {
			a.isGFF3, rest = a.isGFF3 || isFirst, skipBlanks(rest[1:])
		}
		var value []byte
		value, text = cutValue(rest)
		switch string(key) {
		case "ID":
			a.id = value
		case "Parent":
			a.parents = value
		case "Derives_from":
			a.derivesFrom = value
		case "Name":
			a.name = value
		case "gene_id", "geneID":
			a.geneID = value
		case "transcript_id":
			a.transcriptID = value
		case "exon_number":
			a.exonNumber = value
		case "gene_name":
			a.geneName = value
		case "gene", "gene_symbol", "ref_gene_name": // from NCBI, FlyBase and StringTie
			a.geneName = firstNonEmpty(a.geneName, value)
		}
	}
}

var isKeyDelimiter = [256]bool{'=': true, ' ': true, ';': true}

// cutValue returns the value at the start of text, and the attributes that follow it.
func cutValue(text []byte) (value, rest []byte) {
	if len(text) > 0 && text[0] == '"' {
		if length := bytes.IndexByte(text[1:], '"'); length >= 0 {
			_, rest = cutAtByte(text[length+2:], ';')
			return text[1 : length+1], skipBlanks(rest)
		}
	}
	value, rest = cutAtByte(text, ';')
	return bytes.TrimRight(value, " "), skipBlanks(rest)
}

// cutAtByte is [bytes.Cut] for one byte, with a fast path for a separator at index 0.
func cutAtByte(text []byte, separator byte) (before, after []byte) {
	if len(text) > 0 && text[0] == separator {
		return nil, text[1:]
	}
	if index := bytes.IndexByte(text, separator); index >= 0 {
		return text[:index], text[index+1:]
	}
	return text, nil
}

// skipBlanks is [bytes.TrimLeft] for spaces and tabs, without the cost of building a set for each call.
func skipBlanks(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// decodeText returns the text that an attribute value stands for.
func (a *attributes) decodeText(value []byte) []byte {
	if a.isGFF3 {
		return decodePercent(value)
	}
	return value
}

// decodeID is decodeText without the prefix that gene IDs have in Ensembl's GFF3 but not in its GTF.
func (a *attributes) decodeID(value []byte) []byte {
	return bytes.TrimPrefix(a.decodeText(value), []byte("gene:"))
}

// decodePercent decodes %XX. It returns value unchanged if that is not valid percent-encoding.
func decodePercent(value []byte) []byte {
	if bytes.IndexByte(value, '%') >= 0 {
		if text, err := url.PathUnescape(string(value)); err == nil {
			return []byte(text)
		}
	}
	return value
}
