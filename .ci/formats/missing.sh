#!/bin/bash
# Checks that tables with missing values pass through bedtools unchanged. It needs the genome.fa and
# the islands.bed of the current directory, with islands on chr1 and on other sequences.
# shellcheck disable=SC2016 # the quoted text is awk
set -euo pipefail
# shellcheck source=.ci/formats/common.sh
source "$(dirname "$0")/common.sh"

# Only chr1 has genes and methylation calls, so the rows of all other sequences have missing values.
awk_tsv '$1 == "chr1" { print $1, ".", "gene", $2 + 1, $3, ".", "+", ".", "gene_id \"g" NR "\";" }' \
	islands.bed >genes.gtf
seqkit locate --bed --ignore-case --only-positive-strand --pattern CG genome.fa |
	awk_tsv '$1 == "chr1" { print $1, $2 + 1, $2 + 1, 75, 3, 1 }' >sample.cov
flags=(-q -m mammal genome.fa --genes genes.gtf --methylation sample.cov)
cpgscan "${flags[@]}" -o missing.tsv -o missing.gff3
cut -f1-4 islands.bed >intervals.bed
cpgscan annotate "${flags[@]}" --intervals intervals.bed -o missing-intervals.tsv
validate_gff3 missing.gff3
# The methylation level is the last column of the interval table, and precedes repeatFraction in the island table.
for level in NA 75.00; do
	grep -qP "\t$level\t[0-9.]+\$" missing.tsv
	grep -qP "\t$level\$" missing-intervals.tsv
done

for table in missing.tsv missing-intervals.tsv; do
	sort_bed <(tail -n +2 "$table") >expected.tsv
	awk_tsv '/\t\t|\t$/' expected.tsv | assert_equal "the list of empty cells in $table" /dev/null
	bedtools sort -i "$table" | assert_equal "bedtools sort of $table" expected.tsv
	# Each row overlaps, and is closest to, only itself.
	bedtools intersect -wa -wb -a "$table" -b "$table" | sort_bed |
		assert_equal "bedtools intersect of $table" <(paste expected.tsv expected.tsv)
	bedtools closest -a expected.tsv -b expected.tsv |
		assert_equal "bedtools closest of $table" <(paste expected.tsv expected.tsv)
done
