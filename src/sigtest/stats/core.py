"""The tests as plain functions on arrays. Each is its kernel on a batch of one."""

from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from sigtest.stats.arguments import as_scores, check_flag, check_positive, check_probability
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.corrections import CORRECTIONS, adjust
from sigtest.stats.differences import Differences, TestResult, describe_sides, subtract
from sigtest.stats.estimates import corrected_standard_error
from sigtest.stats.omnibus.anova import OmnibusResult, one_way
from sigtest.stats.omnibus.rank_tests import friedman
from sigtest.stats.p_values import significant, verdicts
from sigtest.stats.paired_stats import PairedStats, SignificanceLevel
from sigtest.stats.pairs.signed_rank import wilcoxon
from sigtest.stats.pairs.t_tests import t_test
from sigtest.stats.tolerance import tolerance_of

_Name = TypeVar("_Name", bound=Hashable)


def paired_t_test(
    x: ArrayLike, y: ArrayLike, significance_level: float = 0.05, higher_better: bool = True
) -> PairedStats:
    """Student's paired t-test, for independent units. Checked against scipy's ``ttest_rel``.

    Parameters
    ----------
    x, y : 1-D array-like
        Scores, paired by position. Pairs with a NaN are dropped.
    significance_level : float
        A result is significant where p is below this.
    higher_better : bool
        False for losses and errors.

    Examples
    --------
    >>> stats = paired_t_test([0.81, 0.84, 0.79, 0.88], [0.78, 0.80, 0.78, 0.83])
    >>> print(stats.significance, round(stats.p_value, 3))
    WIN 0.032
    """
    return _compare(x, y, t_test, significance_level, higher_better)


def corrected_paired_t_test(
    x: ArrayLike,
    y: ArrayLike,
    n_train: float,
    n_test: float,
    significance_level: float = 0.05,
    higher_better: bool = True,
) -> PairedStats:
    """Nadeau and Bengio's t-test, for folds that share training data. Checked against Weka.

    Parameters
    ----------
    x, y : 1-D array-like
        Scores on each fold, paired by position. Pairs with a NaN are dropped.
    n_train, n_test : float
        The sizes of one round. Only their ratio matters.
    significance_level : float
        A result is significant where p is below this.
    higher_better : bool
        False for losses and errors.

    Examples
    --------
    >>> stats = corrected_paired_t_test([0.81, 0.84, 0.79, 0.88], [0.78, 0.80, 0.78, 0.83], 3, 1)
    >>> print(stats.significance, round(stats.p_value, 3))
    TIE 0.088
    """
    check_positive("n_train", n_train)
    check_positive("n_test", n_test)
    ratio = n_test / n_train
    return _compare(x, y, lambda d: t_test(d, ratio), significance_level, higher_better, ratio)


def wilcoxon_signed_rank_test(
    x: ArrayLike, y: ArrayLike, significance_level: float = 0.05, higher_better: bool = True
) -> PairedStats:
    """Wilcoxon's signed-rank test: exact, ties included, up to 50 non-zero differences.

    Checked against full enumeration and scipy's ``wilcoxon``.

    Parameters
    ----------
    x, y : 1-D array-like
        Scores, paired by position. Pairs with a NaN or no difference are dropped.
    significance_level : float
        A result is significant where p is below this.
    higher_better : bool
        False for losses and errors.

    Examples
    --------
    >>> wilcoxon_signed_rank_test([3, 5, 8, 9, 12, 15], [2, 3, 5, 5, 7, 9]).p_value
    0.03125
    """
    return _compare(x, y, wilcoxon, significance_level, higher_better)


def one_way_anova(
    *groups: ArrayLike, significance_level: float = 0.05
) -> tuple[float, float, bool]:
    """One-way ANOVA: ``(f, p, significant)``. Checked against scipy's ``f_oneway``.

    Parameters
    ----------
    *groups : 1-D array-like
        Two or more independent groups, of any sizes. A NaN is dropped.
    significance_level : float
        A result is significant where p is below this.

    Examples
    --------
    >>> f, p, significant = one_way_anova([1, 2, 3], [4, 5, 6])
    >>> round(f, 1), significant
    (13.5, True)
    """
    check_probability("significance_level", significance_level)
    scores, tolerance = _stack(
        {f"group {i}": group for i, group in enumerate(groups, 1)}, ragged=True
    )
    sizes = np.array([np.count_nonzero(~np.isnan(group)) for group in scores])
    if sizes.min() == 0 or sizes.max() < 2:
        raise ValueError("Every group needs a score, and at least one group needs two.")
    return _omnibus(one_way(scores, tolerance), significance_level)


