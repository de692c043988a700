"""The section that times `cpgscan annotate`, and the bedtools commands that give the same table."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from inputs import BASES_PER_INTERVAL, INDEXED_PREFIX, SAMPLE_COUNT
from measure import Command
from tables import Row, Section
from workspace import Workspace

# Prints the rows of the table, without its header. The intervals are BED4 and not empty, and the islands and
# zones are cpgscan's, since bedtools calls none. A sample has one row of Bismark's coverage for each CpG.
BEDTOOLS_SCRIPT = r"""
set -euo pipefail
genome=$1 intervals=$2 islands=$3 zones=$4 gtf=$5
shift 5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C
tsv() { awk -F '\t' -v OFS='\t' "$@"; }
sort_bed() { sort -k1,1 -k2,2n -k4,4; }

tsv '{ print $1, $2, $3, NR, $4 }' "$intervals" | sort -k1,1 -k2,2n >rows.bed

bedtools nuc -fi "$genome" -bed rows.bed -pattern CG -C | tsv 'NR > 1 {
    known = $8 + $9 + $10 + $11
    print $15, (known ? sprintf("%.2f", 100 * ($9 + $10) / known) : "NA"),
        ($9 * $10 ? sprintf("%.3f", $15 * known / ($9 * $10)) : "NA")
}' >composition

tsv '{ print $1, $2, $3, index("island shore shelf open_sea", $4) }' "$zones" | sort_bed |
    bedtools map -a rows.bed -b - -c 4 -o min |
    tsv '{ print ($6 == 1 ? "island" : $6 == 8 ? "shore" : $6 == 14 ? "shelf" : $6 == 20 ? "open_sea" : "NA") }' \
        >context

cut -f1-3 "$islands" | sort_bed >islands.bed
bedtools closest -a rows.bed -b islands.bed -D ref -t first |
    tsv '$7 < 0 { print "NA", "NA"; next } { print $6 ":" $7 + 1 "-" $8, 0 - $9 }' >island

# A gene has the starts of its transcripts or, if it has none, its own.
tsv '$3 == "gene" || $3 == "transcript" {
    match($9, /gene_id "[^"]*/); id = substr($9, RSTART, RLENGTH)
    start = ($7 == "+" ? $4 : $5) - 1
    if ($3 == "transcript") { starts[id] = starts[id] " " start; next }
    match($9, /gene_name "[^"]*/); name[id] = substr($9, RSTART + 11, RLENGTH - 11)
    body[id] = $1 OFS $4 - 1 OFS $5; own[id] = start
} END { for (id in body) print body[id], name[id], (id in starts ? starts[id] : own[id]) }' "$gtf" | sort_bed >genes.bed
tsv '{ for (i = split($5, starts, " "); i > 0; i--) print $1, starts[i], starts[i] + 1, $4, starts[i] }' genes.bed |
    sort_bed >starts.bed
# Of the genes that are paired with a row, this selects the one with a start nearest to the row's middle.
select_gene='
$4 != row { if (NR > 1) print gene, distance; row = $4; gene = distance = "NA"; best = -1 }
$7 >= 0 {
    for (i = split($10, starts, " "); i > 0; i--) {
        start = starts[i] + 0; offset = 2 * start - ($2 + $3 - 1); if (offset < 0) offset = -offset
        if (best < 0 || offset < best || offset == best && (start < position || start == position && $9 < gene)) {
            best = offset; position = start; gene = $9
            distance = start < $2 ? $2 - start : start >= $3 ? start - $3 + 1 : 0
        }
    }
}
END { print gene, distance }'
bedtools closest -a rows.bed -b starts.bed -t all | tsv "$select_gene" >nearest
bedtools intersect -a rows.bed -b genes.bed -sorted -loj | tsv "$select_gene" | paste nearest - | tsv '{
    if ($2 != "NA" && $2 <= 500) print $1, $2, "promoter"
    else if ($3 != "NA") print $3, $4, "intragenic"
    else print $1, $2, "intergenic"
}' >gene

# A CpG counts if it lies in the row, or if the row lies in it.
samples=()
for sample; do
    samples+=("sample${#samples[@]}")
    gzip -dcf "$sample" | tsv '{ print $1, $2 - 1, $2 + 1, $5, $5 + $6 }' | sort -k1,1 -k2,2n |
        bedtools map -a rows.bed -b - -f 1 -F 1 -e -c 4,4,5 -o count,sum,sum -null 0 |
        tsv '{ print $6, $7, $8, ($8 ? sprintf("%.2f", 100 * $7 / $8) : "NA") }' >"${samples[-1]}"
done

paste rows.bed composition context island gene "${samples[@]}" | sort -k4,4n | cut -f1-3,5-
"""


def build_bedtools_command(
    *, genome: Path, intervals: Path, islands: Path, zones: Path, genes: Path, samples: Sequence[Path]
) -> Command:
    paths = [genome, intervals, islands, zones, genes, *samples]
    return ["bash", "-c", BEDTOOLS_SCRIPT, "bash", *(path.resolve() for path in paths)]


def build_annotate_section(workspace: Workspace) -> Section:
    inputs = workspace.inputs
    samples = [inputs[f"sample{index}.cov"] for index in range(SAMPLE_COUNT)]

    def build_commands(stem: str, intervals: str, sample_paths: Sequence[Path]) -> tuple[Command, Command]:
        """Return the annotate command, and the scan with the same genome, genes and samples."""
        arguments: list[str | Path] = ["-q", inputs[f"{stem}.fa"], "--genes", inputs[f"{stem}.gtf"]]
        arguments += [f"--methylation=sample{index}={path}" for index, path in enumerate(sample_paths)]
        annotate: Command = [workspace.cpgscan, "annotate", *arguments, "--intervals", inputs[intervals]]
        return annotate, [workspace.cpgscan, *arguments, "--format", "tsv"]

    def build_row(title: str, stem: str, intervals: str, sample_paths: Sequence[Path] = samples) -> Row:
        annotate, scan = build_commands(stem, intervals, sample_paths)
        return Row(f"`annotate`, {title}", annotate, {"the scan": scan}, compares_memory=True)

    interval_count = inputs.size // BASES_PER_INTERVAL
    rows = [
        build_row(f"{interval_count:,} intervals", "genome", "intervals.bed"),
        build_row(f"{interval_count // 10:,} intervals", "genome", "tenth-intervals.bed"),
        build_row(f"{interval_count // 10:,} nested intervals of any length", "genome", "nested-intervals.bed"),
        build_row("20 intervals in 2 kb", "2kb", "2kb-intervals.bed", [inputs["2kb.cov"]] * SAMPLE_COUNT),
    ]
    if shutil.which("bedtools") and shutil.which("samtools"):
        bedtools = build_bedtools_command(
            genome=inputs[INDEXED_PREFIX + "genome.fa"],
            intervals=inputs["intervals.bed"],
            islands=inputs["genome-islands.bed"],
            zones=inputs["genome-context.bed"],
            genes=inputs["genome.gtf"],
            samples=samples,
        )
        annotate, _ = build_commands("genome", "intervals.bed", samples)
        title = f"`annotate`, {interval_count:,} intervals, against bedtools"
        rows.append(Row(title, annotate, {"bedtools, given the islands": bedtools}, compares_memory=True))
    description = (
        f"Unsorted intervals, with genes and {SAMPLE_COUNT} methylation samples from uncompressed files. The scan"
        " writes the island table from the same files."
    )
    return Section("Annotating intervals", description, rows)
