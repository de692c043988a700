"""Reads the sample sheet: a table of genomes, as a spreadsheet saves it."""

import csv
import difflib
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,199}"
RESERVED_SUFFIXES = (".context", "_mqc")  # of the workflow's other files
DEFAULT_MODEL = "auto"
OPTIONS = ("model", "genes", "methylation")  # the optional columns, each named as a flag of cpgscan
SINGLE_COLUMNS = ("name", "genome", "model", "genes")  # those that may occur only once
# A methylation column may be repeated, numbered (as R and pandas do to a repeated one), or name its sample.
METHYLATION_COLUMN = re.compile(rf"methylation(?:[ ._]?\d+|\.(?P<sample>{NAME_PATTERN}))?", re.IGNORECASE)


class SheetError(Exception):
    """An error in the sheet, with a message for its author."""


@dataclass(frozen=True)
class MethylationFile:
    """One methylation sample of a genome."""

    path: str  # absolute
    sample_name: str = ""  # empty for cpgscan's default

    def format_argument(self) -> str:
        """Return the value of --methylation."""
        return f"{self.sample_name}={self.path}" if self.sample_name else self.path


@dataclass(frozen=True)
class Sample:
    """One row of the sheet. Its files need not exist."""

    name: str  # matches NAME_PATTERN
    genome: str  # an absolute path
    model: str  # an absolute path, or the name of a built-in model
    genes: str = ""  # an absolute path, or empty
    methylation: tuple[MethylationFile, ...] = ()

    def list_options(self) -> list[tuple[str, str]]:
        """Return the flags of cpgscan that the row sets, each with its value."""
        options = [("--model", self.model), ("--genes", self.genes)]
        options += [("--methylation", file.format_argument()) for file in self.methylation]
        return [(flag, value) for flag, value in options if value]

    def list_files(self) -> list[str]:
        paths = (self.genome, self.model, self.genes, *(file.path for file in self.methylation))
        return [path for path in paths if os.path.isabs(path)]

    def list_missing_files(self) -> list[str]:
        return [path for path in self.list_files() if not os.path.exists(path)]

    def compute_fingerprint(self) -> str:
        """Return text that changes when the size or modification time of one of the files does."""
        return " ".join(_format_file_status(path) for path in self.list_files())


def read_sheet(path: Path) -> dict[str, Sample]:
    """Return the samples by name, in sheet order, or raise SheetError."""
    try:
        return _parse_samples(path.read_text(encoding="utf-8-sig"), path.absolute().parent)
    except UnicodeDecodeError:
        raise SheetError(f'{path}: not UTF-8 text; save the sheet as "CSV UTF-8"') from None
    except OSError as error:
        raise SheetError(f"{path}: {error.strerror}; name the sheet with --config sheet=FILE") from None
    except (SheetError, csv.Error) as error:
        raise SheetError(f"{path}: {error}") from None


# The non-empty cells of a row that lie in known columns, as pairs of column and value.
Record = list[tuple[str, str]]


def _parse_samples(text: str, directory: Path) -> dict[str, Sample]:
    samples: dict[str, Sample] = {}
    line_by_name: dict[str, int] = {}  # The keys are in lower case, since some file systems ignore case.
    for line, record in _read_records(text):
        try:
            sample = _parse_sample(record, directory)
        except SheetError as error:
            raise SheetError(f"line {line}: {error}") from None
        first_line = line_by_name.setdefault(sample.name.lower(), line)
        if first_line != line:
            raise SheetError(
                f"line {line}: the name {sample.name!r} is already on line {first_line}; give each row its own"
            )
        samples[sample.name] = sample
    if not samples:
        raise SheetError("no genomes below the header")
    return samples


def _parse_sample(record: Record, directory: Path) -> Sample:
    name, genome, model, genes = (dict(record).get(column, "") for column in SINGLE_COLUMNS)
    if not re.fullmatch(NAME_PATTERN, name):
        raise SheetError(
            f"the name {name!r} cannot name a file; use up to 200 of A-Z a-z 0-9 . _ - and begin with a letter or digit"
        )
    if name.lower().endswith(RESERVED_SUFFIXES):
        raise SheetError(f"the name {name!r} cannot name a file, since it ends in {' or '.join(RESERVED_SUFFIXES)}")
    if not genome:
        raise SheetError(f"{name} has no genome")
    if any(re.search(r"[\x00-\x1f]", value) for _, value in record):
        raise SheetError(f"a cell of {name} holds a tab, a line break or another control character")
    if "." in model or "/" in model:
        model = _resolve_path(model, directory)
    methylation = tuple(
        MethylationFile(_resolve_path(value, directory), match["sample"] or "")
        for column, value in record
        if (match := METHYLATION_COLUMN.fullmatch(column))
    )
    return Sample(
        name, _resolve_path(genome, directory), model or DEFAULT_MODEL, _resolve_path(genes, directory), methylation
    )


def _read_records(text: str) -> Iterator[tuple[int, Record]]:
    """Yield the line number and the record of each row below the header."""
    lines = io.StringIO(text).readlines()
    header_line, delimiter, header = _find_header(lines)
    _validate_header(header)
    reader = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            record = [(column, cell) for column, cell in zip(header, cells, strict=False) if cell and _is_known(column)]
            if record and not dict(record).get("name", "").startswith("#"):
                if any(cells[len(header) :]):
                    raise SheetError(f"line {line}: more cells than columns; quote a cell that holds {delimiter!r}")
                yield line, record
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise SheetError(f"line {line}: {error}; check the quotes") from None


def _is_known(column: str) -> bool:
    return column in SINGLE_COLUMNS or bool(METHYLATION_COLUMN.fullmatch(column))


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the header's line number, delimiter and columns. Only methylation columns keep their case."""
    for number, line in enumerate(lines, 1):
        for delimiter in "\t,;":
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            header = [cell if METHYLATION_COLUMN.fullmatch(cell) else cell.lower() for cell in cells]
            if "name" in header and "genome" in header:
                return number, delimiter, header
    raise SheetError('no header with the columns "name" and "genome", separated by commas, semicolons or tabs')


def _validate_header(header: list[str]) -> None:
    for column in SINGLE_COLUMNS:
        if header.count(column) > 1:
            raise SheetError(f"two columns are called {column!r}")
    # Unknown columns are ignored, but a misspelt option would change the results unnoticed.
    unknown_columns = [column for column in header if not _is_known(column)]
    for column in unknown_columns:
        if column.startswith("methylation") or difflib.get_close_matches("methylation", [column], cutoff=0.7):
            raise SheetError(
                f"the column {column!r} is not read; call it 'methylation' or 'methylation.NAME', "
                "or something unlike that"
            )
    for option, min_similarity in (("model", 0.7), ("genes", 0.85)):  # "genus" is no misspelling of "genes".
        matches = difflib.get_close_matches(option, unknown_columns, cutoff=min_similarity)
        if matches and option not in header:
            raise SheetError(f"the column {matches[0]!r} is not read; call it {option!r}, or something unlike that")


def _resolve_path(path: str, directory: Path) -> str:
    return path and str(directory / os.path.expanduser(path))


def _format_file_status(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return "missing"
    return f"{status.st_size}@{status.st_mtime_ns}"
