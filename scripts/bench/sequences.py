"""Read, resize and split DNA sequences, and encode them as FASTA, 2bit and GenBank."""

import gzip
import random
import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

Records = Iterable[tuple[str, bytes]]

LINE_LENGTH = 60
LINES_PER_BLOCK = 1024
HARD_MASK_TABLE = bytes.maketrans(b"acgtn", b"NNNNN")


def read_bases(paths: Iterable[Path]) -> bytes:
    """Return the concatenated bases of plain or gzipped FASTA files."""
    text = b"\n".join(gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths)
    return re.sub(rb">.*", b"", text).translate(None, b" \t\r\n")


def resize_bases(bases: bytes, length: int) -> bytes:
    """Repeat or truncate bases to the given length."""
    return (bases * -(-length // len(bases)))[:length]


def split_records(bases: bytes, record_length: int, name_prefix: str = "chr") -> Records:
    for number, start in enumerate(range(0, len(bases), record_length), 1):
        yield f"{name_prefix}{number}", bases[start : start + record_length]


def generate_tandem_array(length: int) -> bytes:
    """Return copies of a CpG-rich unit of 2 kb, each with 1% of its bases redrawn."""
    rng = random.Random(1)
    unit_length = 2000
    copies = bytearray(rng.choices(b"ACGT", weights=[1, 2, 2, 1], k=unit_length)) * -(-length // unit_length)
    for position in rng.sample(range(length), length // 100):
        copies[position] = rng.choice(b"ACGT")
    return bytes(copies[:length])


def split_fixed_width(data: bytes, width: int) -> list[bytes]:
    """Split data into fields of width bytes, of which the last may be shorter."""
    fields: list[bytes] = []
    block_size = width * LINES_PER_BLOCK
    tail_start = len(data) - len(data) % block_size
    if tail_start:
        # One unpack call slices a whole block, which is several times as fast as a Python loop.
        for block in struct.iter_unpack(f"{width}s" * LINES_PER_BLOCK, memoryview(data)[:tail_start]):
            fields += block
    return fields + [data[start : start + width] for start in range(tail_start, len(data), width)]


def encode_fasta(records: Records, newline: bytes = b"\n") -> Iterator[bytes]:
    for name, bases in records:
        yield newline.join([b">" + name.encode(), *split_fixed_width(bases, LINE_LENGTH), b""])


def encode_genbank(records: Records, bases_per_gene: int) -> Iterator[bytes]:
    """Yield GenBank records with evenly spaced genes, each with an mRNA of two exons."""
    for name, bases in records:
        yield f"LOCUS       {name:<16} {len(bases):>11} bp    DNA     linear   UNK 01-JAN-2000\n".encode()
        yield f"VERSION     {name}\nFEATURES             Location/Qualifiers\n".encode()
        for start in range(1, len(bases) - 1000, bases_per_gene):
            qualifier = f'{"":21}/gene="{name}_{start}"\n'
            exons = f"join({start}..{start + 200},{start + 800}..{start + 1000})"
            yield f"     {'gene':16}{start}..{start + 1000}\n{qualifier}     {'mRNA':16}{exons}\n{qualifier}".encode()
        # A line has six groups of ten bases, each of which follows a space.
        groups = b" ".join([b"", *split_fixed_width(bases.lower(), 10)])
        lines = split_fixed_width(groups, LINE_LENGTH + 6)
        yield b"ORIGIN\n"
        yield b"".join([b"%9d%s\n" % (1 + LINE_LENGTH * index, line) for index, line in enumerate(lines)])
        yield b"//\n"


def encode_two_bit_blocks(pattern: bytes, bases: bytes) -> bytes:
    """Return the count, the starts and the lengths of the matches of pattern."""
    spans = [match.span() for match in re.finditer(pattern, bases)]
    starts, lengths = [start for start, _ in spans], [end - start for start, end in spans]
    return struct.pack(f"<{2 * len(spans) + 1}I", len(spans), *starts, *lengths)


def encode_two_bit(records: Records) -> Iterator[bytes]:
    """Yield UCSC's 2bit format, version 0."""
    digit_table = bytes(ord("0") + max(b"TCAG".find(bytes([byte]).upper()), 0) for byte in range(256))
    bodies = {}
    for name, bases in records:
        digits = bases.translate(digit_table) + b"0" * (-len(bases) % 4)
        blocks = encode_two_bit_blocks(rb"[^ACGTacgt]+", bases) + encode_two_bit_blocks(rb"[a-z]+", bases)
        bodies[name] = struct.pack("<I", len(bases)) + blocks + bytes(4) + int(digits, 4).to_bytes(len(digits) // 4)
    yield struct.pack("<4I", 0x1A412743, 0, len(bodies), 0)
    offset = 16 + sum(len(name) + 5 for name in bodies)
    for name, body in bodies.items():
        yield bytes([len(name)]) + name.encode() + struct.pack("<I", offset)
        offset += len(body)
    yield from bodies.values()
