"""The section that times regions, figures and subsequences."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from inputs import CHROMOSOME_COUNT, INDEXED_PREFIX
from tables import Row, Section
from workspace import Workspace


def format_region(name: str, sequence_length: int, region_length: int) -> str:
    """Return the region that starts in the middle of a sequence."""
    start = sequence_length // 2
    return f"{name}:{start + 1}-{start + region_length}"


def generate_unindexed_rows(workspace: Workspace) -> Iterator[Row]:
    size, figure = workspace.inputs.size, workspace.get_output_path("x.svg")
    for container, suffix in [("plain FASTA", ""), ("`.gz`", ".gz")]:
        for shape, name, region in [
            ("24 records", "genome.fa" + suffix, format_region("chr12", size // CHROMOSOME_COUNT, 100_000)),
            ("one record", "one.fa" + suffix, format_region("chr1", size, 100_000)),
        ]:
            command = workspace.build_scan(name, "--region", region)
            references = {"reading the file": workspace.build_library_task("read", name)}
            yield Row(f"`--region` of 100 kb, no index, {container}, {shape}", command, references)
            yield Row(f"`--plot` of 100 kb, no index, {container}, {shape}", [*command, "--plot", figure], references)


def generate_indexed_rows(workspace: Workspace) -> Iterator[Row]:
    size = workspace.inputs.size
    inputs = [("2bit", "genome.2bit", size // CHROMOSOME_COUNT)]
    if shutil.which("samtools"):
        inputs += [
            ("indexed FASTA", INDEXED_PREFIX + "genome.fa", size // CHROMOSOME_COUNT),
            ("indexed bgzip", INDEXED_PREFIX + "genome.fa.bgz", size // CHROMOSOME_COUNT),
            (f"indexed FASTA, {workspace.format_size(10)} on one line", INDEXED_PREFIX + "tenfold.fa", 10 * size),
        ]
    for container, name, sequence_length in inputs:
        command = workspace.build_scan(name, "--region", format_region("chr1", sequence_length, 400_000))
        yield Row(f"`--region` of 400 kb, {container}", command)
        yield Row(f"`--region` of 400 kb, {container}, `--model mammal`", [*command, "--model", "mammal"])


def build_region_section(workspace: Workspace) -> Section:
    def build_row(title: str, name: str, common_flags: list[str | Path], *added_flags: str | Path) -> Row:
        command = workspace.build_scan(name, *common_flags)
        return Row(title, [*command, *added_flags], {f"the same without `{added_flags[0]}`": command})

    inputs, get_output_path = workspace.inputs, workspace.get_output_path
    rows = [
        *generate_unindexed_rows(workspace),
        *generate_indexed_rows(workspace),
        build_row("`--region` of a whole chromosome, no index", "genome.fa", [], "--region", "chr12"),
        build_row(
            "`--plot` of a whole chromosome", "genome.fa", ["--region", "chr12"], "--plot", get_output_path("x.svg")
        ),
        build_row("`--plot` of a 2 kb file", "2kb.fa", [], "--plot", get_output_path("x.svg")),
        build_row(
            "30,000 regions, with `--posterior`",
            "genome.fa",
            ["--posterior", get_output_path("x.bw")],
            *("--regions", inputs["regions.bed"]),
        ),
        build_row("`--offset-from-name`, reverse strand", "subsequences.fa", [], "--offset-from-name"),
        build_row("`--offset-from-name`, 300-base subsequences", "short-subsequences.fa", [], "--offset-from-name"),
        build_row(
            f"{inputs.size // 10**4:,} subsequences of one sequence, each a region, with `--report`",
            "adjacent.fa",
            ["--offset-from-name", "--report", get_output_path("x.html")],
            *("--regions", inputs["adjacent.bed"]),
        ),
    ]
    description = "A file with no index must be read to its end. Reading includes decompression and validation."
    return Section("Regions and figures", description, rows)
