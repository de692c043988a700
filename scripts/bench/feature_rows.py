"""The sections that time genes, methylation and training."""

from collections.abc import Iterator

from measure import Command
from tables import Row, Section
from workspace import REPOSITORY, Workspace


def generate_annotation_rows(workspace: Workspace, stem: str, title_suffix: str) -> Iterator[Row]:
    """Yield the rows for the genome, genes and methylation calls whose names start with stem."""
    scan = workspace.build_scan(f"{stem}.fa", "--format", "tsv")

    def build_sample_scan(sample_count: int) -> Command:
        path = workspace.inputs[f"{stem}.cov.gz"]
        return [*scan, *(f"--methylation=sample{index}={path}" for index in range(sample_count))]

    for flag, name in [("--genes", f"{stem}.gtf.gz"), ("--methylation", f"{stem}.cov.gz")]:
        decompression: Command = ["gzip", "-dc", workspace.inputs[name]]
        references = {"the scan alone": scan, "`gzip -dc` of the added file": decompression}
        yield Row(f"`{flag}`{title_suffix}", [*scan, flag, workspace.inputs[name]], references)
    for sample_count, reference_count, reference_name in [(3, 1, "one sample"), (24, 2, "2 samples")]:
        yield Row(
            f"`--methylation`, {sample_count} samples{title_suffix}",
            build_sample_scan(sample_count),
            {reference_name: build_sample_scan(reference_count)},
            compares_memory=True,
        )


def build_gene_methylation_section(workspace: Workspace) -> Section:
    rows = [
        *generate_annotation_rows(workspace, "genome", ""),
        *generate_annotation_rows(workspace, "2kb", ", 2 kb"),
        Row(
            "GenBank with its own genes",
            workspace.build_scan("genome.gb", "--format", "tsv"),
            {"FASTA without genes": workspace.build_scan("genome.fa", "--format", "tsv")},
        ),
    ]
    description = (
        "Scans to TSV. The genes are a gzipped GTF file with 10,000 rows per Mb. A methylation sample is a gzipped"
        " Bismark coverage file with both strands of every CpG."
    )
    return Section("Genes and methylation", description, rows)


def build_training_section(workspace: Workspace) -> Section:
    inputs, testdata = workspace.inputs, REPOSITORY / "testdata"
    train: Command = [workspace.cpgscan, "train", "-q", "-o", workspace.get_output_path("model.json")]
    rows = [
        Row("`train`", [*train, inputs["genome.fa"]], workspace.build_default_scan()),
        Row(
            f"`train --labels`, {workspace.format_size(0.2)}",
            [*train, inputs["fifth.fa"], "--labels", inputs["fifth-islands.bed"]],
            workspace.build_default_scan("fifth.fa"),
        ),
        Row(
            "`train --methylation`, 400 kb",
            [*train, testdata / "example.fa.gz", "--methylation", testdata / "example.cov.gz"],
        ),
    ]
    return Section("Training", "The labels are the islands that the default scan calls in the same sequence.", rows)
