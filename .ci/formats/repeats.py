"""Print the repeatFraction of each sequence in the output of bedtools getfasta -tab, on standard input."""

import re
import sys
from collections import Counter

KMER_LENGTH = 16


def compute_repeat_fraction(bases: str) -> float:
    """Return the fraction of the known bases that are covered by a k-mer that occurs more than once."""
    kmers = [bases[start : start + KMER_LENGTH] for start in range(len(bases) - KMER_LENGTH + 1)]
    repeated = {kmer for kmer, count in Counter(kmers).items() if count > 1 and re.fullmatch("[ACGT]+", kmer)}
    covered = {start + offset for start, kmer in enumerate(kmers) if kmer in repeated for offset in range(KMER_LENGTH)}
    return len(covered) / sum(map(bases.count, "ACGT"))


if __name__ == "__main__":
    for line in sys.stdin:
        print(f"{compute_repeat_fraction(line.split()[1].upper()):.3f}")
