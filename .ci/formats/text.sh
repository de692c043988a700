#!/bin/bash
# Checks the text outputs in the current directory against genome.fa and one another.
# shellcheck disable=SC2016 # the quoted text is awk
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=.ci/formats/common.sh
source "$here/common.sh"

# The sequence lengths and the runs of unknown bases are found without cpgscan. A gap has 100, or 200 or more.
perl -0x3e -ne '
	BEGIN { open UNKNOWN, ">", "unknown.bed" }
	chomp; ($name, $_) = /^(\S+).*\n((?s).*)/ or next; tr/\n//d;
	print "$name\t", length, "\n";
	print UNKNOWN "$name\t$-[0]\t$+[0]\n" while /[^ACGTacgt]+/g' genome.fa >sizes
awk_tsv '$3 - $2 >= 200 || $3 - $2 == 100' unknown.bed >gaps.bed
awk_tsv '$2 > 0' sizes | sort_bed >nonempty.sizes

# bgzip reads the compressed files, and tabix answers a query for each of the last thousand sequences.
tail -n 1000 sizes | cut -f1 >queries
for suffix in bed tsv gff3; do
	bgzip -dc "islands.$suffix.gz" | assert_equal "islands.$suffix.gz" "islands.$suffix"
	tabix -f -p "$([[ $suffix == gff3 ]] && echo gff || echo bed)" "islands.$suffix.gz"
	xargs -a queries tabix "islands.$suffix.gz" | assert_equal "tabix on $suffix" \
		<(awk_tsv 'NR == FNR { queried[$1]; next } $1 in queried' queries "islands.$suffix")
done

# TSV and GFF3 hold the same rows as BED.
tail -n +2 islands.tsv >rows.tsv
awk_tsv '{ print $1, $2, $3, $4, $5, "." }' rows.tsv | assert_equal TSV islands.bed
cut -f6 rows.tsv | sort | uniq -d | assert_equal "the list of duplicate IDs" /dev/null
validate_gff3 islands.gff3
awk_tsv '$3 == "CpG_island" {
	n = split($9, a, /[;=]/)
	print $1, $4 - 1, $5, a[4], $6, a[2], a[6], a[8], a[10], a[12], a[14], a[16], a[18], a[n]
}' islands.gff3 | assert_equal GFF3 rows.tsv
awk_tsv 'FILENAME == "islands.bed" { has_rows[$1]; next }
	$1 in has_rows { print "##sequence-region " $1 " 1 " $2 }' islands.bed sizes |
	assert_equal "##sequence-region" <(sed -n '/^##sequence-region/p' islands.gff3)

# The statistics count known bases only, except length. bedtools appends its columns to our 14:
# A, C, G and T are 17 to 20, the length is 23, and CpG is 24.
if [[ -s rows.tsv ]]; then
	bedtools nuc -C -pattern CG -fi genome.fa -bed rows.tsv 2>nuc.log | awk_tsv 'NR > 1 {
		gc = $18 + $19; known = $17 + gc + $20; obs_exp = $18 * $19 ? $24 * known / ($18 * $19) : 0
		printf "%d\t%d\t%d\t%.2f\t%.2f\t%.3f\n", $23, $24, gc, 200 * $24 / known, 100 * gc / known, obs_exp
	}' | assert_equal "bedtools nuc" <(cut -f7-12 rows.tsv)
	bedtools getfasta -tab -fi genome.fa -bed islands.bed
fi >islands.tab
awk_tsv '$2 !~ /^[ACGTacgt]/ || $2 !~ /[ACGTacgt]$/ { print $1 }' islands.tab |
	assert_equal "the list of rows that begin or end on an unknown base" /dev/null
/usr/bin/python3 -B "$here/repeats.py" <islands.tab | assert_equal repeatFraction <(cut -f14 rows.tsv)

# A row is at an edge if no known base separates it from a gap or from an end of its sequence.
awk_tsv 'FILENAME == "sizes" { size[$1] = $2; starts[$1, 0]; ends[$1, $2]; next }
	FILENAME == "unknown.bed" { if ($3 - $2 >= 200 || $3 - $2 == 100 || $2 == 0 || $3 == size[$1]) { starts[$1, $3]; ends[$1, $2] }; next }
	{ print (($1, $2) in starts || ($1, $3) in ends) }' sizes unknown.bed rows.tsv |
	assert_equal "the edge column" <(cut -f13 rows.tsv)

# Each context is what lies within its maximum distance of an island, less the nearer contexts and the gaps.
run_sorted() { bedtools "$1" -sorted -nonamecheck -g nonempty.sizes -a - -b "$2"; }
pad_islands() { bedtools slop -b "$1" -g nonempty.sizes -i islands.bed | sort_bed | bedtools merge; }
# print_context NAME FILE prints, under NAME, the ranges of standard input that lie outside FILE and the gaps.
print_context() {
	run_sorted subtract <(cut -f1-3 gaps.bed "$2" | sort_bed) | awk_tsv -v name="$1" '{ print $1, $2, $3, name }'
}
awk_tsv '{ print $1, 0, $2 }' nonempty.sizes >sequences.bed
pad_islands 2000 >2kb.bed
pad_islands 4000 >4kb.bed
{
	awk_tsv '{ print $1, $2, $3, "island" }' islands.bed
	print_context shore islands.bed <2kb.bed
	print_context shelf 2kb.bed <4kb.bed
	print_context open_sea 4kb.bed <sequences.bed
} | sort_bed | assert_equal "the context" <(cut -f1-4 context.bed | sort_bed)

# The posterior covers everything except the gaps, in maximal runs of one value with two decimals.
sort_bed posterior.bedgraph | bedtools merge |
	assert_equal "the posterior's coverage" <(print_context all /dev/null <sequences.bed | cut -f1-3)
awk_tsv '$4 !~ /^(0|1|0\.[0-9]?[1-9])$/ || ($1 FS $2 FS $4) == last; { last = $1 FS $3 FS $4 }' posterior.bedgraph |
	assert_equal "the list of malformed posterior runs" /dev/null

# Without calling criteria, the posterior decoder's islands agree with the posterior. A row ends on a
# known base, so a high posterior may continue into a run of unknown bases that is adjacent to the row.
select_posterior() { awk_tsv "$1" unfiltered.bedgraph | sort_bed | bedtools merge; }
awk_tsv 'FILENAME == "unfiltered.bed" { starts[$1, $2]; ends[$1, $3]; print $1, $2, $3; next }
	($1, $3) in starts || ($1, $2) in ends' unfiltered.bed unknown.bed | sort_bed >untrimmed.bed
select_posterior '$4 > 0.5' | run_sorted subtract untrimmed.bed |
	assert_equal "the list of high posteriors outside islands" /dev/null
select_posterior '$4 < 0.33' | run_sorted intersect <(sort_bed unfiltered.bed) |
	assert_equal "the list of low posteriors inside islands" /dev/null

# In the totals of --stats, lengthWithoutGaps and islandBases count known bases only.
awk_tsv 'FILENAME == "sizes" { sequence_count++; total += $2 } FILENAME == "unknown.bed" { unknown += $3 - $2 }
	FILENAME == "islands.tab" { island_count++; island_bases += gsub(/[ACGTacgt]/, "", $2) }
	END { printf "%d %d %d %d %d\n", sequence_count, total, total - unknown, island_count, island_bases }
	' sizes unknown.bed islands.tab | assert_equal stats.json <(node -p 'const s = require("./stats.json");
		[s.sequences, s.length, s.lengthWithoutGaps, s.islands, s.islandBases].join(" ")')
