"""Jobs done by sigtest and by a peer, from the same shuffled long frame with text labels."""

import os
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import baycomp
import numpy as np
import pandas as pd
import pingouin
import scikit_posthocs as posthocs
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_paired

import sigtest
from tests.frames import random_results


class Race(NamedTuple):
    job: str
    peer: str
    ours: Callable
    theirs: Callable
    agree: Callable  # raises unless the two answers match, where their conventions do
    floor: float | None = None


def close(a, b):
    assert_allclose(a, b, rtol=1e-6, atol=1e-10)


def shape(*sizes):
    return " × ".join(f"{size:,}" for size in sizes)


def means(frame):
    return frame.groupby(["algorithm", "dataset"])["score"].mean()


def wide(frame):
    return means(frame).unstack("algorithm")


def upper(square):
    return np.asarray(square)[np.triu_indices(len(square), 1)]


def one_pair():
    frame = random_results(5, 1, 10)

    def theirs():
        folds = frame.pivot(index="fold", columns="algorithm", values="score")
        return pingouin.ttest(folds["a0"], folds["a1"], paired=True)

    return Race(
        "`paired`, 5 × 1 × 10",
        "pivot, `pingouin.ttest`",
        lambda: frame.sigtest.paired("a0", "a1"),
        theirs,
        lambda a, b: close(a["t_statistic"] * np.sqrt(1 + 10 / 9), b["T"]),
        0.8,
    )


def all_pairs(sizes, floor, remark="", **options):
    frame = random_results(*sizes, **options)

    def theirs(table=frame, adjust="holm"):
        return posthocs.posthoc_wilcoxon(
            means(table).reset_index(), "score", "algorithm", p_adjust=adjust
        )

    def agree(rows, square):
        if not options:
            return close(rows["p_adjusted"], upper(square))
        # The peer averages unshared folds, and lets rounding noise break ties. Given one pair's
        # shared folds as whole numbers it must agree.
        for row in rows.iloc[::97].itertuples():
            both = frame.pivot(index=["dataset", "fold"], columns="algorithm", values="score")
            d = (both[row.x] - both[row.y]).dropna().groupby("dataset").mean()
            close(row.p_value, stats.wilcoxon((d * 1e12).round()).pvalue)
        return None

    job = f"`all_pairs`, {shape(*sizes)}{remark}"
    return Race(
        job, "groupby, scikit-posthocs", lambda: frame.sigtest.all_pairs(), theirs, agree, floor
    )


def vectorised(sizes, floor):
    frame = random_results(*sizes)

    def theirs():
        table = means(frame).to_numpy().reshape(sizes[:2])
        x, y = np.triu_indices(sizes[0], 1)
        return stats.wilcoxon(table[x], table[y], axis=-1).pvalue

    return Race(
        f"`all_pairs`, {shape(*sizes)}, beside scipy",
        "groupby, one `scipy.stats.wilcoxon`",
        lambda: frame.sigtest.all_pairs(),
        theirs,
        lambda a, b: close(a["p_value"], b),
        floor,
    )


def by_dataset():
    frame = random_results(8, 30, 10)

    def theirs():
        parts = frame.groupby("dataset")
        return [
            posthocs.posthoc_ttest(part, "score", "algorithm", p_adjust="holm") for _, part in parts
        ]

    def agree(rows, _):
        # The peer's t-test is neither paired nor corrected, so scipy's paired one is the check.
        folds = frame.query("dataset == 'd00'").pivot(
            index="fold", columns="algorithm", values="score"
        )
        close(
            rows["t_statistic"][0] * np.sqrt(1 + 10 / 9),
            stats.ttest_rel(folds["a0"], folds["a1"])[0],
        )

    job = '`all_pairs(by="dataset")`, 8 × 30 × 10'
    return Race(
        job,
        "scikit-posthocs' t-tests",
        lambda: frame.sigtest.all_pairs(by="dataset"),
        theirs,
        agree,
        25,
    )


def ten_million_rows():
    frame = random_results(20, 5000, 100)
    return Race(
        "`all_pairs`, 20 × 5,000 × 100",
        "a bare `DataFrame.pivot`",
        lambda: frame.sigtest.all_pairs(),
        lambda: frame.pivot(index=["dataset", "fold"], columns="algorithm", values="score"),
        lambda a, b: close(a["x_mean"][0], b["a00"].mean()),
    )


def bayesian(test, peer, floor):
    frame = random_results(2, 54, 10)
    return Race(
        f"`bayes`, {test}, 54 datasets",
        "groupby, baycomp, 50,000 draws",
        lambda: frame.sigtest.bayes("a0", "a1", rope=0.04, test=test),
        lambda: peer.probs(*wide(frame).to_numpy().T, 0.04),
        lambda a, b: assert_allclose(a.iloc[0, 2:5].astype(float), b, atol=0.01),
        floor,
    )


def nemenyi():
    frame = random_results(100, 50, 1)
    return Race(
        "Nemenyi, 100 × 50",
        "groupby, scikit-posthocs",
        lambda: frame.sigtest.all_pairs(test="nemenyi"),
        lambda: posthocs.posthoc_nemenyi_friedman(wide(frame)),
        lambda a, b: close(a["p_adjusted"], upper(b)),
    )


