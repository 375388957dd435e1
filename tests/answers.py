"""Record every method's answers, and compare them after a change that should alter none.

    python -m tests.answers record before.pickle      (on the old code)
    python -m tests.answers compare before.pickle     (on the new code)

The inputs are the test cases, seeded frames of every design with every kind of gap, and the public
tables where SIGTEST_DATA names their folder. This shows only that nothing changed. Whether the
answers are right is the business of the tests.
"""

import argparse
import json
import os
import pickle
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from operator import attrgetter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text

import sigtest
from tests.frames import random_items, random_results, random_runs
from tests.test_cases import CASES, run

PUBLIC_TABLES = {
    "amlb2019_1h.csv": {"across_metrics": True},
    "atari100k.csv.gz": {},
    "benavoli2017.csv.gz": {},
    "demsar2006_table2.csv": {},
    "demsar2006_table6.csv": {},
    "dopamine_atari200m.csv.gz": {},
    "fev_bench.csv.gz": {},
    "garcia2008.csv": {},
    "mlr3_survival.csv": {"by": "tuned"},
    "mmlu_pro_items.csv.gz": {},
    "sklearn_svc_moons.csv": {"n_train": 90, "n_test": 10},
    "tsc_bakeoff.csv.gz": {},
    "weka_experimenter.csv": {},
}
PAIR_TESTS = """t corrected_t guarded_t welch item_t suite_t wilcoxon sign mcnemar permutation
5x2cv_t 5x2cv_f mean_ranks conover aligned_ranks quade nemenyi tukey"""
OMNIBUS_TESTS = """anova rm_anova corrected_anova guarded_anova welch_anova cochran_q item_anova
suite_anova friedman iman_davenport aligned_ranks quade skillings_mack"""
BAYES_TESTS = "t correlated_t guarded_t welch item_t suite_t signed_rank sign hierarchical"
AGGREGATES = "mean median iqm optimality_gap mean_rank win_rate elo skill improvability"


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def random_design(rng, seed):
    k, datasets = pick(rng, 2, 3, 3, 4, 5), pick(rng, 1, 1, 1, 2, 3, 7, 12)
    kind = pick(rng, "datasets", "folds", "folds", "runs", "runs", "items", "items", "items")
    if kind == "datasets":
        return random_results(k, datasets + 2, 1, seed=seed, step=0.01).drop(columns="fold")
    if kind == "folds":
        folds, repeats = pick(rng, (5, None), (10, None), (12, None), (2, 5), (5, 3), (10, 4))
        step = pick(rng, None, 0.02)
        frame = random_results(k, datasets, folds, repeats=repeats, seed=seed, step=step)
        if rng.random() < 0.2:
            frame = frame.assign(n_train=rng.integers(80, 90, len(frame)), n_test=20)
        return frame
    if kind == "runs":
        frame = random_runs(rng.choice([1, 2, 3, 5, 5, 5, 9], k), datasets, seed=seed)
    else:
        shape = {"clusters": pick(rng, None, None, 3, 12), "runs": pick(rng, None, None, 1, 3)}
        binary = rng.random() < 0.5
        frame = random_items(k, 30, datasets=datasets, binary=binary, seed=seed, **shape)
    if rng.random() < 0.15:
        again = frame.assign(repeat=1, score=rng.permutation(frame["score"]))
        frame = pd.concat([frame.assign(repeat=0), again], ignore_index=True)
    return frame


def with_gaps(rng, frame):
    cell = frame.groupby(["algorithm", "dataset"]).ngroup().to_numpy()
    for _ in range(pick(rng, 0, 0, 1, 1, 2)):
        chosen = pick(
            rng,
            rng.random(len(frame)) < 0.08,
            rng.random(len(frame)) < 0.4,
            (rng.random(cell.max() + 1) < 0.15)[cell],
            (rng.random(cell.max() + 1) < 0.4)[cell],
            ((frame["algorithm"] == "a1") & (frame["dataset"].str[-1] != "0")).to_numpy(),
            (frame["algorithm"] == pick(rng, "a0", "a2")).to_numpy(),
        )
        if rng.random() < 0.5:
            frame = frame.assign(score=frame["score"].mask(chosen))
        elif not chosen.all():
            frame, cell = frame[~chosen], cell[~chosen]
    return frame


