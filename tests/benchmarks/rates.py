"""How often each analysis finds a difference in a frame of simulated experiments."""

import numpy as np
from scipy import stats

from sigtest import SigtestAccessor
from tests.benchmarks.experiments import BETTER, EQUAL

ERRORS = ["pair", "family", "omnibus", "best"]


def _decided(rows):
    return rows["significance"].isin(["WIN", "LOSS"])


def _among(frame, algorithms):
    return SigtestAccessor(frame[frame["algorithm"].isin(algorithms)])(by="trial")


def rates(frame, test="auto", omnibus="auto"):
    """The share of trials with each kind of error, and the power."""
    equal = _among(frame, EQUAL)
    family, best = equal.all_pairs(test=test), equal.best(test=test)
    return {
        "pair": _decided(equal.paired(0, 1, test=test)).mean(),
        "family": _decided(family).groupby(family["trial"]).any().mean(),
        "omnibus": equal.omnibus(test=omnibus)["significant"].fillna(False).mean(),
        # The hardest case: algorithm 0 is the best, by a margin too small to see.
        "best": 1 - best.loc[best["algorithm"] == 0, "could_be_best"].fillna(True).mean(),
        "power": power(frame, test),
    }


def power(frame, test="auto", rival=1, **options):
    better = _among(frame, [rival, BETTER]).paired(BETTER, rival, test=test, **options)
    return (better["significance"] == "WIN").mean()


def unguarded_rates(frame, **options):
    """A pair's false positives under options that turn the guards off, and what they cost.

    The power is against algorithm 0, which is the one with few runs.
    """
    return {
        "unguarded pair": _decided(_among(frame, [0, 1]).paired(0, 1, **options)).mean(),
        "guarded power": power(frame, rival=0),
        "unguarded power": power(frame, rival=0, **options),
    }


def published_rates(frame):
    """The same for the published tests on folds."""
    published = rates(frame, "corrected_t", "corrected_anova")
    return {f"published {name}": rate for name, rate in published.items()}


def usual_t(frame, unit):
    """False positives of a paired t-test, on the means of each value of the ``unit`` columns."""
    differences = _differences(frame, unit).groupby("trial")
    t = differences.mean() / differences.sem()
    return (t.abs() > stats.t.isf(0.025, differences.count() - 1)).mean()


def usual_clustered(frame):
    """False positives of the usual clustered standard error, with a normal quantile."""
    differences = _differences(frame, ["cluster", "item"])
    residuals = differences - differences.groupby("trial").transform("mean")
    variance = (residuals.groupby(["trial", "cluster"]).sum() ** 2).groupby("trial").sum()
    z = differences.groupby("trial").sum() / np.sqrt(variance)
    return (z.abs() > stats.norm.isf(0.025)).mean()


def _differences(frame, unit):
    x, y = (frame[frame["algorithm"] == a].groupby(["trial", *unit])["score"] for a in (0, 1))
    return x.mean() - y.mean()
