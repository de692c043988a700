"""The programs, inputs and outputs from which the benchmark's commands are built."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from inputs import Inputs
from measure import Command

REPOSITORY = Path(__file__).resolve().parents[2]


class Workspace:
    """Builds commands without side effects. generate_inputs and compile_programs create what they need."""

    def __init__(
        self, *, input_directory: Path, output_directory: Path, sources: list[Path], bacteria: list[Path], size: int
    ) -> None:
        self.output_directory = output_directory
        self.cpgscan = output_directory / "cpgscan"
        self.portable_cpgscan = output_directory / "cpgscan-noasm"
        self.library = output_directory / "library"
        self.inputs = Inputs(input_directory, sources, bacteria, size, self.cpgscan)

    def generate_inputs(self, commands: Sequence[Command]) -> None:
        """Generate the inputs that the commands read. Some are derived from the output of cpgscan."""
        self.compile_programs([[self.cpgscan]])
        self.inputs.create_files(self.inputs.find_names(argument for command in commands for argument in command))

    def compile_programs(self, commands: Sequence[Command]) -> None:
        """Compile the programs that the commands run, except those that are already compiled."""
        for program, tags, package in [
            (self.cpgscan, "", "./cmd/cpgscan"),
            (self.portable_cpgscan, "noasm", "./cmd/cpgscan"),
            (self.library, "", "./scripts/bench/library"),
        ]:
            if not program.exists() and any(program in command for command in commands):
                subprocess.run(["go", "build", "-tags", tags, "-o", program, package], cwd=REPOSITORY, check=True)

    def format_size(self, fraction: float = 1) -> str:
        """Return a fraction of the genome's size as text, such as "60 Mb"."""
        base_count = fraction * self.inputs.size
        divisor, unit = (1e9, "Gb") if base_count >= 1e9 else (1e6, "Mb") if base_count >= 1e6 else (1e3, "kb")
        return f"{base_count / divisor:.3g} {unit}"

    def get_output_path(self, name: str) -> Path:
        return self.output_directory / name

    def build_scan(self, input_name: str, *flags: str | Path) -> Command:
        return [self.cpgscan, "-q", self.inputs[input_name], *flags]

    def build_library_task(self, task: str, input_name: str) -> Command:
        return [self.library, task, self.inputs[input_name]]

    def build_decompression(self, program: str, input_name: str) -> dict[str, Command]:
        """Return the reference that decompresses an input with program."""
        return {f"`{program} -dc`": [program, "-dc", self.inputs[input_name]]}

    def build_default_scan(self, input_name: str = "genome.fa") -> dict[str, Command]:
        """Return the reference that scans an input with no flags."""
        return {"the default scan": self.build_scan(input_name)}
