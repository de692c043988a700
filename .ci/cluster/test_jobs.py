"""The workflow, the array script and their manual. Needs cpgscan on the PATH and a running Slurm."""

import csv
import gzip
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).parents[2]
SNAKEMAKE = ("snakemake", "-s", "scripts/workflow/Snakefile")
LOCAL = ("--cores", "4", "--keep-going")
SLURM = ("--profile", "scripts/workflow/slurm")
# These characters are syntax to a shell, to Snakemake or to a CSV reader.
SPECIAL_NAME = '-é $(touch ran) `touch ran`; it\'s "{name}" {0} {, *.fa.gz'


def run_cpgscan(*arguments: str) -> bytes:
    return subprocess.check_output(("cpgscan", "--quiet", *arguments))


def read_manual_blocks(language: str) -> str:
    return subprocess.check_output((ROOT / "scripts/code-blocks", language, ROOT / "docs/cluster.md"), text=True)


def write_genome(path: str, seed: int) -> None:
    Path(path).write_bytes(gzip.compress(run_cpgscan("simulate", "--length=1000000", f"--seed={seed}"), 1))


def find_cpgs(path: str) -> list[int]:
    """Return the 1-based positions of the CpGs in a genome of one sequence."""
    bases = b"".join(gzip.decompress(Path(path).read_bytes()).splitlines()[1:])
    return [match.start() + 1 for match in re.finditer(b"CG", bases)]


def write_sheet(rows: Mapping[str, tuple[str, ...]]) -> None:
    """Save samples.csv as Excel does, from the cells after each name."""
    with open("samples.csv", "w", encoding="utf-8-sig", newline="") as file:
        header = ("Name", "Genome", "Model", "Genes", "Methylation", "Methylation.second")
        csv.writer(file).writerows([header, ("", "", ""), *((n, *r) for n, r in rows.items())])


def read_table() -> dict[str, dict[str, str]]:
    with open("results/genomes.tsv", encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file, delimiter="\t")}


def read_statuses() -> dict[str, str]:
    return {name: row["status"] for name, row in read_table().items()}


def list_results() -> set[str]:
    return set(os.listdir("results")) - {"genomes.tsv", "genomes_mqc.json"}


def list_file_names(names: str, suffixes: str = "bed bb islands.tsv context.bed json html") -> set[str]:
    return {f"{name}.{suffix}" for name in names.split() for suffix in suffixes.split()}


