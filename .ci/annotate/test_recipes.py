"""Runs the recipes of docs/annotate.md, and checks what R and pandas load."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class RecipeTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.directory / "testdata").symlink_to(ROOT / "testdata")
        self.run_blocks("sh", ["bash", "-euo", "pipefail"])

    def run_blocks(self, language: str, interpreter: list[str], epilogue: str = "") -> list[str]:
        """Run the page's code in language, followed by epilogue, and return the words that they print."""
        code = subprocess.check_output([ROOT / "scripts/code-blocks", language, ROOT / "docs/annotate.md"], text=True)
        self.assertTrue(code)
        return subprocess.check_output(interpreter, input=code + epilogue, text=True, cwd=self.directory).split()

    def read_rows(self, path: str) -> list[dict[str, str]]:
        header, *rows = (line.split("\t") for line in (self.directory / path).read_text().splitlines())
        return [dict(zip(header, row, strict=True)) for row in rows]

    def list_expected_counts(self) -> list[str]:
        """Return the islands, and then the two count matrices by column."""
        rows = self.read_rows("counts.tsv")
        self.assertGreater(len(rows), 1)
        samples, counts = ["normal1", "normal2", "tumour"], ["methylatedReads", "totalReads"]
        columns = ["island", *(f"{sample}.{count}" for count in counts for sample in samples)]
        return [row[column] for column in columns for row in rows]

    def test_r_loads_count_matrix(self) -> None:
        epilogue = "stopifnot(is.integer(methylated), is.integer(total)); cat(rownames(total), methylated, total)\n"
        self.assertEqual(self.run_blocks("r", ["Rscript", "-"], epilogue), self.list_expected_counts())

    def test_pandas_loads_count_matrix(self) -> None:
        epilogue = "print(*total.index, *methylated.to_numpy().ravel('F'), *total.to_numpy().ravel('F'))\n"
        self.assertEqual(self.run_blocks("python", [sys.executable, "-"], epilogue), self.list_expected_counts())

    def test_dmrs_keep_their_columns_and_get_a_report(self) -> None:
        dmrs = self.read_rows("testdata/example-dmrs.bed")
        self.assertEqual([{name: row[name] for name in dmrs[0]} for row in self.read_rows("dmrs.tsv")], dmrs)
        self.assertIn("<svg", (self.directory / "dmrs.html").read_text())