def random_case(seed):
    """A frame, and the settings to analyse it with."""
    rng = np.random.default_rng(seed)
    frame, settings = random_design(rng, seed), {}
    number = frame["dataset"].str[1:].astype(int)
    if rng.random() < 0.25:
        frame["score"] *= 5.0 ** (number % 4)
    parts = pick(rng, None, None, None, "metric", "group", "dataset", "across")
    if parts == "across":
        frame["metric"] = np.where(number % 2, "rmse", "accuracy")
        settings["across_metrics"] = True
    if parts in ("metric", "group"):
        other = frame.assign(score=rng.permutation(frame["score"]))
        labels = {"accuracy": with_gaps(rng, frame), "rmse": with_gaps(rng, other)}
        if parts == "group":
            labels = dict(enumerate(labels.values()))
        frame = pd.concat([rows.assign(**{parts: name}) for name, rows in labels.items()])
    else:
        frame = with_gaps(rng, frame)
    if parts in ("group", "dataset"):
        settings["by"] = parts
    if rng.random() < 0.15:
        frame = frame.astype({"algorithm": "category", "score": "float32"})
    anchors = pd.DataFrame({"low": 0.1, "high": 90.0}, index=frame["dataset"].unique())
    for chance, name, values in [
        (0.2, "missing", ["drop", "worst", "worst", "refuse"]),
        (0.1, "fallback", ["a0", "a2"]),
        (0.1, "algorithms", [["a1", "a0"], ["a2", "a0", "a1"]]),
        (0.2, "normalize", ["relative", "minmax", False, anchors]),
        (0.15, "higher_better", [False]),
        (0.15, "family", ["all"]),
        (0.15, "significance_level", [0.2]),
        (0.15, "correction", ["none", "bh", "shaffer", "bergmann_hommel"]),
        (0.05, "test", ["t", "wilcoxon", "corrected_t", "suite_t"]),
    ]:
        if rng.random() < chance:
            settings[name] = pick(rng, *values)
    return frame.reset_index(drop=True), settings | {"draws": 300}


def calls(rng, x, y, algorithms, share):
    """Each method with its defaults, and about this share of the calls with other options."""
    costs = {name: -place for place, name in enumerate(algorithms)}
    usual = [
        ("paired", (x, y), {}),
        ("versus", (x,), {}),
        ("table", (x,), {}),
        ("bayes", (x, y), {"rope": 0.01}),
        ("equivalence", (), {"margin": 0.02}),
        ("power", (x, y), {}),
        ("best", (0.05, costs), {}),
        ("pivot", ("fold",), {}),
    ]
    plain = """all_pairs matrix omnibus ranking leaderboard probability_of_improvement best validate
    pivot coverage report"""
    usual += [(name, (), {}) for name in plain.split()]
    others = [
        ("paired", (y, x), {"alternative": "less"}),
        ("all_pairs", (), {"interval": "auto"}),
        ("all_pairs", (), {"interval": "median"}),
        ("all_pairs", (), {"n_train": 4, "n_test": 1}),
        ("bayes", (), {"rope": 0.01}),
        ("equivalence", (x, y), {"margin": 0.1}),
        ("power", (x, y), {"difference": 0.01}),
        ("omnibus", (), {"tie_correction": False}),
        ("report", (), {"focus": y}),
        ("report", (), {"baseline": y, "sections": ["datasets"], "test": "corrected_t"}),
        ("report", (), {"test": "nemenyi"}),
        ("style.matrix", (), {}),
        ("style.table", (x,), {}),
        ("probability_of_improvement", (x,), {"over": "runs"}),
        ("probability_of_improvement", (x, y), {"over": "datasets"}),
        ("plot.forest", (x,), {}),
        ("plot.scatter", (x, y), {}),
        ("plot.posterior", (x, y), {"rope": 0.01}),
    ]
    plots = "critical_difference matrix leaderboard profile"
    others += [(f"plot.{name}", (), {}) for name in plots.split()]
    others += [("matrix", (name,), {}) for name in ("significance", "ci_low", "t_statistic")]
    for test in PAIR_TESTS.split():
        others += [("all_pairs", (), {"test": test})] * 2
        method = pick(rng, "paired", "table", "ranking", "best", "power")
        arguments = {"paired": (x, y), "power": (x, y), "table": (x,)}.get(method, ())
        others.append((method, arguments, {"test": test}))
    others += [("omnibus", (), {"test": test}) for test in OMNIBUS_TESTS.split()]
    others += [("bayes", (x, y), {"rope": 0.01, "test": test}) for test in BAYES_TESTS.split()]
    for aggregate in AGGREGATES.split():
        others.append(("leaderboard", (aggregate, pick(rng, "runs", "datasets"), x), {}))
        others.append(("leaderboard", (aggregate,), {}))
    return usual + [call for call in others if rng.random() < share]


