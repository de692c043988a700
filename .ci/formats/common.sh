# shellcheck shell=bash
# The functions that the text checks have in common.
export LC_ALL=C

# assert_equal NAME FILE fails unless standard input equals FILE.
assert_equal() {
	diff - "$2" >differences || {
		echo "$PWD: $1 differs:" && head differences && exit 1
	}
}
awk_tsv() { awk -F'\t' -v OFS='\t' "$@"; }
sort_bed() { sort -k1,1 -k2,2n "$@"; }
validate_gff3() { gt gff3validator -typecheck so "$1" >gt.log 2>&1 || { tail gt.log && exit 1; }; }
