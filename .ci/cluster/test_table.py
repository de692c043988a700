"""The table of genomes, from the statistics that cpgscan writes. Needs cpgscan on the PATH."""

import contextlib
import csv
import io
import itertools
import json
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from genome_table import write_tables
from sample_sheet import MethylationFile, Sample


class TableTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write_file(self, name: str, text: str) -> str:
        (self.directory / name).write_text(text)
        return str(self.directory / name)

    def scan_sample(self, sample: Sample) -> None:
        options = itertools.chain.from_iterable(sample.list_options())
        command = ("cpgscan", *options, sample.genome, "--stats", f"{self.directory}/{sample.name}.json")
        subprocess.run(command, check=True, capture_output=True)

    def get_row(self, sample: Sample) -> dict[str, str]:
        with contextlib.redirect_stderr(io.StringIO()):
            write_tables(self.directory, [sample], f"{self.directory}/{{name}}.json", f"{self.directory}/{{name}}.log")
        with open(self.directory / "genomes.tsv", encoding="utf-8", newline="") as file:
            [row] = csv.DictReader(file, delimiter="\t")
        return row

    def test_sequences_and_bases_of_each_model(self) -> None:
        genome = ""
        for model, length in (("undepleted", 100_000), ("mammal", 300_000)):
            record = subprocess.check_output(
                ("cpgscan", "simulate", "-q", "-m", model, f"--length={length}"), text=True
            )
            genome += record.replace(">", f">{model}_")
        sample = Sample("a", self.write_file("a.fa", genome), "auto")
        self.scan_sample(sample)
        row = self.get_row(sample)
        self.assertEqual((row["model"], row["modelAuto"], row["modelAssumed"]), ("mammal", "1", "0"))
        self.assertEqual(row["models"], "mammal (1 sequence, 300000 bases); undepleted (1 sequence, 100000 bases)")

    def test_multiqc_gets_no_booleans(self) -> None:
        sample = Sample("a", self.write_file("a.fa", ">a\nACGT\n"), "auto")
        self.scan_sample(sample)
        self.get_row(sample)
        row = json.loads((self.directory / "genomes_mqc.json").read_bytes())["data"]["a"]
        self.assertEqual(json.dumps([row["modelAuto"], row["modelAssumed"]]), "[1, 1]")

    def test_several_methylation_samples(self) -> None:
        files = (
            MethylationFile(self.write_file("low.cov", "a\t1\t1\t0\t0\t9\n")),
            MethylationFile(self.write_file("high.cov", "a\t1\t1\t100\t9\t0\n"), "tumour"),
        )
        sample = Sample("a", self.write_file("a.fa", ">a\n" + "CG" * 200 + "\n"), "ucsc", methylation=files)
        self.scan_sample(sample)
        row = self.get_row(sample)
        self.assertEqual(
            (row["status"], row["methylationSamples"], row["islandsUnmethylatedShare"]), ("ok", "2", "0.5")
        )
        # A result of other samples is not tabulated, even if the last sample is the same.
        self.assertEqual(self.get_row(replace(sample, methylation=files[1:]))["status"], "not run")
