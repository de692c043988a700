"""Compares every column of cpgscan annotate with the result of bedtools."""

import gzip
import os
import random
import re
import subprocess
import tempfile
import unittest
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from annotate_rows import build_bedtools_command

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
GENOMES = Path(os.environ.get("CPGSCAN_GENOMES", "")).resolve()
ANNOTATION = GENOMES.parent / "annotation"
needs_real_files = unittest.skipUnless(os.environ.get("CPGSCAN_GENOMES"), "CPGSCAN_GENOMES is not set")

Sequences = dict[str, str]


def read_text(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()


def read_sequences(path: Path) -> Sequences:
    records = (record.partition("\n") for record in read_text(path).split(">")[1:])
    return {header.split()[0]: letters.replace("\n", "").upper() for header, _, letters in records}


def generate_intervals(sequences: Sequences) -> Iterator[tuple[str, int, int]]:
    """Yield intervals at the ends of sequences, in and around gaps, and at random, some of them nested."""
    rng = random.Random(1)
    for name, letters in sequences.items():
        length = len(letters)
        spans = [(0, length), (0, 1), (length - 1, length)]
        for gap in re.finditer("N+", letters):
            spans += [gap.span(), (gap.start(), gap.start() + 1), (gap.start() - 50, gap.end() + 1)]
        for _ in range(1000):
            start, size = rng.randrange(length), rng.choice([1, 2, rng.randint(3, 500), rng.randint(3, 20_000)])
            spans += [(start, start + size), (start + size // 3, start + size // 2)]
        clipped = ((max(0, start), min(end, length)) for start, end in spans)
        yield from ((name, start, end) for start, end in clipped if start < end)


def pool_strands(path: Path, sequences: Sequences) -> str:
    """Return the calls of Bismark's coverage or of bedMethyl as coverage with one row for each CpG."""
    methylated, total = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for row in map(str.split, read_text(path).splitlines()):
        if len(row) == 6:
            position, methylated_reads, reads = int(row[1]) - 1, int(row[4]), int(row[4]) + int(row[5])
        else:
            position, methylated_reads, reads = int(row[1]), int(row[11]), int(row[9])
        for start in (position, position - 1):
            if reads > 0 and start >= 0 and sequences[row[0]].startswith("CG", start):
                methylated[row[0], start] += methylated_reads
                total[row[0], start] += reads
    return "".join(
        f"{name}\t{start + 1}\t{start + 1}\t.\t{count}\t{total[name, start] - count}\n"
        for (name, start), count in methylated.items()
    )


def convert_ensembl_gff3(text: str) -> Iterator[str]:
    """Yield the genes and transcripts of Ensembl's GFF3 as GTF."""
    for row in (line.split("\t") for line in text.splitlines() if not line.startswith("#")):
        attributes = dict(pair.split("=", 1) for pair in row[8].split(";"))
        kind, _, identifier = attributes.get("ID", "").partition(":")
        if kind in ("gene", "transcript"):
            gene_id, name = attributes.get("Parent", attributes["ID"]), attributes.get("Name", identifier)
            yield "\t".join([*row[:2], kind, *row[3:8], f'gene_id "{gene_id}"; gene_name "{name}";\n'])


def convert_exons(text: str) -> Iterator[str]:
    """Yield GTF rows for the genes and transcripts that the exons in text span."""
    groups = defaultdict[tuple[str, str], list[list[str]]](list)
    for row in (line.split("\t") for line in text.splitlines() if not line.startswith("#")):
        gene_id, transcript_id, *_ = row[8].split(";")
        groups["gene", gene_id].append(row)
        groups["transcript", transcript_id].append(row)
    for (kind, _), rows in groups.items():
        start, end = min(int(row[3]) for row in rows), max(int(row[4]) for row in rows)
        yield "\t".join([*rows[0][:2], kind, str(start), str(end), *rows[0][5:]]) + "\n"


def read_as_gtf(path: Path) -> str:
    """Return an annotation as GTF that has rows for its genes."""
    text = read_text(path)
    if ".gff3" in path.suffixes:
        return "".join(convert_ensembl_gff3(text))
    return text if "\tgene\t" in text else "".join(convert_exons(text))


class BedtoolsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write_file(self, name: str, text: str) -> Path:
        (self.directory / name).write_text(text)
        return self.directory / name

    def check_tables(self, sequences: Sequences, genes: Path, samples: list[Path], *models: str) -> None:
        """Compare the tables of seeded intervals, of windows and of each kind of feature."""
        genome = self.write_file("genome.fa", "".join(f">{name}\n{letters}\n" for name, letters in sequences.items()))
        pooled = [self.write_file(f"{i}.cov", pool_strands(path, sequences)) for i, path in enumerate(samples)]
        rows = [f"{name}\t{start}\t{end}\tr{start}\n" for name, start, end in generate_intervals(sequences)]
        random.Random(1).shuffle(rows)
        sources = [f"--intervals={self.write_file('seeded.bed', ''.join(rows))}", "--windows=5000"]
        sources += [f"--features={kind}" for kind in ("context", "promoters", "genes")]
        islands, zones = self.directory / "islands.tsv", self.directory / "zones.bed"

        for model in models:
            common: list[str | Path] = ["-q", genome, "-m", model, "--genes", genes]
            common += [f"--methylation=s{i}={path}" for i, path in enumerate(samples)]
            subprocess.run(["cpgscan", *common, "-o", islands, "--context", zones], check=True)
            command = ["cpgscan", "annotate", *common]
            self.check_islands(subprocess.check_output([*command, "--features=islands"], text=True), read_text(islands))
            actual = [
                line.split("\t")
                for source in sources
                for line in subprocess.check_output([*command, source], text=True).splitlines()[1:]
            ]
            self.assertEqual(["\t".join(row[:4]) + "\n" for row in actual[: len(rows)]], rows)
            bedtools = build_bedtools_command(
                genome=genome,
                intervals=self.write_file("all.bed", "".join("\t".join(row[:4]) + "\n" for row in actual)),
                islands=self.write_file("islands.bed", read_text(islands).partition("\n")[2]),
                zones=zones,
                genes=self.write_file("genes.gtf", read_as_gtf(genes)),
                samples=pooled,
            )
            for row, expected in zip(actual, subprocess.check_output(bedtools, text=True).splitlines(), strict=True):
                self.assertEqual(row, expected.split("\t"), model)

    def check_islands(self, annotated: str, scanned: str) -> None:
        """Compare the columns that the table of --features islands shares with the island table."""
        tables = [[line.split("\t") for line in text.splitlines()] for text in (annotated, scanned)]
        actual, expected = ({column[0]: column[1:] for column in zip(*table, strict=True)} for table in tables)
        row_count = len(expected["id"])
        expected |= {"island": expected["id"], "context": ("island",) * row_count, "islandDistance": ("0",) * row_count}
        self.assertEqual(actual, {name: expected[name] for name in actual})

    def test_simulated_files(self) -> None:
        letters = read_sequences(TESTDATA / "example.fa.gz")["sim1"]
        # The gaps lie at the start, in two islands, beside one, across a shore and at the end.
        for start, length in [(0, 300), (24_000, 5), (27_500, 60), (28_401, 400), (173_000, 3000), (399_000, 1000)]:
            letters = letters[:start] + "N" * length + letters[start + length :]
        sequences = {"sim1": letters, "no_island": letters[100_000:110_000], "only_gap": "N" * 500}
        samples = sorted(TESTDATA.glob("example*.cov.gz"))
        self.check_tables(sequences, TESTDATA / "example.gtf", samples, "auto", "undepleted", "ucsc", "takai-jones")

    @needs_real_files
    def test_three_human_samples(self) -> None:
        gtf = "".join(read_text(ANNOTATION / f"gencode-{name}.gtf.gz") for name in ("19", "genes-only"))
        samples = [GENOMES / f"human/colon-{number}.cov.gz" for number in (1, 2, 3)]
        sequences = read_sequences(GENOMES / "human/genome.fa.gz")
        self.check_tables(sequences, self.write_file("gencode.gtf", gtf), samples, "auto")

    @needs_real_files
    def test_ensembl_genes_and_modkit_calls(self) -> None:
        chr21 = "hg19_chr21_36000000"
        sequences = read_sequences(ANNOTATION / "modkit.fa.gz")
        sequences[chr21] = read_sequences(GENOMES / "human/genome.fa.gz")[chr21]
        self.check_tables(sequences, ANNOTATION / "ensembl.gff3.gz", [ANNOTATION / "modkit.bedmethyl.gz"], "auto")
