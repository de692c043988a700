#!/usr/bin/env python3
"""Time every feature of cpgscan against reference commands, and print the results as Markdown tables.

The FASTA files are concatenated and repeated to the given size. A comparison is omitted if its
program is not installed. hmmlearn is imported from the Python that runs this script.
"""

import argparse
import math
import re
import tempfile
from pathlib import Path

from annotate_rows import build_annotate_section
from feature_rows import build_gene_methylation_section, build_training_section
from library_rows import build_hmm_section, build_library_section
from measure import Timer
from region_rows import build_region_section
from scan_rows import build_caller_section, build_container_section, build_output_section, build_sequence_section
from tables import Section, Settings, print_section
from workspace import Workspace

SECTION_BUILDERS = [
    build_container_section,
    build_sequence_section,
    build_caller_section,
    build_output_section,
    build_region_section,
    build_gene_methylation_section,
    build_annotate_section,
    build_training_section,
    build_library_section,
    build_hmm_section,
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("fasta", nargs="+", type=Path, help="a mammalian genome, plain or gzipped")
    add("--bacteria", nargs="+", type=Path, default=[], metavar="FASTA", help="adds the bacterial and mixed rows")
    add("--baseline", type=Path, metavar="BINARY", help="another cpgscan, which is timed on each row that it can run")
    add("--size", type=float, default=300, metavar="MB", help="the genome's size in Mb (default: 300)")
    add("--runs", type=int, default=5, metavar="N", help="report the median of at least N runs (default: 5)")
    add("--time-limit", type=float, default=math.inf, metavar="SECONDS", help="stop repeating a row after this time")
    add("--section", default="", metavar="REGEX", help="select the sections whose titles match")
    add("--only", default="", metavar="REGEX", help="select the rows whose titles match")
    add("--exclude", metavar="REGEX", help="omit the rows whose titles match")
    add("--keep", type=Path, metavar="DIRECTORY", help="keep the inputs there, for runs with the same FASTA and --size")
    add("--generate-only", action="store_true", help="generate the selected rows' inputs in --keep, and time nothing")
    arguments = parser.parse_args()
    if arguments.generate_only and not arguments.keep:
        parser.error("--generate-only requires --keep")
    if arguments.baseline and not arguments.baseline.is_file():
        parser.error(f"--baseline {arguments.baseline} is not a file")
    return arguments


def select_sections(workspace: Workspace, arguments: argparse.Namespace) -> list[Section]:
    def is_selected(title: str) -> bool:
        is_excluded = arguments.exclude and re.search(arguments.exclude, title)
        return bool(re.search(arguments.only, title)) and not is_excluded

    sections = [build_section(workspace).filter_rows(is_selected) for build_section in SECTION_BUILDERS]
    return [section for section in sections if section.rows and re.search(arguments.section, section.title)]


def run_benchmark(arguments: argparse.Namespace, temporary_directory: Path) -> None:
    input_directory = (arguments.keep or temporary_directory / "inputs").resolve()
    input_directory.mkdir(parents=True, exist_ok=True)
    workspace = Workspace(
        input_directory=input_directory,
        output_directory=temporary_directory,
        sources=arguments.fasta,
        bacteria=arguments.bacteria,
        size=round(arguments.size * 1e6),
    )
    baseline = arguments.baseline.resolve() if arguments.baseline else None
    settings = Settings(Timer(arguments.runs, arguments.time_limit), workspace.cpgscan, baseline)
    sections = select_sections(workspace, arguments)
    if not sections:
        raise SystemExit("run.py: --section, --only and --exclude select no row")
    commands = [
        command for section in sections for row in section.rows for command in row.list_commands(settings).values()
    ]
    workspace.generate_inputs(commands)
    if arguments.generate_only:
        return
    workspace.compile_programs(commands)
    print(
        f"# Benchmark\n\nThe genome has {workspace.format_size()} unless a row gives another size. Times are median"
        " wall times, and a ratio below 1 means that the task is faster than its reference."
    )
    for section in sections:
        print_section(section, settings)


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_benchmark(arguments, Path(temporary_directory))


if __name__ == "__main__":
    main()
