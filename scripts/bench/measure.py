"""Measure the wall time and the peak memory of commands."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

# Commands of a few milliseconds get extra rounds, until this time has passed for each requested round.
MIN_SECONDS_PER_ROUND = 0.1


@dataclass(frozen=True)
class Measurement:
    seconds: float  # the median wall time
    peak_megabytes: float


def time_command(command: Command) -> float:
    start_time = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start_time


def measure_once(command: Command) -> Measurement:
    """Run command under GNU time, because a direct child would inherit the peak resident size of this process."""
    with tempfile.NamedTemporaryFile("r") as report:
        seconds = time_command(["time", "-f", "%M", "-o", report.name, *command])
        return Measurement(seconds, int(report.read()) * 1024 / 1e6)


def read_printed_number(command: Command) -> float:
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@dataclass(frozen=True)
class Timer:
    round_count: int
    time_limit: float  # no further round starts after this many seconds

    def measure(self, commands: Mapping[str, Command], optional_key: str = "") -> dict[str, Measurement]:
        """Run the commands in alternation, so that noise affects them equally, and return the results by key.

        If the first run of commands[optional_key] fails, that command is omitted. Any other failure is raised.
        """
        start_time = time.perf_counter()
        first_round = {}
        for key, command in commands.items():
            try:
                first_round[key] = measure_once(command)
            except subprocess.CalledProcessError as error:
                if key != optional_key:
                    raise
                print(f"run.py: omitted the {key}, which exited with status {error.returncode}", file=sys.stderr)
        times = {key: [measurement.seconds] for key, measurement in first_round.items()}
        completed_count = 1
        while self.needs_round(completed_count, time.perf_counter() - start_time):
            for key, samples in times.items():
                samples.append(time_command(commands[key]))
            completed_count += 1
        return {key: Measurement(statistics.median(times[key]), first_round[key].peak_megabytes) for key in times}

    def needs_round(self, completed_count: int, elapsed_seconds: float) -> bool:
        is_incomplete = completed_count < self.round_count or elapsed_seconds < MIN_SECONDS_PER_ROUND * self.round_count
        return is_incomplete and elapsed_seconds < self.time_limit
