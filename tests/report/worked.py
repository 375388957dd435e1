"""A small experiment whose every cell is worked out here, without sigtest."""

import itertools

import numpy as np
import pandas as pd
from scipy import stats

# Best first, which is neither the order of the alphabet nor that of the rows.
MEANS = pd.DataFrame(
    {
        "oak": [81, 72, 93, 64, 85, 70, 77, 68],
        "ash": [71, 70, 82, 64, 79, 71, 80, 63],
        "elm": [70, 58, 80, 50, 76, 66, 62, 57],
    },
    index=[f"d{i}" for i in range(1, 9)],
    dtype=float,
)
SWINGS = {"oak": [1, -1, 1, -1], "ash": [2, 2, -2, -2], "elm": [0.5, -0.5, -0.5, 0.5]}
NAMES, BASELINE = list(MEANS), "ash"
PAIRS = list(itertools.combinations(NAMES, 2))
RANKS = MEANS.rank(axis=1, ascending=False).mean()


def results():
    rows = [
        (name, dataset, fold, mean + swing)
        for name in ("elm", "oak", "ash")
        for dataset, mean in MEANS[name].items()
        for fold, swing in enumerate(SWINGS[name])
    ]
    frame = pd.DataFrame(rows, columns=["algorithm", "dataset", "fold", "score"])
    return frame.assign(metric="accuracy")


def holm(p_values):
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def signed_rank_p(differences):
    """By trying every choice of signs."""
    differences = differences[differences != 0]
    ranks = stats.rankdata(np.abs(differences))
    sums = np.array(list(itertools.product((-1, 1), repeat=len(ranks)))) @ ranks
    return np.mean(np.abs(sums) >= abs(np.sign(differences) @ ranks))


def difference(x, y):
    return (MEANS[x] - MEANS[y]).to_numpy()


def p_adjusted(x, y):
    adjusted = holm([signed_rank_p(difference(*pair)) for pair in PAIRS])
    return adjusted[PAIRS.index((x, y) if (x, y) in PAIRS else (y, x))]


def verdict(x, y):
    if p_adjusted(x, y) >= 0.05:
        return "TIE"
    return "WIN" if difference(x, y).mean() > 0 else "LOSS"


def record(x, y):
    return "/".join(str(np.sum(np.sign(difference(x, y)) == sign)) for sign in (1, 0, -1))


def tally(verdicts):
    return "/".join(str(list(verdicts).count(kind)) for kind in ("WIN", "TIE", "LOSS"))


def median(x, y):
    """Hodges and Lehmann's: that of the averages of every two differences."""
    twos = itertools.combinations_with_replacement(difference(x, y), 2)
    return np.median([np.mean(two) for two in twos])


def interval(x, y):
    """The shifts that the signed-rank test does not reject. Its ends are multiples of a half."""
    kept = [s for s in np.arange(-20.25, 20, 0.5) if signed_rank_p(difference(x, y) - s) >= 0.05]
    return min(kept) - 0.25, max(kept) + 0.25


def own_interval(name):
    return stats.ttest_1samp(MEANS[name], 0).confidence_interval()


def sd(name):
    return np.std(SWINGS[name], ddof=1)


def verdicts_on(dataset):
    """Against the baseline, by the corrected t-test on four folds and Holm's correction."""
    rivals = [name for name in NAMES if name != BASELINE]
    gaps = np.array([MEANS.loc[dataset, x] - MEANS.loc[dataset, BASELINE] for x in rivals])
    spreads = [np.std(np.subtract(SWINGS[x], SWINGS[BASELINE]), ddof=1) for x in rivals]
    t = gaps / (np.array(spreads) * np.sqrt(1 / 4 + 1 / 3))
    significant = holm(2 * stats.t.sf(np.abs(t), 3)) < 0.05
    verdicts = np.where(significant, np.where(gaps > 0, "WIN", "LOSS"), "TIE").tolist()
    return dict(zip(rivals, verdicts, strict=True))
