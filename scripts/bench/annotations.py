"""Generate seeded genes, methylation calls, regions and intervals for the records of a genome."""

import random
import re
from collections.abc import Iterator

from sequences import Records

BASES_PER_GENE = 4000  # so that 300 Mb has 3 million GTF rows, as a mammal's annotation does


def generate_gtf(records: Records) -> Iterator[bytes]:
    """Yield GTF with GENCODE's attributes: 40 rows for each gene, which has three transcripts."""
    rng, gene_number = random.Random(1), 0
    for name, bases in records:
        for _ in range(1 + len(bases) // BASES_PER_GENE):
            gene_number += 1
            start, strand = rng.randint(1, len(bases)), rng.choice("+-")
            yield "".join(
                f"{name}\t.\t{feature_type}\t{first}\t{last}\t.\t{strand}\t.\t{attributes}\n"
                for feature_type, first, last, attributes in generate_gene_features(rng, gene_number, start)
            ).encode()


def generate_gene_features(rng: random.Random, number: int, start: int) -> Iterator[tuple[str, int, int, str]]:
    """Yield the type, the 1-based start and end, and the attributes of each feature of a gene."""
    gene = f'gene_id "G{number:011}"; gene_type "protein_coding"; gene_name "N{number}"; level 2;'
    yield "gene", start, start + 25_000, gene
    for index in range(3):
        transcript = f'{gene} transcript_id "T{number:010}{index}"; transcript_name "N{number}-20{index}"; tag "basic";'
        yield "transcript", start + 50 * index, start + 25_000, transcript
        for exon_number in range(1, 13):
            exon_start = start + 2000 * exon_number + rng.randrange(500)
            exon = f'{transcript} exon_number {exon_number}; exon_id "E{rng.randrange(10**7):011}";'
            yield "exon", exon_start, exon_start + 150, exon


def encode_coverage(name: str, positions: list[int], count_columns: list[str]) -> bytes:
    rows = zip(positions, count_columns, strict=True)
    return "".join([f"{name}\t{position}\t{position}\t{counts}\n" for position, counts in rows]).encode()


def generate_coverage(records: Records) -> Iterator[bytes]:
    """Yield Bismark's coverage of both strands of every CpG, with the sequences in reverse order."""
    rng = random.Random(1)
    count_columns = [
        f"{100 * methylated / total:.15g}\t{methylated}\t{total - methylated}"
        for total in range(5, 30)
        for methylated in range(total // 2, total + 1)
    ]
    for name, bases in reversed(list(records)):
        positions = [match.start() + offset for match in re.finditer(b"CG", bases.upper()) for offset in (1, 2)]
        yield encode_coverage(name, positions, rng.choices(count_columns, k=len(positions)))


def generate_merged_coverage(records: Records, seed: int) -> Iterator[bytes]:
    """Yield Bismark's coverage of nine in ten CpGs, with the strands merged."""
    rng = random.Random(seed)
    count_columns = [
        f"{100 * methylated / total:.6g}\t{methylated}\t{total - methylated}"
        for total in range(1, 30)
        for methylated in range(total + 1)
    ]
    for name, bases in records:
        positions = [match.start() + 1 for match in re.finditer(b"CG", bases.upper()) if rng.random() < 0.9]
        yield encode_coverage(name, positions, rng.choices(count_columns, k=len(positions)))


def generate_regions(records: Records, count: int) -> Iterator[bytes]:
    """Yield count BED rows of 1 kb at random positions."""
    lengths = [(name, len(bases)) for name, bases in records]
    rng = random.Random(1)
    for name, length in rng.choices(lengths, k=count):
        start = rng.randrange(length)
        yield f"{name}\t{start}\t{start + 1000}\n".encode()


def generate_intervals(records: Records, count: int, is_nested: bool = False) -> Iterator[bytes]:
    """Yield count unsorted rows of BED4: sites, DMRs and peaks or, if is_nested, of any length up to their record's."""
    rng, lengths = random.Random(1), [(name, len(bases)) for name, bases in records]
    for number in range(count):
        name, record_length = rng.choice(lengths)
        length = rng.randint(1, record_length if is_nested else min(record_length, rng.choice([2, 500, 2000])))
        start = rng.randint(0, record_length - length)
        yield f"{name}\t{start}\t{start + length}\tr{number}\n".encode()