def friedman(sizes):
    frame = random_results(*sizes)
    return Race(
        f"`omnibus`, {shape(*sizes)}",
        "groupby, `scipy.stats.friedmanchisquare`",
        lambda: frame.sigtest.omnibus(),
        lambda: stats.friedmanchisquare(*wide(frame).to_numpy().T),
        lambda a, b: close(a["statistic"], b.statistic),
    )


def equivalence():
    frame = random_results(8, 30, 10)

    def theirs():
        table = wide(frame).to_numpy()
        pairs = zip(*np.triu_indices(8, 1), strict=True)
        return [ttost_paired(table[:, x], table[:, y], -0.02, 0.02)[0] for x, y in pairs]

    return Race(
        "`equivalence`, 8 × 30 × 10",
        "groupby, statsmodels",
        lambda: frame.sigtest.equivalence(margin=0.02),
        theirs,
        lambda a, b: close(a["p_value"], b),
    )


def items():
    frame = random_results(10, 100_000, 1)
    frame["score"] = (np.random.default_rng(0).random(len(frame)) < frame["score"]).astype(float)
    return Race(
        "`all_pairs`, 10 × 100,000 items scored 0 or 1",
        "sort, scikit-posthocs",
        lambda: frame.sigtest.all_pairs(),
        lambda: posthocs.posthoc_wilcoxon(
            frame.sort_values(["algorithm", "dataset"]), "score", "algorithm", p_adjust="holm"
        ),
        lambda a, b: close(a["p_adjusted"], upper(b)),
    )


def mmlu_pro(frame):
    def each_pair(test):
        table = frame.pivot(index=["source", "item"], columns="algorithm", values="score")
        return [test(table[[x, y]].dropna(), x, y) for x, y in combinations(table, 2)]

    def clustered(both, x, y):
        groups = both.index.codes[0]
        model = OLS((both[x] - both[y]).to_numpy(), np.ones(len(both)))
        return model.fit(cov_type="cluster", cov_kwds={"groups": groups}).bse[0]

    yield Race(
        "`all_pairs`, MMLU-Pro, 12 × 12,032 items",
        "pivot, statsmodels' `mcnemar`",
        lambda: frame.sigtest.all_pairs(),
        lambda: each_pair(lambda both, x, y: mcnemar(pd.crosstab(both[x], both[y])).pvalue),
        lambda a, b: close(a["p_value"], b),
        10,
    )
    # The peer's error has no correction for leverage, so it is a little smaller.
    yield Race(
        "`all_pairs`, MMLU-Pro, in 91 clusters",
        "pivot, statsmodels' clustered OLS",
        lambda: frame.sigtest(cluster="source").all_pairs(),
        lambda: each_pair(clustered),
        lambda a, b: assert_allclose(a["diff_mean"] / a["t_statistic"], b, rtol=0.08),
        10,
    )


def core(n):
    x, y, z = np.random.default_rng(0).normal(size=(3, n))
    named = dict(enumerate([x, y, z]))
    for name, ours, theirs in [
        (
            "paired_t_test",
            lambda: sigtest.paired_t_test(x, y).p_value,
            lambda: stats.ttest_rel(x, y)[1],
        ),
        (
            "wilcoxon_signed_rank_test",
            lambda: sigtest.wilcoxon_signed_rank_test(x, y).p_value,
            lambda: stats.wilcoxon(x, y)[1],
        ),
        (
            "one_way_anova",
            lambda: sigtest.one_way_anova(x, y, z)[1],
            lambda: stats.f_oneway(x, y, z)[1],
        ),
        (
            "friedman_test",
            lambda: sigtest.friedman_test(named)[1],
            lambda: stats.friedmanchisquare(x, y, z)[1],
        ),
    ]:
        yield Race(f"`{name}`, n = {n:,}", "scipy", ours, theirs, close)


def correction(method, size):
    p = np.random.default_rng(0).random(size) ** 6
    return Race(
        f"`adjust_p_values`, {method}, {size:,}",
        "statsmodels",
        lambda: sigtest.adjust_p_values(p, method),
        lambda: multipletests(p, method=method, maxiter=0)[1],
        close,
    )


def reader(folder):
    path = folder / "million.csv"
    random_results(20, 5000, 10).to_csv(path, index=False)
    return Race(
        "`read_results`, a million rows",
        "`pandas.read_csv`",
        lambda: sigtest.read_results(path),
        lambda: pd.read_csv(path),
        pd.testing.assert_frame_equal,
        1 / 3,
    )


def races(folder):
    """One at a time, so that only one large frame is in memory."""
    yield one_pair()
    yield all_pairs((8, 30, 10), 4)
    yield all_pairs((40, 112, 30), 13)
    yield all_pairs((40, 112, 30), 13, ", steps of 1/50", step=1 / 50)
    yield all_pairs((40, 112, 30), 10, ", 1% missing", missing=0.01)
    yield all_pairs((100, 200, 10), 40)
    yield vectorised((300, 300, 10), None)
    yield by_dataset()
    yield ten_million_rows()
    yield bayesian("signed_rank", baycomp.SignedRankTest, None)
    yield nemenyi()
    yield reader(folder)
    yield bayesian("sign", baycomp.SignTest, None)
    yield friedman((8, 30, 10))
    yield friedman((100, 200, 10))
    yield equivalence()
    yield items()
    if data := os.environ.get("SIGTEST_DATA"):
        yield from mmlu_pro(pd.read_csv(Path(data, "mmlu_pro_items.csv.gz")))
    yield from core(30)
    yield from core(100_000)
    yield correction("holm", 100_000)
    yield correction("hommel", 5_000)
