"""Writes the table that has a row for every genome of the sheet, as TSV and for MultiQC."""

import csv
import html
import io
import itertools
import json
import statistics
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sample_sheet import OPTIONS, Sample

# Keys of the file that cpgscan --stats writes.
STATISTICS = (
    "sequences",
    "length",
    "lengthWithoutGaps",
    "perGc",
    "obsExp",
    "islands",
    "islandsPerMb",
    "islandBases",
    "islandShare",
    "islandMedianLength",
    "islandPerGc",
    "islandObsExp",
    "islandsAtEdge",
    "backgroundPerGc",
    "backgroundObsExp",
    "undepletedShare",
    "modelChecksum",
    "version",
)
GENE_AND_METHYLATION_COLUMNS = ("genesWithIslandShare", "islandsAtPromoterShare", "islandsUnmethylatedShare")
COLUMNS = (
    *("name", "status", "model", *STATISTICS, "genome", "error", "modelAuto", *GENE_AND_METHYLATION_COLUMNS),
    *("modelAssumed", "models", "methylationSamples"),
)
# The columns that MultiQC shows by default, with their formats.
VISIBLE_FORMATS = {
    "status": "{}",
    "model": "{}",
    "length": "{:,.0f}",
    "islands": "{:,.0f}",
    "islandsPerMb": "{:.1f}",
    "islandMedianLength": "{:,.0f}",
    "islandPerGc": "{:.1f}",
    "islandObsExp": "{:.2f}",
    "backgroundObsExp": "{:.2f}",
} | dict.fromkeys(GENE_AND_METHYLATION_COLUMNS, "{:.2f}")

Row = dict[str, object]


def write_tables(directory: Path, samples: Iterable[Sample], stats_pattern: str, log_pattern: str) -> bool:
    """Replace the tables in directory, and list the genomes that are not ok on standard error.

    stats_pattern and log_pattern are the paths of each sample's files, with {name} for its name.
    Return whether every genome has a result.
    """
    rows = [
        _build_row(sample, Path(stats_pattern.format(name=sample.name)), Path(log_pattern.format(name=sample.name)))
        for sample in samples
    ]
    directory.mkdir(exist_ok=True)
    for name, text in (("genomes.tsv", _format_tsv(rows)), ("genomes_mqc.json", _format_multiqc(rows))):
        temporary_path = directory / f".{name}.tmp"
        temporary_path.write_bytes(text.encode())
        temporary_path.replace(directory / name)
    for row in rows:
        if row["status"] != "ok":
            print(f"{row['name']}: {row['status']}: {row['error']}", file=sys.stderr)
    return all(row["status"] in ("ok", "kept") for row in rows)


def _build_row(sample: Sample, stats_path: Path, log_path: Path) -> Row:
    row: Row = {"name": sample.name, "model": sample.model, "genome": sample.genome}
    missing = ", ".join(sample.list_missing_files())
    if stats_path.exists():
        stats = json.loads(stats_path.read_bytes())
        if _is_result_of(sample, stats["command"]):
            row |= _extract_statistics(stats)
            if missing:
                return row | {"status": "kept", "error": f"{missing} has gone; the results of an earlier run are kept"}
            return row | {"status": "ok"}
        # A stale result remains if a run stops early or .snakemake/ is deleted.
        advice = f"it is kept, since {missing} is missing" if missing else "delete it"
        return row | {"status": "not run", "error": f"{stats_path} is of other files or another model; {advice}"}
    if missing:
        return row | {"status": "failed", "error": f"{missing} is missing"}
    if log_path.exists():
        message = log_path.read_text(encoding="utf-8", errors="replace").strip()
        return row | {"status": "failed", "error": message or "killed, perhaps at a time or memory limit"}
    return row | {"status": "not run", "error": "the workflow stopped first, or could not start the job"}


def _extract_statistics(stats: dict[str, Any]) -> Row:
    """Return the cells that come from the output of --stats, which an earlier release may have written."""
    row: Row = {key: stats.get(key) for key in ("model", *STATISTICS)}
    # MultiQC 1.35 crashes on a Boolean cell.
    row |= {key: int(stats[key]) for key in ("modelAuto", "modelAssumed") if key in stats}
    if models := stats.get("models"):
        row["models"] = "; ".join(
            f"{m['model']} ({m['sequences']} sequence{'s' * (m['sequences'] != 1)}, {m['bases']} bases)" for m in models
        )
    if genes := stats.get("genes"):
        row["genesWithIslandShare"] = genes["withIslandShare"]
        row["islandsAtPromoterShare"] = next(c["share"] for c in genes["classes"] if c["class"] == "promoter")
    if samples := [stats["methylation"]] if "methylation" in stats else stats.get("methylationSamples"):
        row["methylationSamples"] = len(samples)
        if fractions := [s["unmethylatedShare"] for s in samples if s["unmethylatedShare"] is not None]:
            row["islandsUnmethylatedShare"] = statistics.mean(fractions)
    return row


def _is_result_of(sample: Sample, command: list[str]) -> bool:
    flags = [f"--{option}" for option in OPTIONS]
    options = [(flag, value) for flag, value in itertools.pairwise(command) if flag in flags]
    return sample.genome in command and options == sample.list_options()


def _format_tsv(rows: list[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([_format_cell(row.get(column)) for column in COLUMNS] for row in rows)
    return text.getvalue()


def _format_multiqc(rows: list[Row]) -> str:
    """Return the table as MultiQC's custom content, in which text is parsed as HTML."""
    columns = [column for column in COLUMNS if column not in ("name", "genome", "error")]
    return json.dumps(
        {
            "id": "cpgscan",
            "section_name": "CpG islands",
            "description": "called by cpgscan. Counts compare only under one model.",
            "plot_type": "table",
            "pconfig": {"id": "cpgscan_genomes", "title": "cpgscan: genomes", "col1_header": "Genome"},
            "headers": {
                column: {
                    "title": column,
                    "format": VISIBLE_FORMATS.get(column, "{}"),
                    "hidden": column not in VISIBLE_FORMATS,
                }
                for column in columns
            },
            "data": {
                row["name"]: {
                    column: html.escape(value) if isinstance(value, str) else value
                    for column in columns
                    if (value := row.get(column)) is not None
                }
                for row in rows
            },
        },
        indent=1,
    )


def _format_cell(value: object) -> object:
    """Keep text on one line, and prevent a spreadsheet from evaluating it as a formula."""
    if not isinstance(value, str):
        return value
    text = " ".join(value.splitlines()).replace("\t", " ")
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
