"""The sections that time the Go library and the portable build, and compare package hmm with hmmlearn."""

import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path

from tables import Rate, RateRow, Row, Section
from workspace import REPOSITORY, Workspace


def build_library_section(workspace: Workspace) -> Section:
    rows = [
        Row(
            f"Library, {title}", workspace.build_library_task("scan", name), {"the command": workspace.build_scan(name)}
        )
        for title, name in [("`.gz`", "genome.fa.gz"), ("plain FASTA", "genome.fa"), ("2 kb", "2kb.fa")]
    ]
    portable_scan = [workspace.portable_cpgscan, *workspace.build_scan("genome.fa")[1:]]
    rows.append(Row("`-tags noasm`, plain FASTA", portable_scan, {"the SIMD build": workspace.build_scan("genome.fa")}))
    description = "The library rows name a model. `-tags noasm` builds the code for CPUs without AVX2 or NEON."
    return Section("Library and portable build", description, rows)


def build_hmmlearn_rate(*arguments: str | int | Path) -> Rate:
    script = Path(__file__).resolve().with_name("peer_hmmlearn.py")
    return Rate([sys.executable, script, *map(str, arguments)])


def build_hmmlearn_references(task: str, state_count: int, length: int) -> dict[str, Rate]:
    implementations = ["log"] if task == "viterbi" else ["log", "scaling"]
    return {f"hmmlearn ({name})": build_hmmlearn_rate(task, state_count, length, name) for name in implementations}


def generate_hmmlearn_rows(workspace: Workspace) -> Iterator[RateRow]:
    def build_scan_rate(*flags: str | Path) -> Rate:
        return Rate(workspace.build_scan("genome.fa", *flags), unit_count=workspace.inputs.size)

    durbin = build_hmmlearn_rate("durbin", REPOSITORY / "annotate/models/durbin.json", workspace.inputs["hundredth.fa"])
    yield RateRow("`--model durbin`, per base", build_scan_rate("--model", "durbin"), {"hmmlearn": durbin})
    posteriors = build_hmmlearn_references("posteriors", 8, 10**6)
    track_rate = build_scan_rate("--posterior", workspace.get_output_path("x.bw"))
    yield RateRow("`--posterior x.bw`, per base", track_rate, posteriors)
    yield RateRow("`--decoder posterior`, per base", build_scan_rate("--decoder", "posterior"), posteriors)
    for task in ["viterbi", "posteriors", "baum-welch"]:
        for state_count in [8, 64, 256]:
            length = 2**26 // state_count**2
            yield RateRow(
                f"`hmm` {task}, {state_count} states, per symbol",
                Rate([workspace.library, task, str(state_count), str(length)]),
                build_hmmlearn_references(task, state_count, length),
            )


def build_hmm_section(workspace: Workspace) -> Section:
    def build_sparse_rate(state_count: int) -> Rate:
        length = 3 * 10**7 // state_count
        return Rate([workspace.library, "sparse", str(state_count), str(length)], units_per_symbol=3 * state_count)

    rows = list(generate_hmmlearn_rows(workspace)) if importlib.util.find_spec("hmmlearn") else []
    references = {"a model of 1,000 states": build_sparse_rate(1000)}
    rows.append(RateRow("`hmm` sparse Viterbi, 10,000 states, per edge", build_sparse_rate(10_000), references))
    description = (
        "hmmlearn uses one core, and sums either in log space or with scaling. The `hmm` rows use one core and random"
        " models. The command's rows use all cores, and include reading and writing."
    )
    return Section("HMM algorithms", description, rows)
