"""Print the nanoseconds per symbol that hmmlearn takes.

usage: peer_hmmlearn.py viterbi|posteriors|baum-welch STATES SYMBOLS log|scaling
       peer_hmmlearn.py durbin MODEL.json GENOME.fa

The first form uses a random dense model. The second decodes the genome with the
eight-state form of the two-state model, as hmmlearn has no higher orders.
"""

import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM  # type: ignore[import-untyped]
from sequences import read_bases

# A task is a function to time, and the number of symbols that it processes.
Task = tuple[Callable[[], object], int]


def build_random_task(task: str, state_count: int, length: int, implementation: str) -> Task:
    rng = np.random.default_rng(1)
    model = CategoricalHMM(state_count, n_features=4, init_params="", n_iter=1, implementation=implementation)
    model.startprob_ = rng.dirichlet(np.ones(state_count))
    model.transmat_ = rng.dirichlet(np.ones(state_count), state_count)
    model.emissionprob_ = rng.dirichlet(np.ones(4), state_count)
    symbols = rng.integers(4, size=(length, 1))
    method = {"viterbi": model.decode, "posteriors": model.predict_proba, "baum-welch": model.fit}[task]
    return lambda: method(symbols), length


def build_durbin_task(model_file: Path, genome: Path) -> Task:
    chains = json.loads(model_file.read_text())["states"]
    model = CategoricalHMM(4 * len(chains), n_features=4)
    model.startprob_ = np.array([chain["start"] / 4 for chain in chains for _ in "ACGT"])
    model.transmat_ = np.array(
        [
            [chain["transitions"][target["name"]] * p for target in chains for p in target["emissions"][base]]
            for chain in chains
            for base in "ACGT"
        ]
    )
    model.emissionprob_ = np.tile(np.eye(4), (len(chains), 1))
    indices = bytes(max(b"ACGT".find(byte), 0) for byte in range(256))
    symbols = np.frombuffer(read_bases([genome]).upper().translate(indices), np.uint8).astype(np.int64)[:, None]
    return lambda: model.decode(symbols), len(symbols)


def main(task: str, *args: str) -> None:
    logging.disable(logging.WARNING)
    if task == "durbin":
        run_task, length = build_durbin_task(Path(args[0]), Path(args[1]))
    else:
        run_task, length = build_random_task(task, int(args[0]), int(args[1]), args[2])
    times = []
    for _ in range(3):
        start_time = time.perf_counter()
        run_task()
        times.append(time.perf_counter() - start_time)
    print(sorted(times)[1] / length * 1e9)


if __name__ == "__main__":
    main(*sys.argv[1:])
