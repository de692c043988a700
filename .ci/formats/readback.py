"""Check with pyBigWig that the binary tracks in this directory equal the text ones."""

import math
import random
import re
import struct
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pyBigWig  # type: ignore[import-not-found]

Row = tuple[int, int, str]
Track = dict[str, list[Row]]


def read_table(path: str) -> list[list[str]]:
    return [line.split("\t") for line in Path(path).read_text().splitlines() if line[0] != "#"]


def group_rows(rows: list[list[str]]) -> Track:
    by_name: Track = defaultdict(list)
    for name, start, end, *rest in rows:
        by_name[name].append((int(start), int(end), "\t".join(rest)))
    return by_name


def find_overlapping(rows: list[Row], start: int, end: int) -> list[Row]:
    return rows[bisect_right(rows, start, key=lambda r: r[1]) : bisect_left(rows, end, key=lambda r: r[0])]


def generate_ranges(length: int) -> Iterator[tuple[int, int]]:
    """Yield the whole of a sequence, and a random range for every 20 kb of it."""
    if length:
        yield 0, length
    for _ in range(length // 20_000):
        start = random.randrange(length)
        yield start, min(length, start + random.choice([1, 500, 50_000]))


def check_rows(path: str, expected_rows: Track, sizes: dict[str, int]) -> None:
    file = pyBigWig.open(path)
    assert file.chroms() == sizes, f"{path}: names or lengths differ"
    for name, length in sizes.items():
        for start, end in generate_ranges(length):
            if file.isBigBed():
                actual = file.entries(name, start, end) or []
            else:
                actual = [(s, e, f"{v:g}") for s, e, v in file.intervals(name, start, end) or []]
            assert actual == find_overlapping(expected_rows[name], start, end), f"{path}: {name} {start}-{end}"


def check_zoom(path: str, expected_rows: Track, sizes: dict[str, int]) -> None:
    data = Path(path).read_bytes()
    is_bed = path.endswith(".bb")
    if is_bed:
        # pyBigWig reads zoom levels only from bigWig, where they have the same layout.
        path += ".zoom.bw"
        Path(path).write_bytes(struct.pack("<I", 0x888FFC26) + data[4:])
    file = pyBigWig.open(path)
    assert file.header()["nBasesCovered"] == sum(e - s for rows in expected_rows.values() for s, e, _ in rows)
    levels = file.header()["nLevels"]
    assert (levels > 0) == any(expected_rows.values()), f"{path}: {levels} zoom levels"
    for level in range(levels):
        # A query of two whole bins is answered from their level, and exactly.
        width = 2 * struct.unpack_from("<I", data, 64 + 24 * level)[0]
        for name, length in sizes.items():
            for start in range(0, length - width + 1, width):
                end = start + width
                overlaps = [
                    (min(e, end) - max(s, start), 1.0 if is_bed else float(rest))
                    for s, e, rest in find_overlapping(expected_rows[name], start, end)
                ]
                bases = sum(n for n, _ in overlaps)
                for kind, expected in {
                    "coverage": bases / width,
                    "mean": sum(n * v for n, v in overlaps) / max(1, bases),
                    "max": max((v for _, v in overlaps), default=0),
                }.items():
                    actual = file.stats(name, start, end, type=kind)[0] or 0
                    assert math.isclose(actual, expected, abs_tol=1e-5), f"{path}: {kind} of {name} {start}-{end}"


def main() -> None:
    random.seed(1)
    sizes = {name: int(length) for name, length in read_table("sizes")}
    for path, rows in {
        "islands.bb": [[*r[:5], ".", *r[6:12], r[13]] for r in read_table("islands.tsv")],
        "context.bb": read_table("context.bed"),
        "posterior.bw": read_table("posterior.bedgraph"),
    }.items():
        expected_rows = group_rows(rows)
        check_rows(path, expected_rows, sizes)
        check_zoom(path, expected_rows, sizes)
    schema = pyBigWig.open("islands.bb").SQL().decode()
    fields = re.findall(r"^\s*\S+\s+(\w+);", schema, re.MULTILINE)
    assert fields[6:] == ["length", "cpgNum", "gcNum", "perCpg", "perGc", "obsExp", "repeatFraction"], schema


if __name__ == "__main__":
    main()
