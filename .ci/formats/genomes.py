"""Build the test genomes from a simulated sequence, each in its own directory."""

import random
import sys
from collections.abc import Iterable
from pathlib import Path

# This has the composition of an island, but is a tandem array.
ARRAY = "GCGGCGCCCGGAGCGCGGCTCCGCGCCGAGCCCGCGGCCGCGCTGCGGGACGCGCGCCTCGCCGGC" * 12


def generate_island(length: int = 240) -> str:
    """Return new random DNA that is CpG-rich enough to be an island next to depleted DNA."""
    return "".join(random.choices("ACGT", weights=[1, 4, 4, 1], k=length))


def write_genome(directory: str, records: Iterable[tuple[str, str]]) -> None:
    Path(directory).mkdir(exist_ok=True)
    with open(Path(directory, "genome.fa"), "w", encoding="utf-8") as output:
        for name, bases in records:
            output.write(f">{name}\n")
            output.writelines(bases[i : i + 80] + "\n" for i in range(0, len(bases), 80))


def build_unknown_runs(depleted: str) -> str:
    """Return runs of N, on both sides of the minimum gap length, inside, next to and outside of islands."""
    flanks = (depleted[start : start + 1500] for start in range(0, len(depleted), 1500))
    return "".join(
        f"{next(flanks)}{generate_island(400)}{run}{generate_island(400)}"
        f"{next(flanks)}{run}{generate_island(400)}{run}{next(flanks)}{run}"
        for run in ["N", "N" * 9, "N" * 10, "n" * 100, "N" * 199, "N" * 200, "N" * 201, "N" * 3000]
    )


def main() -> None:
    random.seed(1)
    dna = "".join(Path(sys.argv[1]).read_text().splitlines()[1:])
    depleted = dna.replace("CG", "TG")
    gapped = ["N" * 5000, dna[:500_000], build_unknown_runs(depleted), "N" * 60_000, dna[500_000:1_000_000].lower()]
    expansion = generate_island(500) + "CGG" * 40 + "N" * 20 + "CGG" * 40 + generate_island(500)
    write_genome(
        "mixed",
        [
            ("chr2", "".join(gapped)),
            ("chr10", generate_island() + dna[1_000_000:1_500_000] + generate_island()),
            ("chrEmpty", ""),
            ("chrShortN", "N" * 100),
            ("chrLongN", "N" * 300),
            ("chrPadded", "N" * 50 + generate_island() + depleted[:5000] + generate_island() + "N" * 50),
            ("chr1", dna[1_500_000:]),
            ("chrDepleted", depleted[:20_000]),
            ("chrArray", depleted[:5000] + ARRAY + depleted[5000:10_000]),
            ("chrExpansion", depleted[:5000] + expansion + depleted[5000:10_000]),
        ],
    )
    write_genome("none", [("b", depleted[:300_000]), ("a", "N" * 50 + depleted[300_000:500_000])])
    island = generate_island()
    scaffolds = [(f"s{i * 7919 % 70_000}", island[i % 30 :] + depleted[i : i + 500]) for i in range(69_999)]
    write_genome("scaffolds", [*scaffolds, ("long", dna[:1_000_000])])
    flanked = island + depleted[:500]
    write_genome("million", ((f"scaffold_{i}", dna[i : i + 40] + flanked * (i % 997 == 0)) for i in range(1_000_000)))
    names = ["<script>console.error(1)</script>", "a;b=c,d&e%f", "=1+1", '"q', "é", "x" * 255]
    write_genome("names", ((name, island + depleted[:5000]) for name in names))


if __name__ == "__main__":
    main()
