"""The sections that time a scan: of each container and kind of sequence, with each caller and each output."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import Command
from tables import Row, Section
from workspace import Workspace


def build_container_section(workspace: Workspace) -> Section:
    def build_row(title: str, name: str, *decompressors: str, serial_input: str = "") -> Row:
        references: dict[str, Command] = {}
        for program in filter(shutil.which, decompressors):
            references |= workspace.build_decompression(program, name)
        serial_stage = workspace.build_library_task("read", serial_input or name)
        return Row(title, workspace.build_scan(name), references, serial_stage=serial_stage)

    genome, tenth_size = workspace.inputs["genome.fa"], workspace.format_size(0.1)
    rows = [
        build_row("`.gz`, 24 records", "genome.fa.gz", "igzip", "gzip"),
        build_row("`.gz`, one record", "one.fa.gz", "igzip"),
        build_row("Plain FASTA, 24 records", "genome.fa"),
        build_row("Plain FASTA, one record", "one.fa"),
        build_row("Plain FASTA, 300-base scaffolds", "scaffolds.fa"),
        # bgzip blocks are inflated in parallel, so the serial stage is that of plain FASTA.
        build_row("bgzip", "genome.fa.bgz", "bgzip", serial_input="genome.fa"),
        build_row("2bit", "genome.2bit"),
        build_row("GenBank", "genome.gb"),
        build_row("zstd", "genome.fa.zst", "zstd"),
        build_row(f"xz, {tenth_size}", "tenth.fa.xz", "xz"),
        build_row(f"bzip2, {tenth_size}", "tenth.fa.bz2", "bzip2"),
        Row(
            "Plain FASTA through a pipe",
            ["sh", "-c", 'cat "$1" | "$2" -q -', "sh", genome, workspace.cpgscan],
            {"`cat | cat`": ["sh", "-c", 'cat "$1" | cat', "sh", genome]},
        ),
        Row("Plain FASTA, 2 kb", workspace.build_scan("2kb.fa")),
        Row("GenBank, 2 kb", workspace.build_scan("2kb.gb")),
    ]
    description = (
        "The default scan of each input format, to BED. igzip only inflates the file, so its time is the floor for"
        " `.gz`."
    )
    return Section("Input formats", description, rows)


def build_sequence_section(workspace: Workspace) -> Section:
    def build_row(title: str, name: str, reference_name: str = "genome.fa") -> Row:
        return Row(title, workspace.build_scan(name), {"the ordinary genome": workspace.build_scan(reference_name)})

    rows = [
        build_row("20 kb contigs", "contigs.fa"),
        build_row("CRLF line ends", "crlf.fa"),
        build_row("Hard-masked", "hard-masked.fa"),
        build_row("Half N, in runs of 5 kb", "half-n.fa"),
        build_row("Only islands", "islands.fa"),
        build_row("Only tandem repeats", "repeats.fa"),
        build_row(f"A CpG-rich tandem array of {workspace.format_size(1 / 15)} in a chromosome", "array.fa", "one.fa"),
        build_row(f"{workspace.format_size(10)} on one line", "tenfold.fa", "one.fa"),
    ]
    if workspace.inputs.bacteria:
        rows += [
            build_row("Bacteria", "bacteria.fa"),
            build_row(f"Mixed: {workspace.format_size(0.1)} of bacteria before the genome", "mixed.fa"),
            build_row("Mixed: 2 kb of a bacterium before 2 kb of the genome", "mixed-4kb.fa", "2kb.fa"),
        ]
    return Section("Kinds of sequence", "The default scan of plain FASTA with unusual content.", rows)


def build_caller_section(workspace: Workspace) -> Section:
    def generate_rule_rows() -> Iterator[Row]:
        inputs = {"": "genome.fa", ", 2 kb": "2kb.fa", ", one record of CG": "cg.fa"}
        if workspace.inputs.bacteria:
            inputs[", bacteria"] = "bacteria.fa"
        for rule in ["ucsc", "takai-jones", "gardiner-garden"]:
            for suffix, name in inputs.items():
                yield Row(f"`--model {rule}`{suffix}", workspace.build_scan(name, "--model", rule))

    def generate_chain_rows() -> Iterator[Row]:
        for state_count in [2000, 20_000]:
            model = workspace.inputs[f"chain-{state_count}.json"]
            for decoder in ["viterbi", "posterior"]:
                command = workspace.build_scan("10kb.fa", "--model", model, "--decoder", decoder)
                yield Row(f"A chain of {state_count:,} states, 10 kb, `--decoder {decoder}`", command)

    rows = [
        Row(f"`{flags}`", workspace.build_scan("genome.fa", *flags.split()), workspace.build_default_scan())
        for flags in ["--model mammal", "--model durbin", "--mask", "--decoder posterior", "--decoder greedy"]
    ]
    rows += [*generate_rule_rows(), *generate_chain_rows()]
    if shutil.which("newcpgreport"):
        genome, output = workspace.inputs["hundredth.fa"], workspace.get_output_path("emboss")
        emboss: Command = ["newcpgreport", "-auto", "-sequence", genome, "-outfile", output]
        title = f"The default model, {workspace.format_size(0.01)}"
        rows.append(Row(title, workspace.build_scan("hundredth.fa"), {"EMBOSS `newcpgreport`": emboss}))
    return Section("Models, decoders and rules", "Scans of plain FASTA, to BED.", rows)


def build_output_section(workspace: Workspace) -> Section:
    def build_row(flags: str, description: str = "", name: str = "genome.fa") -> Row:
        """Each word of flags that does not start with a hyphen is the name of an output file."""
        arguments: list[str | Path] = [
            word if word.startswith("-") else workspace.get_output_path(word) for word in flags.split()
        ]
        title = f"`{flags}`, {description}" if description else f"`{flags}`"
        return Row(title, workspace.build_scan(name, *arguments), workspace.build_default_scan(name))

    rows = [
        *(build_row(f"-o x.{suffix}") for suffix in ["bed.gz", "tsv", "gff3", "bb"]),
        build_row("-o x.bed -o x.tsv -o x.bb"),
        build_row("--all-labels"),
        build_row("--context x.bed"),
        build_row("--context x.bb"),
        build_row("-o x.bb --context y.bb", "300-base scaffolds", "scaffolds.fa"),
        build_row("--stats x.json"),
        build_row("--report x.html"),
        build_row("--posterior x.bw"),
        build_row("--posterior x.bw", "2 kb", "2kb.fa"),
        build_row("--posterior x.bw", "300-base scaffolds", "scaffolds.fa"),
        build_row("--posterior x.bw", "only islands", "islands.fa"),
        build_row("--posterior x.bw", "only tandem repeats", "repeats.fa"),
    ]
    return Section("Outputs", "Scans of plain FASTA. The default scan writes only BED, from the same input.", rows)