def friedman_test(
    results: Mapping[_Name, ArrayLike], significance_level: float = 0.05
) -> tuple[float, float, bool]:
    """Friedman's tie-corrected test: ``(statistic, p, significant)``. Checked against scipy and R.

    Parameters
    ----------
    results : mapping of name to 1-D array-like
        Each algorithm's scores on the same datasets. A dataset with a NaN is dropped.
    significance_level : float
        A result is significant where p is below this.

    Examples
    --------
    >>> statistic, p, significant = friedman_test({"a": [1, 2, 3, 4], "b": [2, 3, 4, 5]})
    >>> statistic, significant
    (4.0, True)
    """
    check_probability("significance_level", significance_level)
    if not hasattr(results, "items"):
        raise ValueError("results must map each algorithm's name to its scores.")
    scores, tolerance = _stack(
        {repr(name): values for name, values in results.items()}, ragged=False
    )
    complete = ~np.isnan(scores).any(axis=0)
    if complete.sum() < 2:
        raise ValueError("At least 2 datasets need a score from every algorithm.")
    if not complete.all():
        scores, tolerance = scores[:, complete], tolerance[:, complete]
    return _omnibus(friedman(scores, tolerance), significance_level)


def holm_correction(p_values: ArrayLike, significance_level: float = 0.05) -> tuple[Floats, Bools]:
    """Holm's correction: ``(adjusted, reject)``. Checked against statsmodels.

    Parameters
    ----------
    p_values : 1-D array-like
        A NaN stays NaN, is not rejected and does not count in the family.
    significance_level : float
        A hypothesis is rejected where its adjusted p is below this.

    Examples
    --------
    >>> holm_correction([0.01, 0.04, 0.03])
    (array([0.03, 0.06, 0.06]), array([ True, False, False]))
    """
    check_probability("significance_level", significance_level)
    adjusted = adjust_p_values(p_values, "holm")
    return adjusted, significant(adjusted, significance_level)


def adjust_p_values(p_values: ArrayLike, method: str = "holm") -> Floats:
    """Adjust a family of p-values. Checked against statsmodels and Derrac et al. (2011).

    Parameters
    ----------
    p_values : 1-D array-like
        A NaN stays NaN and does not count in the family.
    method : str
        "holm", "none", "bonferroni", "hochberg", "hommel", "holland", "finner", "li", "bh" or "by".

    Examples
    --------
    >>> adjust_p_values([0.01, 0.04, 0.03], "bonferroni")
    array([0.03, 0.12, 0.09])
    """
    if method not in CORRECTIONS:
        raise ValueError(
            f"method={method!r} does not fit a plain list of p-values. Use one of: "
            f"{', '.join(CORRECTIONS)}. Corrections that need the pairs are options of all_pairs()."
        )
    p, _ = as_scores("p_values", p_values)
    if ((p < 0) | (p > 1)).any():
        raise ValueError("p_values must lie between 0 and 1.")
    return adjust(p, np.zeros(len(p), dtype=np.int64), method)


def _compare(
    x: ArrayLike,
    y: ArrayLike,
    test: Callable[[Differences], TestResult],
    alpha: float,
    higher_better: bool,
    ratio: float | None = None,
) -> PairedStats:
    check_probability("significance_level", alpha)
    check_flag("higher_better", higher_better)
    (a, a_precision), (b, b_precision) = as_scores("x", x), as_scores("y", y)
    if len(a) != len(b):
        raise ValueError(f"x and y must have the same length, not {len(a)} and {len(b)}.")
    if np.count_nonzero(~np.isnan(a) & ~np.isnan(b)) < 2:
        raise ValueError("At least 2 complete pairs are needed.")
    a, b = a[None], b[None]
    tolerance = tolerance_of(a, a_precision)
    tolerance += tolerance_of(b, b_precision)
    d = subtract(a, b, tolerance)
    outcome = test(d)
    columns = describe_sides(a, b, d, max(a_precision, b_precision)) | {
        "diff_mean": d.mean,
        "diff_std": d.std if ratio is None else corrected_standard_error(d.std, d.n, ratio),
        "t_statistic": outcome.statistic,
        "p_value": outcome.p_value,
    }
    verdict = verdicts(outcome.p_value, outcome.direction, alpha, higher_better)
    return PairedStats(
        **{name: float(values[0]) for name, values in columns.items()},
        significance=SignificanceLevel(int(verdict[0])),
        n=int(outcome.n[0]),
    )


def _stack(groups: Mapping[str, ArrayLike], *, ragged: bool) -> tuple[Floats, Floats]:
    """Groups as the rows of one array, padded with NaN, and their tolerance."""
    if len(groups) < 2:
        raise ValueError(f"At least 2 groups are needed, not {len(groups)}.")
    rows = [as_scores(name, values) for name, values in groups.items()]
    lengths = sorted({len(values) for values, _ in rows})
    if len(lengths) > 1 and not ragged:
        raise ValueError(f"Every algorithm's scores must have the same length, not {lengths}.")
    scores = np.empty((len(rows), lengths[-1]))
    for row, (values, _) in zip(scores, rows, strict=True):
        row[: len(values)], row[len(values) :] = values, np.nan
    return scores, tolerance_of(scores, np.array([[precision] for _, precision in rows]))


def _omnibus(outcome: OmnibusResult, alpha: float) -> tuple[float, float, bool]:
    return outcome.statistic, outcome.p_value, bool(significant(outcome.p_value, alpha))
