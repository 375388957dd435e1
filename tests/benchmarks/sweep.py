"""Every method alone, on tables of many shapes: for finding the slow corner, and its growth."""

import itertools
import os
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path

import sigtest
from sigtest.analysis.catalogue import CORRECTIONS, OMNIBUS_TESTS, PAIR_TESTS
from tests.benchmarks.timing import duration, medians, peak_bytes, table
from tests.frames import random_items, random_results, random_runs


def shapes():
    ragged = random_results(20, 60, 30, seed=1)
    folds = ragged["dataset"].str[1:].astype(int) % 28 + 2
    frames = {
        "example": (sigtest.load_example(), {}),
        "ties, gaps": (random_results(30, 45, 5, seed=3, step=0.02, missing=0.1), {}),
        "ragged": (ragged[ragged["fold"] < folds], {}),
        "2,000 parts": (random_results(5, 2000, 2, repeats=5, seed=4), {"by": "dataset"}),
        "1,000 algorithms": (random_results(1000, 20, 1, seed=5), {}),
        "100,000 items": (random_items(5, 100_000, binary=True, seed=2), {}),
        "clusters, runs": (random_items(8, 5000, datasets=4, clusters=300, runs=3, seed=6), {}),
        "seeds": (random_runs([5, 8, 10, 30, 3, 100], 26, seed=7), {}),
    }
    if folder := os.environ.get("SIGTEST_DATA"):
        frames["tsc_bakeoff"] = sigtest.read_results(Path(folder, "tsc_bakeoff.csv.gz")), {}
    return frames


def calls(x, y):
    """Each job, as a function of the accessor and the options."""

    def call(method, *arguments, **fixed):
        return lambda runs, **options: getattr(runs, method)(*arguments, **fixed, **options)

    yield "`paired`", call("paired", x, y)
    yield "`versus`", call("versus", x)
    for method in (
        "all_pairs",
        "matrix",
        "ranking",
        "omnibus",
        "best",
        "leaderboard",
        "probability_of_improvement",
        "validate",
        "pivot",
        "coverage",
    ):
        yield f"`{method}`", call(method)
    yield "`table`", call("table", x, n_train=9, n_test=1)
    yield "`bayes`, one pair", call("bayes", x, y, rope=0.01)
    yield "`bayes`, sign", call("bayes", rope=0.01, test="sign")
    yield "`equivalence`", call("equivalence", margin=0.01)
    yield "`power`", call("power", x, y)
    for test in PAIR_TESTS:
        job = (
            call("versus", x, test=test) if test == "permutation" else call("all_pairs", test=test)
        )
        yield test + " (`versus`)" * (test == "permutation"), job
    for name in list(CORRECTIONS)[2:]:
        yield name, call("all_pairs", correction=name)
    for test in OMNIBUS_TESTS:
        yield f"`omnibus`, {test}", call("omnibus", test=test)
    yield "`print(report)`", lambda runs, **options: str(runs.report(**options))


def methods():
    frames, cells = shapes(), {}
    for frame, options in frames.values():
        for name, job in calls(*sorted(set(frame["algorithm"]))[:2]):
            try:
                [seconds] = medians(partial(job, frame.sigtest, **options), seconds=0.2)
                cells.setdefault(name, []).append(duration(seconds))
            except sigtest.ResultsError:
                cells.setdefault(name, []).append("–")
    return table(["Job", *frames], [[name, *times] for name, times in cells.items()])


def growth():
    rows = []
    for grows, small, large, by in [
        ("datasets", (20, 200, 10), (20, 2000, 10), None),
        ("folds", (20, 100, 20), (20, 100, 200), None),
        ("pairs", (100, 100, 3), (316, 100, 3), None),
        ("parts", (8, 500, 10), (8, 5000, 10), "dataset"),
    ]:
        for missing in (0, 0.02):
            frames = [random_results(*sizes, missing=missing) for sizes in (small, large)]
            jobs = [partial(frame.sigtest.all_pairs, by=by) for frame in frames]
            (a, b), (c, d) = medians(*jobs), map(peak_bytes, jobs)
            rows.append(
                [f"{grows}{', 2% missing' * bool(missing)}", f"{b / a:.1f}×", f"{d / c:.1f}×"]
            )
    return table(["`all_pairs` with ten times the", "Time", "Memory"], rows)


