// Package bed reads and writes regions and tracks as text: it writes BED,
// TSV, GFF3, bedGraph and UCSC's cpgIslandExt, plain or as bgzip, reads BED, and
// divides sequences into islands, shores, shelves and open sea. Package
// [github.com/cpgscan/cpgscan/bed/bbi] writes the same rows as bigBed and bigWig.
// TSV, GFF3 and bigBed share one table of columns, which a [Column] extends.
//
// Coordinates are 0-based and half-open everywhere but in the text of GFF3.
package bed
