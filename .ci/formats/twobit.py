"""Substitute for UCSC's faToTwoBit, which Debian lacks: twobit.py IN.fa OUT.2bit. Case is not kept."""

import re
import struct
import sys
from pathlib import Path

DIGITS = str.maketrans("TCAGN", "01230")


def encode_record(bases: str) -> bytes:
    gaps = [match.span() for match in re.finditer("N+", bases)]
    header = [len(bases), len(gaps), *(start for start, _ in gaps), *(end - start for start, end in gaps), 0, 0]
    digits = bases.translate(DIGITS) + "0" * (-len(bases) % 4)
    return struct.pack(f"<{len(header)}I", *header) + int("0" + digits, 4).to_bytes(len(digits) // 4)


def main() -> None:
    records = [record.split() for record in Path(sys.argv[1]).read_text().split(">")[1:]]
    index, data = struct.pack("<4I", 0x1A412743, 0, len(records), 0), b""
    start = len(index) + sum(5 + len(name) for name, *_ in records)
    for name, *lines in records:
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", start + len(data))
        data += encode_record("".join(lines).upper())
    Path(sys.argv[2]).write_bytes(index + data)


if __name__ == "__main__":
    main()
