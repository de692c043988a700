"""The kinds of table that the benchmark measures and prints as Markdown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from measure import Command, Measurement, Timer, read_printed_number

AMDAHL_CORE_COUNT = 16
# These are the keys of a row's commands other than its references.
SUBJECT, BASELINE, ONE_THREAD, SERIAL_STAGE = "subject", "baseline", "one thread", "serial stage"


@dataclass(frozen=True)
class Settings:
    timer: Timer
    cpgscan: Path
    baseline: Path | None  # another build of cpgscan


@dataclass(frozen=True)
class Row:
    """A command whose wall time is divided by that of each reference command."""

    title: str
    command: Command
    references: Mapping[str, Command] = field(default_factory=dict)
    compares_memory: bool = False  # whether the references' peak memory is printed
    serial_stage: Command | None = None  # does only the part of command's work that is not parallel

    def list_commands(self, settings: Settings) -> dict[str, Command]:
        commands = {SUBJECT: self.command}
        if settings.baseline and settings.cpgscan in self.command:
            commands[BASELINE] = [settings.baseline if word == settings.cpgscan else word for word in self.command]
        if self.serial_stage:
            commands |= {ONE_THREAD: [*self.command, "--threads", "1"], SERIAL_STAGE: self.serial_stage}
        return commands | dict(self.references)


@dataclass(frozen=True)
class Rate:
    """A command that yields a time in nanoseconds per unit of work."""

    command: Command
    unit_count: int = 0  # if positive, divides the command's wall time
    units_per_symbol: int = 1  # otherwise, divides the nanoseconds per symbol that the command prints

    def measure(self, timer: Timer) -> float:
        if self.unit_count:
            return timer.measure({SUBJECT: self.command})[SUBJECT].seconds * 1e9 / self.unit_count
        return read_printed_number(self.command) / self.units_per_symbol


@dataclass(frozen=True)
class RateRow:
    """A rate that is compared with the rates of references, whose inputs may have other sizes."""

    title: str
    rate: Rate
    references: Mapping[str, Rate]

    def list_commands(self, _: Settings) -> dict[str, Command]:
        return {key: rate.command for key, rate in {SUBJECT: self.rate, **self.references}.items()}


@dataclass(frozen=True)
class Section:
    title: str
    description: str
    rows: Sequence[Row | RateRow]

    def filter_rows(self, is_selected: Callable[[str], object]) -> Self:
        return replace(self, rows=[row for row in self.rows if is_selected(row.title)])


def format_duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.{0 if seconds >= 0.05 else 1}f} ms"


def print_row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(titles)
    print("|---" * len(titles) + "|")


def format_comparison(row: Row, results: Mapping[str, Measurement]) -> str:
    return "; ".join(
        f"{results[SUBJECT].seconds / results[name].seconds:.2f} × {name}"
        + (f" ({results[name].peak_megabytes:.0f} MB)" if row.compares_memory else "")
        for name in row.references
    )


def print_time_table(rows: Sequence[Row], settings: Settings) -> None:
    """Measure and print the rows. Those with a serial stage get a second table, from the same measurements."""
    print_header("Task", "Time", *["Relative to the baseline"] * bool(settings.baseline), "Peak memory", "Relative to")
    scaling_results = {}
    for row in rows:
        results = settings.timer.measure(row.list_commands(settings), optional_key=BASELINE)
        subject = results[SUBJECT]
        cells = [row.title, format_duration(subject.seconds)]
        if settings.baseline:
            cells.append(f"{subject.seconds / results[BASELINE].seconds:.2f}" if BASELINE in results else "n/a")
        print_row([*cells, f"{subject.peak_megabytes:.0f} MB", format_comparison(row, results)])
        if row.serial_stage:
            scaling_results[row.title] = results
    if scaling_results:
        print_scaling_table(scaling_results)


def print_scaling_table(results_by_title: Mapping[str, Mapping[str, Measurement]]) -> None:
    print(
        "\nThe serial fraction is the time to read the input, which one thread does, divided by the time of a"
        " one-thread scan.\nThe last column is not measured: it is the speed-up that Amdahl's law gives for that"
        " fraction."
    )
    limit_title = f"Speed-up allowed on {AMDAHL_CORE_COUNT} cores"
    print_header("Input", "One thread", "All threads", "Measured speed-up", "Serial fraction", limit_title)
    for title, results in results_by_title.items():
        one_thread, all_threads = results[ONE_THREAD].seconds, results[SUBJECT].seconds
        serial_fraction = min(results[SERIAL_STAGE].seconds / one_thread, 1)
        max_speedup = 1 / (serial_fraction + (1 - serial_fraction) / AMDAHL_CORE_COUNT)
        ratios = [f"{one_thread / all_threads:.2f}", f"{serial_fraction:.2f}", f"{max_speedup:.1f}"]
        print_row([title, format_duration(one_thread), format_duration(all_threads), *ratios])


def print_rate_table(rows: Sequence[RateRow], timer: Timer) -> None:
    print_header("Task", "Nanoseconds", "Speed")
    for row in rows:
        nanoseconds = row.rate.measure(timer)
        speeds = (
            f"{rate.measure(timer) / nanoseconds:.1f} times as fast as {name}" for name, rate in row.references.items()
        )
        print_row([row.title, f"{nanoseconds:,.{1 if nanoseconds < 100 else 0}f}", "; ".join(speeds)])


def print_section(section: Section, settings: Settings) -> None:
    print(f"\n## {section.title}\n\n{section.description}")
    if rows := [row for row in section.rows if isinstance(row, Row)]:
        print_time_table(rows, settings)
    if rate_rows := [row for row in section.rows if isinstance(row, RateRow)]:
        print_rate_table(rate_rows, settings.timer)
