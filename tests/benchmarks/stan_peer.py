"""The hierarchical test beside Stan. Run ``python -m tests.benchmarks.stan_peer [--publish]``.

SIGTEST_STAN_PYTHON names the interpreter of an environment with baycomp, pystan and setuptools<81.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from tests.benchmarks.timing import duration, machine, medians, publish, table
from tests.frames import random_results

ROPE, REPEATS, CHAINS, STAN_DRAWS = 0.04, 10, 4, 2000
CHANCES = ["p_x_better", "p_equivalent", "p_y_better"]

# The first, tiny call compiles the model, so that the timed one does not.
PEER = f"""
import time
import numpy as np
from baycomp import HierarchicalTest

x, y = np.load("scores.npy")
HierarchicalTest.sample(x[:4, :10], y[:4, :10], {ROPE}, chains=1, nsamples=10)
start = time.perf_counter()
shares = HierarchicalTest.sample(
    x, y, {ROPE}, runs={REPEATS}, chains={CHAINS}, nsamples={STAN_DRAWS // CHAINS}
)
np.savez("posterior.npz", shares=shares, seconds=time.perf_counter() - start)
"""


def run_stan(frame):
    """Its time, its probabilities, and their largest standard error by batch means."""
    scores = frame.sort_values(["algorithm", "dataset", "repeat", "fold"])["score"].to_numpy()
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "scores.npy"), scores.reshape(2, frame["dataset"].nunique(), -1))
        subprocess.run([os.environ["SIGTEST_STAN_PYTHON"], "-c", PEER], cwd=folder, check=True)
        with np.load(Path(folder, "posterior.npz")) as posterior:
            shares, seconds = posterior["shares"], float(posterior["seconds"])
    batches = np.eye(3)[shares.argmax(axis=1)].reshape(40, -1, 3).mean(axis=1)
    return seconds, batches.mean(axis=0), batches.std(axis=0, ddof=1).max() / np.sqrt(len(batches))


def run_sigtest(frame):
    """The same, with the standard error from 20 seeds."""

    def chances(seed=0):
        row = frame.sigtest.bayes("a0", "a1", rope=ROPE, test="hierarchical", seed=seed)
        return row[CHANCES].to_numpy()[0]

    error = np.std([chances(seed) for seed in range(20)], axis=0, ddof=1).max()
    return *medians(chances), chances(), error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--publish", action="store_true", help="rewrite docs/performance.md")
    arguments = parser.parse_args()
    frame = random_results(2, 54, 10, repeats=REPEATS)
    stan_seconds, stan_chances, _ = stan = run_stan(frame)
    runs = {
        f"baycomp with Stan, compiled, {STAN_DRAWS:,} draws": stan,
        "sigtest, 50,000 draws (the default)": run_sigtest(frame),
    }
    rows = []
    for name, (seconds, chances, error) in runs.items():
        assert_allclose(chances, stan_chances, atol=0.05)
        shown = ", ".join(f"{chance:.3f}" for chance in chances)
        rows.append(
            [name, shown, f"{error:.4f}", duration(seconds), f"{stan_seconds / seconds:.0f}×"]
        )
    header = ["One pair, 54 × 100", "Probabilities", "Monte Carlo error", "Time", "Speed-up"]
    text = f"{table(header, rows)}\n\n{machine()}"
    print(text)
    if arguments.publish:
        publish("performance.md", "hierarchical", text)


if __name__ == "__main__":
    main()
