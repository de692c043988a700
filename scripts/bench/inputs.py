"""The benchmark's input files, each of which is generated once and only if a command reads it."""

import json
import os
import subprocess
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

from annotations import (
    BASES_PER_GENE,
    generate_coverage,
    generate_gtf,
    generate_intervals,
    generate_merged_coverage,
    generate_regions,
)
from sequences import (
    HARD_MASK_TABLE,
    Records,
    encode_fasta,
    encode_genbank,
    encode_two_bit,
    generate_tandem_array,
    read_bases,
    resize_bases,
    split_records,
)

CHROMOSOME_COUNT = 24
BASES_PER_INTERVAL = 100  # so that 300 Mb has 3 million intervals
SAMPLE_COUNT = 3
# A name with this prefix is a hard link that has a samtools index. The file that it links to has none.
INDEXED_PREFIX = "indexed-"
# Only bgzip and zstd get threads, because only their output has the same structure with and without them.
COMPRESSORS = {
    ".gz": ["gzip", "-c"],
    ".bgz": ["bgzip", "-c", f"--threads={os.cpu_count()}"],
    ".zst": ["zstd", "-cq", "-T0"],
    ".xz": ["xz", "-c", "-T1"],
    ".bz2": ["bzip2", "-c"],
}

Generator = Callable[[], Iterable[bytes]]


def generate_chain_model(state_count: int) -> Iterator[bytes]:
    """Yield a model file in which an island is a chain of state_count states, and so has at least that length."""

    def build_state(index: int, transitions: dict[int, float]) -> dict[str, object]:
        return {
            "name": str(index),
            "label": "island" if index else "background",
            "start": 0 if index else 1,
            "transitions": transitions,
            "emissions": {"": [0.2, 0.3, 0.3, 0.2] if index else [0.3, 0.2, 0.2, 0.3]},
        }

    states = [build_state(0, {0: 0.9999, 1: 0.0001}), *(build_state(i, {i + 1: 1}) for i in range(1, state_count))]
    states.append(build_state(state_count, {state_count: 0.999, 0: 0.001}))
    yield json.dumps({"version": 1, "alphabet": "ACGT", "report": ["island"], "states": states}).encode()


