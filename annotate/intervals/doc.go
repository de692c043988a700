// Package intervals writes a table with a row for each of a set of intervals: its CpG statistics,
// its context, its nearest island, its gene, and the methylation of each sample. The intervals are
// those of a BED file, the islands, the context zones, the promoters, the genes, or fixed windows.
package intervals
