"""Leaderboards beside rliable and bencheval, each tool at its defaults.

rliable needs ``pandas<3``, so each peer runs in an interpreter of its own:

    RLIABLE_PYTHON=… BENCHEVAL_PYTHON=… SIGTEST_DATA=… python -m tests.benchmarks.leaderboard_peers

``--publish`` writes the table into docs/performance.md. rliable takes about five minutes;
``--quick`` gives it a fifth of its resamples, and the table says how many.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import sigtest  # noqa: F401
from tests.benchmarks.timing import duration, machine, medians, publish, table

AGGREGATES = ["mean", "median", "iqm", "optimality_gap"]

# A peer reads the frame and defines job(), which returns its estimates. Only job() is timed.
HARNESS = """
import json, statistics, sys, time
from importlib.metadata import version
import numpy as np, pandas as pd
frame, resamples = pd.read_csv(sys.stdin), {resamples}
{job}
times = []
while sum(times) < 3:
    start = time.perf_counter()
    estimates = job()
    times.append(time.perf_counter() - start)
print(json.dumps([version("{peer}"), statistics.median(times), sorted(np.ravel(estimates))]))
"""
RLIABLE = """
from rliable import library, metrics
runs = {
    name: rows.pivot(index="run", columns="dataset", values="score").to_numpy()
    for name, rows in frame.groupby("algorithm")
}
"""
RLIABLE_AGGREGATES = """
four = [metrics.aggregate_mean, metrics.aggregate_median, metrics.aggregate_iqm,
        metrics.aggregate_optimality_gap]
def job():
    together = lambda x: np.array([f(x) for f in four])
    points, _ = library.get_interval_estimates(runs, together, reps=resamples)
    return list(points.values())
"""
# Its default of 50,000 resamples would take half an hour here.
RLIABLE_IMPROVEMENT = """
def job():
    pair = {"pair": (runs["SPR"], runs["CURL"])}
    share = metrics.probability_of_improvement
    points, _ = library.get_interval_estimates(pair, share, reps=resamples)
    return list(points.values())
"""
BENCHEVAL_ELO = """
from bencheval.evaluator import BenchmarkEvaluator
evaluator = BenchmarkEvaluator("algorithm", "dataset", "error", columns_to_agg_extra=None)
def job():
    return evaluator.compute_elo(frame, "1NN-DTW", BOOTSTRAP_ROUNDS=resamples)["elo"]
"""


class Job(NamedTuple):
    title: str
    frame: pd.DataFrame
    ours: object
    peer: str
    resamples: int
    theirs: str
    tolerance: float
    target: int


def jobs(folder, divisor):
    atari = pd.read_csv(folder / "atari100k.csv.gz").drop(columns="raw")
    # Three agents have 100 runs a game. Their first and second ten make six algorithms.
    long = atari[(atari.groupby("algorithm")["run"].transform("max") > 20) & (atari["run"] < 20)]
    six = long.assign(algorithm=long["algorithm"].where(long["run"] < 10, long["algorithm"] + " 2"))
    pair = six[six["algorithm"].isin(["SPR", "CURL"])]
    bakeoff = pd.read_csv(folder / "tsc_bakeoff.csv.gz")
    means = bakeoff.pivot_table("score", "dataset", "algorithm").dropna().round(10)
    errors = (1 - means).stack().rename("error").reset_index()
    return [
        Job(
            "Mean, median, IQM and gap, 6 × 26 × 10",
            six,
            lambda frame: frame.sigtest.leaderboard(AGGREGATES, over="runs")["estimate"],
            *("rliable", 50_000 // divisor, RLIABLE + RLIABLE_AGGREGATES, 1e-9, 100),
        ),
        Job(
            "Probability of improvement, one pair, 26 × 10",
            pair,
            lambda frame: frame.sigtest.probability_of_improvement("SPR", "CURL", over="runs")[
                "probability"
            ],
            *("rliable", 2_000 // divisor, RLIABLE + RLIABLE_IMPROVEMENT, 1e-9, 500),
        ),
        Job(
            "Elo with intervals, 40 × 112",
            errors,
            lambda frame: frame.sigtest.leaderboard("elo", baseline="1NN-DTW")["estimate"],
            *("bencheval", 100, BENCHEVAL_ELO, 0.5, 2),
        ),
    ]


def row(job):
    script = HARNESS.format(job=job.theirs, peer=job.peer, resamples=job.resamples)
    answer = subprocess.run(
        [os.environ[f"{job.peer.upper()}_PYTHON"], "-c", script],
        input=job.frame.to_csv(index=False),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    release, theirs, estimates = json.loads(answer.stdout.splitlines()[-1])
    gap = (job.ours(job.frame).sort_values() - estimates).abs().max()
    assert gap < job.tolerance, f"{job.title}: the estimates differ by {gap}"
    # A fresh copy each time, so that reading and checking the frame are timed too.
    [ours] = medians(lambda: job.ours(job.frame.copy()))
    beside = f"{job.peer} {release}, {job.resamples:,} resamples"
    speed = f"{theirs / ours:,.{0 if theirs > 10 * ours else 1}f}×"
    return [job.title, beside, duration(theirs), duration(ours), speed, f"{job.target}×"]


def main():
    divisor = 5 if "--quick" in sys.argv else 1
    rows = [row(job) for job in jobs(Path(os.environ["SIGTEST_DATA"]), divisor)]
    header = ["Job", "Beside", "Theirs", "sigtest", "Faster", "Target"]
    text = f"{table(header, rows)}\n\n{machine()}"
    print(text)
    if "--publish" in sys.argv:
        publish("performance.md", "leaderboards", text)


if __name__ == "__main__":
    main()