def split_chromosomes(bases: bytes) -> Records:
    return split_records(bases, -(-len(bases) // CHROMOSOME_COUNT))


def add_position_suffixes(records: Records, strand: str) -> Records:
    """Name each record as bedtools getfasta names a subsequence."""
    return ((f"{name}:1000-{1000 + len(bases)}({strand})", bases) for name, bases in records)


class Inputs:
    """Maps the name of an input to its path in directory, and generates the files.

    A name is a key of generators, with an optional INDEXED_PREFIX and an optional suffix from COMPRESSORS.
    """

    def __init__(self, directory: Path, sources: list[Path], bacteria: list[Path], size: int, cpgscan: Path) -> None:
        self.directory, self.sources, self.bacteria, self.cpgscan = directory, sources, bacteria, cpgscan
        self.size = size  # the number of bases in a full-size genome
        self.generators = self.list_genome_generators() | self.list_annotation_generators()
        self.locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def __getitem__(self, name: str) -> Path:
        """Return the path of an input, which need not exist yet."""
        return self.directory / name

    def find_names(self, arguments: Iterable[str | Path]) -> list[str]:
        """Return the names of the inputs whose paths end any of the arguments."""
        names = (str(argument).partition(f"{self.directory}{os.sep}")[2] for argument in arguments)
        return [name for name in dict.fromkeys(names) if name]

    def create_files(self, names: Iterable[str]) -> None:
        """Create the missing files. Compressors run in the background while Python generates the next file."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            compressions = []
            for name in names:
                if Path(name).suffix not in COMPRESSORS:
                    self.create_file(name)
                elif not self[name].exists():
                    self.create_file(Path(name).stem.removeprefix(INDEXED_PREFIX))
                    compressions.append(pool.submit(self.create_file, name))
            for compression in compressions:
                compression.result()

    def create_file(self, name: str) -> Path:
        """Create an input unless it exists, and return its path. An interrupted call leaves no file of that name."""
        path, partial_path = self[name], self[f"{name}.{os.getpid()}.partial"]
        with self.locks[name]:
            if path.exists():
                return path
            if name.startswith(INDEXED_PREFIX):
                target = self.create_file(name.removeprefix(INDEXED_PREFIX))
                index_flags = ["--fai-idx", f"{path}.fai", "--gzi-idx", f"{path}.gzi"]
                subprocess.run(["samtools", "faidx", *index_flags, str(target)], check=True)
                path.hardlink_to(target)
                return path
            with partial_path.open("wb") as output:
                if path.suffix in COMPRESSORS:
                    subprocess.run([*COMPRESSORS[path.suffix], self.create_file(path.stem)], stdout=output, check=True)
                else:
                    output.writelines(self.generators[name]())
            return partial_path.rename(path)

    def list_genome_generators(self) -> dict[str, Generator]:
        size = self.size
        return {
            "genome.fa": lambda: encode_fasta(self.get_chromosomes()),
            "genome.2bit": lambda: encode_two_bit(self.get_chromosomes()),
            "genome.gb": lambda: encode_genbank(self.get_chromosomes(), BASES_PER_GENE),
            "one.fa": lambda: encode_fasta([("chr1", self.bases)]),
            "fifth.fa": lambda: encode_fasta([("chr1", self.bases[: size // 5])]),
            "tenth.fa": lambda: encode_fasta([("chr1", self.bases[: size // 10])]),
            "hundredth.fa": lambda: encode_fasta([("chr1", self.bases[: size // 100])]),
            "tenfold.fa": lambda: [b">chr1\n", *[self.bases] * 10, b"\n"],
            "2kb.fa": lambda: encode_fasta(self.get_small_genome(2000)),
            "2kb.gb": lambda: encode_genbank(self.get_small_genome(2000), BASES_PER_GENE),
            "10kb.fa": lambda: encode_fasta(self.get_small_genome(10_000)),
            "scaffolds.fa": lambda: encode_fasta(self.get_scaffolds()),
            "contigs.fa": lambda: encode_fasta(split_records(self.bases, 20_000, "contig_")),
            "crlf.fa": lambda: encode_fasta(self.get_chromosomes(), b"\r\n"),
            "hard-masked.fa": lambda: self.encode_genome(self.bases.translate(HARD_MASK_TABLE)),
            "half-n.fa": lambda: self.encode_genome(self.interleave_gaps()),
            "islands.fa": lambda: self.encode_genome(self.extract_islands()),
            "bacteria.fa": lambda: self.encode_genome(read_bases(self.bacteria)),
            "mixed.fa": lambda: encode_fasta(self.build_mixed_genome(self.bases, size // 10)),
            "mixed-4kb.fa": lambda: encode_fasta(self.build_mixed_genome(self.get_known_bases(4000), 2000)),
            "array.fa": lambda: encode_fasta([("chr1", self.embed_tandem_array())]),
            "repeats.fa": lambda: encode_fasta(self.build_repeat_records()),
            "cg.fa": lambda: encode_fasta([("chr1", resize_bases(b"CG", size))]),
            "subsequences.fa": lambda: encode_fasta(add_position_suffixes(self.get_chromosomes(), "-")),
            "short-subsequences.fa": lambda: encode_fasta(add_position_suffixes(self.get_scaffolds(), "+")),
            "adjacent.fa": lambda: encode_fasta(
                (f"chr1:{start}-{end}(+)", self.bases[start:end]) for start, end in self.list_adjacent_ranges()
            ),
        }

    def list_annotation_generators(self) -> dict[str, Generator]:
        def generate_sample(seed: int) -> Iterator[bytes]:
            return generate_merged_coverage(self.get_chromosomes(), seed)

        interval_count = self.size // BASES_PER_INTERVAL
        return {
            **{f"sample{index}.cov": partial(generate_sample, index) for index in range(SAMPLE_COUNT)},
            "intervals.bed": lambda: generate_intervals(self.get_chromosomes(), interval_count),
            "tenth-intervals.bed": lambda: generate_intervals(self.get_chromosomes(), interval_count // 10),
            "nested-intervals.bed": lambda: generate_intervals(self.get_chromosomes(), interval_count // 10, True),
            "2kb-intervals.bed": lambda: generate_intervals(self.get_small_genome(2000), 20),
            "genome-islands.bed": lambda: [self.scan_genome("genome.fa")],
            "genome-context.bed": lambda: [self.scan_genome("genome.fa", "-o", os.devnull, "--context", "-")],
            "genome.gtf": lambda: generate_gtf(self.get_chromosomes()),
            "genome.cov": lambda: generate_coverage(self.get_chromosomes()),
            "2kb.gtf": lambda: generate_gtf(self.get_small_genome(2000)),
            "2kb.cov": lambda: generate_coverage(self.get_small_genome(2000)),
            "regions.bed": lambda: generate_regions(self.get_chromosomes(), 30_000),
            "adjacent.bed": lambda: (f"chr1\t{start}\t{end}\n".encode() for start, end in self.list_adjacent_ranges()),
            "fifth-islands.bed": lambda: [self.scan_genome("fifth.fa")],
            "chain-2000.json": lambda: generate_chain_model(2000),
            "chain-20000.json": lambda: generate_chain_model(20_000),
        }

    @cached_property
    def bases(self) -> bytes:
        return resize_bases(read_bases(self.sources), self.size)

    def get_chromosomes(self) -> Records:
        return split_chromosomes(self.bases)

    def get_scaffolds(self) -> Records:
        return split_records(self.bases, 300, "scaffold_")

    def get_known_bases(self, length: int) -> bytes:
        """Return length bases other than N from the middle of the genome, because its start may be a telomere."""
        start = self.size // 2
        return self.bases[start : start + 10**7].translate(None, b"Nn")[:length]

    def get_small_genome(self, length: int) -> Records:
        return [("chr1", self.get_known_bases(length))]

    def list_adjacent_ranges(self) -> list[tuple[int, int]]:
        """Return one range of 600 bases for every 10 kb of the genome, each starting where the previous one ends."""
        return [(600 * index, 600 * (index + 1)) for index in range(self.size // 10**4)]

    def encode_genome(self, bases: bytes) -> Iterator[bytes]:
        """Yield FASTA of bases, resized to a full-size genome and split into chromosomes."""
        return encode_fasta(split_chromosomes(resize_bases(bases, self.size)))

    def scan_genome(self, name: str, *flags: str) -> bytes:
        """Return the standard output of a scan of an input."""
        command = [str(self.cpgscan), "-q", str(self.create_file(name)), *flags]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    def extract_islands(self) -> bytes:
        rows = map(bytes.split, self.scan_genome("one.fa").splitlines())
        return b"".join(self.bases[int(row[1]) : int(row[2])] for row in rows)

    def interleave_gaps(self) -> bytes:
        return b"".join(self.bases[start : start + 5000] + b"N" * 5000 for start in range(0, self.size // 2, 5000))

    def embed_tandem_array(self) -> bytes:
        """Return the genome with a fifteenth of its bases, from the middle on, replaced by one array."""
        start, length = self.size // 2, self.size // 15
        return self.bases[:start] + generate_tandem_array(length) + self.bases[start + length :]

    def build_repeat_records(self) -> Records:
        units = [b"A", b"G", b"CA", b"AT", b"CG", b"CAG", b"CGG", b"GGAAT", b"TTAGGG", b"AGGGGG"]
        units.append(self.get_known_bases(171))
        return ((f"repeat{index}", resize_bases(unit, self.size // len(units))) for index, unit in enumerate(units))

    def build_mixed_genome(self, bases: bytes, bacterial_length: int) -> Records:
        """Replace the first bacterial_length of bases by bacterial records of at most 4 Mb."""
        yield from split_records(resize_bases(read_bases(self.bacteria), bacterial_length), 4 * 10**6, "bacterium")
        yield from split_records(bases[bacterial_length:], -(-self.size // CHROMOSOME_COUNT))
