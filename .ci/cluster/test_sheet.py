"""The sample sheet, as people save it."""

import tempfile
import unittest
from pathlib import Path

from sample_sheet import MethylationFile, Sample, SheetError, read_sheet

CLEAN = "name,genome,model\na,my genomes/é.fa,\nb,/data/b.fa,mouse\nc,c.fa,my.json\n"


class SheetTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def read_samples(self, text: str, encoding: str = "utf-8") -> list[Sample]:
        path = self.directory / "samples.csv"
        path.write_bytes(text.encode(encoding))
        return list(read_sheet(path).values())

    def test_saved_forms(self) -> None:
        expected = [
            Sample("a", f"{self.directory}/my genomes/é.fa", "auto"),
            Sample("b", "/data/b.fa", "mouse"),
            Sample("c", f"{self.directory}/c.fa", f"{self.directory}/my.json"),
        ]
        for text in (
            CLEAN,
            CLEAN.rstrip(),
            CLEAN.replace(",", "\t"),
            "sep=;\n" + CLEAN.replace(",", ";"),
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.replace("\n", "\n,,\n\n"),
            CLEAN.replace("\n", ",,\n"),
            CLEAN.replace(",", "\u00a0, "),
            CLEAN.replace(",\n", "\n"),
            "Our genomes,,\n\n" + CLEAN + "#d,d.fa\n# a comment, with, many, commas\n",
            '"Genome","Notes","NAME","Model"\nmy genomes/é.fa,"two\nlines, ""quoted""",a\n'
            + "/data/b.fa,,b,mouse\nc.fa,,c,my.json\n",
            'notes,name,genome,model\n#1,a,my genomes/é.fa\n"x\n#y",b,/data/b.fa,mouse\n,c,c.fa,my.json\n',
        ):
            with self.subTest(text):
                self.assertEqual(self.read_samples(text), expected)

    def test_no_model_column(self) -> None:
        self.assertEqual(self.read_samples("name,genome\na,~/a.fa\n"), [Sample("a", f"{Path.home()}/a.fa", "auto")])

    def test_genes_and_methylation(self) -> None:
        [a, b] = self.read_samples("Methylation,name,genome,genes\n/m.bed,a,/a.fa,a.gtf\n,b,/b.fa\n")
        self.assertEqual(
            a.list_options(), [("--model", "auto"), ("--genes", f"{self.directory}/a.gtf"), ("--methylation", "/m.bed")]
        )
        self.assertEqual(b.list_options(), [("--model", "auto")])

    def test_several_methylation_files(self) -> None:
        for header in ("methylation,methylation", "methylation,methylation.1", "Methylation 1,methylation_2"):
            with self.subTest(header):
                [a, b] = self.read_samples(f"name,genome,{header},Methylation.Liver\na,/a,/1,/2;x=y,/3\nb,/b,,/4\n")
                self.assertEqual([value for _, value in a.list_options()], ["auto", "/1", "/2;x=y", "Liver=/3"])
                self.assertEqual(a.list_files(), ["/a", "/1", "/2;x=y", "/3"])
                self.assertEqual(b.methylation, (MethylationFile("/4"),))

    def test_other_columns_are_ignored(self) -> None:
        self.read_samples("name,genome,genus,gender,notes,method\na,a.fa,Mus,f,none,ONT\n")

    def test_invalid_sheets(self) -> None:
        for text, message in (
            ("", "no header"),
            ("a,a.fa\n", "no header"),
            ("name,genome\n,\n", "no genomes"),
            ("name,genome,genome\na,a.fa,b.fa\n", "two columns are called 'genome'"),
            ("name,genome,models\na,a.fa,mouse\n", "'models' is not read"),
            ("name,genome,gene\na,a.fa,a.gtf\n", "'gene' is not read"),
            ("name,genome,methylation,methylation_liver\na,a.fa,1,2\n", "'methylation_liver' is not read"),
            ("name,genome,methylation,metylation\na,a.fa,1,2\n", "'metylation' is not read"),
            (CLEAN + "A,d.fa\n", "line 5: the name 'A' is already on line 2"),
            (CLEAN + "d,\n", "line 5: d has no genome"),
            (CLEAN + "d,one,two.fa,mouse\n", "line 5: more cells"),
            (CLEAN + 'd,"d.fa\ne,e.fa\n', "line 5: .*check the quotes"),
            (CLEAN + 'd,"d\n.fa"\n', "line 5: .*line break"),
        ):
            with self.subTest(text), self.assertRaisesRegex(SheetError, "samples.csv: .*" + message):
                self.read_samples(text)

    def test_unsafe_names(self) -> None:
        for name in (
            "",
            "..",
            "../a",
            "a/b",
            "a b",
            "-a",
            "=1+1",
            "{a}",
            "$(a)",
            "a.context",
            "genomes_mqc",
            "a" * 201,
        ):
            with self.subTest(name), self.assertRaisesRegex(SheetError, "line 5: the name .* cannot name a file"):
                self.read_samples(f"{CLEAN}{name},d.fa\n")

    def test_other_encoding(self) -> None:
        with self.assertRaisesRegex(SheetError, "CSV UTF-8"):
            self.read_samples(CLEAN, "utf-16")