def _capped(code):
    """Run Python within 2 GB of address space."""
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, (2 * 2**30,) * 2)
    subprocess.run([sys.executable, "-c", code], check=True, preexec_fn=limit, capture_output=True)


def _reader_memory(path):
    """The growth of a fresh process's peak while it reads a file, in sizes of that file (Linux)."""
    code = (
        "import re, sys, sigtest\n"
        "peak = lambda: int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])\n"
        "before = peak(); sigtest.read_results(sys.argv[1]); print(peak() - before)"
    )
    return (
        int(subprocess.check_output([sys.executable, "-c", code, path]))
        * 1024
        / path.stat().st_size
    )


def single_jobs(folder):
    """Jobs that have no peer."""
    nine, large = random_results(9, 25, 1), random_results(20, 5000, 100)
    extra = peak_bytes(large.sigtest.all_pairs) / len(large)
    path = folder / "million.csv"
    random_results(20, 5000, 10).to_csv(path, index=False)
    del large
    rows = [["Extra memory of `all_pairs`, 10 million rows", f"{extra:.0f} bytes a row"]]
    random_results(20, 5000, 50).to_csv(folder / "five.csv", index=False)
    for size, file in (("1 million", path), ("5 million", folder / "five.csv")):
        rows.append(
            [f"Peak memory of `read_results`, {size} rows", f"{_reader_memory(file):.1f}× the file"]
        )

    items = random_items(50, 100_000, binary=True)
    held = peak_bytes(items.sigtest.all_pairs) + items.memory_usage(deep=True).sum()
    rows.append(["Memory of `all_pairs` and its frame, 50 × 100,000 items", f"{held / 1e6:.0f} MB"])
    del items

    def bergmann_hommel():
        sigtest.stats.pair_corrections._partitions.cache_clear()
        nine.sigtest.all_pairs(correction="bergmann_hommel")

    def python(*arguments):
        return partial(
            subprocess.run, [sys.executable, *arguments], check=True, capture_output=True
        )

    jobs = {
        "Bergmann–Hommel, 9 algorithms, nothing cached": bergmann_hommel,
        "`python -c 'import pandas'`": python("-c", "import pandas"),
        "`python -c 'import sigtest'`": python("-c", "import sigtest"),
        "`python -c 'import scikit_posthocs'`": python("-c", "import scikit_posthocs"),
    }
    command = Path(sys.executable).with_name("sigtest")
    jobs["`sigtest --help`"] = python(command, "--help")
    jobs["`sigtest --example`"] = python(command, "--example")
    jobs["`sigtest --example -o report.xlsx`"] = python(
        command, "--example", "-o", folder / "a.xlsx"
    )
    jobs["`sigtest million.csv`"] = python(command, path)
    for name, datasets in (("5 million rows", "0"), ("10 million cells", "range(10**5)")):
        jobs[f"Import, then refusal past {name}, under a 2 GB cap"] = partial(
            _capped,
            "import contextlib, pandas, sigtest\n"
            f"frame = pandas.DataFrame(dict(algorithm=range(10**5), dataset={datasets}, score=1))\n"
            "with contextlib.suppress(sigtest.ResultsError): frame.sigtest.all_pairs(); exit(1)",
        )
    frames = {
        name: frame for name, (frame, _) in shapes().items() if name in ("example", "tsc_bakeoff")
    }
    for (name, frame), suffix in itertools.product(frames.items(), ("xlsx", "html", "tex", "md")):
        jobs[f"`report().save` as .{suffix}, {name}"] = partial(
            _save, frame, folder / f"a.{suffix}"
        )
    rows += [[name, duration(*medians(job, seconds=0.5))] for name, job in jobs.items()]
    return table(["Job", "Measured"], rows)


def _save(frame, path):
    frame.sigtest.report().save(path)