class JobTest(unittest.TestCase):
    def setUp(self) -> None:
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(os.chdir, ROOT)
        shutil.copytree(ROOT / "scripts", "scripts")
        os.mkdir("genomes")
        for seed, name in enumerate(("human", "mouse", "dog")):
            write_genome(f"genomes/{name}.fa.gz", seed)
        Path("cut.fa.gz").write_bytes(Path("genomes/dog.fa.gz").read_bytes()[:200_000])

    def run_command(self, *command: str, succeeds: bool = True) -> str:
        process = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
        self.assertEqual(process.returncode == 0, succeeds, process.stderr)
        return process.stderr

    def run_workflow(self, options: tuple[str, ...], *, scans: str, succeeds: bool = True) -> None:
        """Run the workflow, which must scan exactly the genomes named in scans."""
        before = {log: log.stat().st_mtime_ns for log in Path("logs").glob("*.log")}
        messages = self.run_command(*SNAKEMAKE, *options, succeeds=succeeds)
        scanned = {log.stem for log in Path("logs").glob("*.log") if log.stat().st_mtime_ns != before.get(log)}
        self.assertEqual(scanned, set(scans.split()), messages)

    def assert_direct(self, name: str, genome: str, model: str, formats: str = "bed bb") -> None:
        """Require the results of a direct run."""
        for suffix in formats.split():
            run_cpgscan("-m", model or "auto", "-o", f"direct.{suffix}", "--", genome)
            expected = Path(f"direct.{suffix}").read_bytes()
            self.assertTrue(expected)
            self.assertEqual(Path(f"results/{name}.{suffix}").read_bytes(), expected)

    def fail_and_resume(self, options: tuple[str, ...]) -> None:
        shutil.copy("genomes/mouse.fa.gz", SPECIAL_NAME)
        Path(SPECIAL_NAME + ".json").write_bytes(run_cpgscan("model", "durbin"))
        rows = {
            "cut": ("cut.fa.gz", ""),
            "human": ("genomes/human.fa.gz", ""),
            "odd": (SPECIAL_NAME, SPECIAL_NAME + ".json"),
        }
        write_sheet(rows)
        self.run_workflow(options, scans="cut human odd", succeeds=False)
        self.assertEqual(list_results(), list_file_names("human odd"))
        self.assertEqual(read_statuses(), {"cut": "failed", "human": "ok", "odd": "ok"})
        self.assertIn("cut.fa.gz", read_table()["cut"]["error"])

        write_genome("cut.fa.gz", 7)
        self.run_workflow(options, scans="cut")
        for name, (genome, model) in rows.items():
            self.assert_direct(name, genome, model and os.path.abspath(model))
            self.assertEqual(int(read_table()[name]["islands"]), Path(f"results/{name}.bed").read_text().count("\n"))
        self.assertFalse(Path("ran").exists())

    def test_truncated_genome(self) -> None:
        os.chdir(shutil.copytree(".", "my project", ignore=shutil.ignore_patterns("my project")))
        self.fail_and_resume(LOCAL)

    def test_truncated_genome_on_slurm(self) -> None:
        self.fail_and_resume(SLURM)
        self.assertEqual(len(list(Path(".snakemake/slurm_logs").rglob("*.log"))), 4)

    def test_missing_genome_and_bad_models(self) -> None:
        Path("bad.json").write_text("{}")
        dog = "genomes/dog.fa.gz"
        write_sheet({"gone": ("{gone}.fa", ""), "sum": (dog, "=1+1"), "bad": (dog, "bad.json"), "dog": (dog, "mouse")})
        self.run_workflow(LOCAL, scans="gone sum bad dog", succeeds=False)
        self.assertEqual(list_results(), list_file_names("dog"))
        self.assertEqual(
            [(row["status"], row["model"]) for row in read_table().values()],
            [("failed", "auto"), ("failed", "'=1+1"), ("failed", os.path.abspath("bad.json")), ("ok", "mouse")],
        )
        self.run_workflow(LOCAL, scans="gone sum bad", succeeds=False)

        write_sheet({"dog": (dog, "mouse")})
        self.run_workflow(LOCAL, scans="")
        self.assertEqual(read_statuses(), {"dog": "ok"})

    def test_changes_are_redone(self) -> None:
        human, mouse, dog = (f"genomes/{name}.fa.gz" for name in ("human", "mouse", "dog"))
        Path("my.json").write_bytes(run_cpgscan("model", "mouse"))
        rows = {"a": (human, ""), "b": (human, ""), "c": (dog, ""), "d": (human, "my.json"), "same": (human, "")}
        write_sheet(rows)
        self.run_workflow(LOCAL, scans="a b c d same")

        rows |= {"a": (mouse, ""), "b": (human, "durbin")}
        write_sheet(rows)
        write_genome(dog, 9)
        os.utime(dog, (1e9, 1e9))  # older than its results, as a download may be
        Path("my.json").write_bytes(run_cpgscan("model", "durbin"))
        self.run_workflow(LOCAL, scans="a b c d")
        for name, row in rows.items():
            self.assert_direct(name, *row)

    def test_results_are_kept_without_their_genome(self) -> None:
        dog = "genomes/dog.fa.gz"
        write_sheet({"dog": (dog, "")})
        self.run_workflow(LOCAL, scans="dog")
        before, islands = (
            {name: Path("results", name).read_bytes() for name in list_results()},
            read_table()["dog"]["islands"],
        )
        os.remove(dog)
        self.run_workflow((*LOCAL, "--forceall"), scans="")
        self.assertEqual((read_statuses(), read_table()["dog"]["islands"]), ({"dog": "kept"}, islands))
        self.assertIn("dog.fa.gz has gone", read_table()["dog"]["error"])

        write_sheet({"dog": ("genomes/dgo.fa.gz", "")})
        self.run_workflow(LOCAL, scans="", succeeds=False)
        self.assertIn("dgo.fa.gz is missing", read_table()["dog"]["error"])
        self.assertEqual({name: Path("results", name).read_bytes() for name in list_results()}, before)

    def test_genes_methylation_and_multiqc(self) -> None:
        dog = "genomes/dog.fa.gz"
        name, start = run_cpgscan(dog).decode().split("\t")[:2]
        Path("genes.gtf").write_text(f'{name}\tt\texon\t{start}\t{int(start) + 99}\t.\t+\t.\tgene_id "Abc1";\n')
        Path("calls.cov").write_text("".join(f"{name}\t{i}\t{i}\t10\t1\t9\n" for i in find_cpgs(dog)))
        Path("<b>.json").write_bytes(run_cpgscan("model", "durbin"))
        write_sheet(
            {"dog": (dog, "", "genes.gtf", "calls.cov"), "other": (dog, "<b>.json", "", "calls.cov", "calls.cov")}
        )
        self.run_workflow(LOCAL, scans="dog other")
        run_cpgscan(dog, "--genes=genes.gtf", "--methylation=calls.cov", "-o", "islands.tsv", "--context=context.bed")
        self.assertIn("\tAbc1\t", Path("islands.tsv").read_text())
        for direct in ("islands.tsv", "context.bed"):
            self.assertEqual(Path(f"results/dog.{direct}").read_text(), Path(direct).read_text())
        self.assertRegex(
            Path("results/other.islands.tsv").read_text(), r"\tcalls\.methylation\t.*\tsecond\.methylation\t"
        )
        row = read_table()["dog"]
        self.assertEqual((row["model"], row["modelAuto"]), ("mammal", "1"))
        self.assertEqual((row["genesWithIslandShare"], row["islandsUnmethylatedShare"]), ("1", "1"))
        promoters = Path("islands.tsv").read_text().count("\tpromoter\t")
        self.assertAlmostEqual(float(row["islandsAtPromoterShare"]), promoters / int(row["islands"]), places=3)

        self.run_command("multiqc", "results")
        [shown] = json.loads(Path("multiqc_data/multiqc_data.json").read_bytes())["report_saved_raw_data"].values()
        self.assertEqual(
            {name: row["islands"] for name, row in shown.items()},
            {name: int(row["islands"]) for name, row in read_table().items()},
        )
        self.assertNotIn("<b>.json", Path("multiqc_report.html").read_text())

        Path("genes.gtf").write_text(Path("genes.gtf").read_text().replace("Abc1", "Abc12"))
        self.run_workflow(LOCAL, scans="dog")

    def test_old_result_is_not_tabulated(self) -> None:
        write_sheet({"a": ("genomes/dog.fa.gz", "")})
        self.run_workflow(LOCAL, scans="a")
        shutil.rmtree(".snakemake")
        write_sheet({"a": ("genomes/dog.fa.gz", "mouse")})
        self.run_workflow(LOCAL, scans="", succeeds=False)
        self.assertEqual(read_statuses(), {"a": "not run"})

    def test_invalid_sheet_starts_nothing(self) -> None:
        write_sheet({"dog": ("genomes/dog.fa.gz", ""), "../a": ("genomes/dog.fa.gz", "")})
        self.assertIn("samples.csv: line 4: the name '../a'", self.run_command(*SNAKEMAKE, *LOCAL, succeeds=False))
        self.assertFalse(Path("results").exists())

    def test_array(self) -> None:
        shutil.copy("genomes/dog.fa.gz", SPECIAL_NAME)
        shutil.copy("genomes/dog.fa.gz", "mouse.fa.gz")
        os.mkdir("results")
        Path("results/cut.bed").write_text("of an earlier run")
        genomes = ("genomes/human.fa.gz", "cut.fa.gz", SPECIAL_NAME, "genomes/mouse.fa.gz", "mouse.fa.gz")
        submit = ("env", "CPGSCAN_MODEL=durbin", "sbatch", "--wait")
        self.run_command(*submit, "--array=1-6", "scripts/array.sbatch", *genomes, succeeds=False)
        odd = SPECIAL_NAME.removesuffix(".fa.gz")
        self.assertEqual(list_results(), {f"{n}.{s}" for n in ("human", odd) for s in ("bed", "json", "html")})
        self.assert_direct("human", genomes[0], "durbin", "bed")
        self.assert_direct(odd, SPECIAL_NAME, "durbin", "bed")
        for task, message in ((2, "cut.fa.gz"), (4, "would both write"), (6, "--array=1-5")):
            self.assertIn(message, next(Path().glob(f"cpgscan-*_{task}.log")).read_text())

        write_genome("cut.fa.gz", 7)
        self.run_command(*submit, "--array=2", "scripts/array.sbatch", *genomes)
        self.assert_direct("cut", "cut.fa.gz", "durbin", "bed")

    def test_array_of_more_genomes_than_tasks(self) -> None:
        genomes = [f"genomes/g{i}.fa" for i in range(1, 2004)]
        for genome in genomes:
            Path(genome).write_text(">a\nACGT\n")
        os.mkdir("results")
        Path("results/g1003.bed").write_text("of an earlier run")
        os.remove("genomes/g1003.fa")
        self.run_command("sbatch", "--wait", "--array=3,1000", "scripts/array.sbatch", *genomes, succeeds=False)
        self.assertEqual(list_results(), list_file_names("g3 g2003 g1000 g2000", "bed json html") | {"g1003.bed"})

        shutil.rmtree("results")
        self.run_command(
            "env", "CPGSCAN_TASKS=2", "sbatch", "--wait", "--array=1-2", "scripts/array.sbatch", *genomes[:5]
        )
        self.assertEqual(list_results(), list_file_names("g1 g2 g3 g4 g5", "bed json html"))

    def test_manual(self) -> None:
        shutil.copy("scripts/workflow/samples.csv", ".")
        self.assertEqual(read_manual_blocks("csv"), Path("samples.csv").read_text())
        self.run_command("bash", "-euc", read_manual_blocks("sh"))
        expected = run_cpgscan("genomes/human.fa.gz")
        for path in ("human.bed", "results/human.bed", "on-slurm/results/human.bed"):
            self.assertEqual(Path(path).read_bytes(), expected)
        self.assertEqual(json.loads(Path("on-slurm/results/mouse.json").read_bytes())["model"], "mouse")
