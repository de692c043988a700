// Package annotate finds CpG islands in genomes, with a hidden Markov model, whose other
// labels it can report too, or with one of the classic rules.
//
// [Islands] returns the islands of a genome in one call. An [Annotator] streams them, with gaps,
// shores and posterior probabilities, to an [Output] or any other sink. Package pipeline runs a
// whole job as the command does, with files, genes, methylation and reports.
//
// A long record is decoded in chunks that are joined exactly. Under a given model or rule the
// results therefore depend only on the bases, the names and the options. Under the built-in
// models, memory does not depend on the length of a record.
package annotate
