// Package bbi writes bigBed and bigWig, the indexed binary tracks of genome
// browsers (Kent et al. 2010, Bioinformatics 26:2204), with no list of sequence
// lengths beforehand and from sequences in any order.
//
// Files are laid out as UCSC's writer does it, since readers rely on more than the
// paper says: the header, the B+ tree of sequence names, the compressed blocks of rows,
// their R-tree, and each zoom level with its R-tree. A sequence's ID is the rank
// of its name, and the rows are in that order.
//
// So nothing is written before Close. Until then all but a few mebibytes are held in
// unlinked files in [os.TempDir]. Close needs the names in memory, and 24 bytes more
// for each.
package bbi