def comparable(result, rng):
    """A result as frames, text and lists."""
    if isinstance(result, sigtest.Report):
        texts = [str(result), result.to_latex()]
        return texts + (workbook_cells(result) if rng.random() < 0.1 else [])
    if hasattr(result, "set_uuid"):
        return result.set_uuid("same").to_html()
    if hasattr(result, "figure"):
        words = " ".join(text.get_text() for text in result.figure.findobj(Text)).split()
        points = [line.get_xydata() for ax in result.figure.axes for line in ax.lines]
        return [" ".join(words), *map(pd.DataFrame, points)]
    return result if isinstance(result, pd.DataFrame) else repr(result)


def workbook_cells(report):
    with tempfile.TemporaryDirectory() as folder:
        book = openpyxl.load_workbook(report.save(Path(folder, "report.xlsx")))
    return [pd.DataFrame(sheet.values) for sheet in book]


def answer(call, rng):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = comparable(call(), rng)
        except Exception as error:
            result = f"{type(error).__name__}: {error}"
    return [result, "\n".join(sorted({str(warning.message) for warning in caught}))]


def call_method(frame, settings, method, arguments, options):
    if method.startswith("plot."):
        options = options | {"ax": Figure(figsize=(7, 7)).subplots()}
    return attrgetter(method)(frame.sigtest(**settings))(*arguments, **options)


def answers_for(source):
    """``source`` is a seed, or the name of a public table."""
    if isinstance(source, int):
        frame, settings = random_case(source)
        x, y, share = "a0", "a1", 0.25
    else:
        frame = sigtest.read_results(Path(os.environ["SIGTEST_DATA"], source), **read_as(source))
        settings, share = PUBLIC_TABLES[source] | {"draws": 300}, 1.0
        x, y = sorted(set(frame["algorithm"]))[:2]
    rng = np.random.default_rng(source if isinstance(source, int) else 0)
    answers = {}
    for number, call in enumerate(calls(rng, x, y, sorted(set(frame["algorithm"])), share)):
        own_rng = np.random.default_rng([number, len(frame)])
        job = partial(call_method, frame, settings, *call)
        answers[f"{source} {call}"] = answer(job, own_rng)
    return answers


def read_as(table):
    return {"cluster": "source"} if table.startswith("mmlu") else {}


def all_answers(seeds, cases):
    sources = [*(PUBLIC_TABLES if "SIGTEST_DATA" in os.environ else ()), *seeds]
    rng = np.random.default_rng(0)
    answers = {case["id"]: answer(partial(run, case), rng) for case in cases}
    with ProcessPoolExecutor() as pool:
        for some in pool.map(answers_for, sources):
            answers |= some
    return answers


def difference(old, new):
    """How two answers differ, in words, or nothing."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return next(filter(None, map(difference, old, new)), "")
    if isinstance(old, pd.DataFrame) and isinstance(new, pd.DataFrame):
        try:
            pd.testing.assert_frame_equal(old, new, rtol=1e-7, atol=1e-11)
        except AssertionError as error:
            return str(error)[:900]
        return ""
    if isinstance(old, str) and isinstance(new, str) and old == new:
        return ""
    old, new = str(old), str(new)
    unlike = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    start = max(next(unlike, min(len(old), len(new))) - 80, 0)
    return f"was: {old[start : start + 300]}\nnow: {new[start : start + 300]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--frames", type=int, default=700, help="how many seeded frames")
    parser.add_argument("--cases", type=Path, help="a file of cases, in place of the tests' own")
    arguments = parser.parse_args()
    cases = json.loads(arguments.cases.read_text()) if arguments.cases else CASES
    answers = all_answers(range(arguments.frames), cases)
    if arguments.action == "record":
        arguments.file.write_bytes(pickle.dumps(answers))
        print(f"Recorded {len(answers):,} answers.")
        return
    recorded = pickle.loads(arguments.file.read_bytes())
    changes = {name: difference(recorded[name], new) for name, new in answers.items()}
    changes = {name: change for name, change in changes.items() if change}
    for name, change in changes.items():
        print(f"== {name}\n{change}")
    print(f"{len(changes):,} of {len(answers):,} answers changed.")
    raise SystemExit(bool(changes))


if __name__ == "__main__":
    main()
