"""An estimate with its standard error, and the formulas from which each design builds its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigtest.stats.arrays import Bools, Floats, Ints, quotient
from sigtest.stats.differences import Differences
from sigtest.stats.tolerance import DOUBLE_PRECISION, zero_if_negligible


class Growth(NamedTuple):
    """How a standard error would shrink with more folds, runs or items. Power needs this."""

    units: Ints  # how many there are now
    reducible_se: Floats  # the part of the standard error that falls with √units
    irreducible_se: Floats | float = 0.0  # the part that stays, however many units are added
    irreducible_df: Floats | float = np.inf
    floor_se: Floats | float = 0.0  # the standard error is never below this
    groups: Ints | int = 1  # units are added equally to so many groups, each with its own mean


class Assumptions(NamedTuple):
    """What went into a standard error that its reader should be told."""

    test_train_ratio: Floats | float = 0.0  # 0 where it plays no part, and NaN where it is unknown
    assumed_folds: Ints | int = (
        0  # folds with no repeats were taken for one k-fold run, with this k
    )
    guarded: Bools | bool = False  # a safeguard made it larger than that of the published test
    single_run: Bools | bool = False  # it lacks the variation between one algorithm's runs
    most_df: Floats | float = np.inf  # the cap that guards against few runs which agree by chance
    df_capped: Bools | bool = False  # that cap was applied, and it binds
    shared_runs: Bools | bool = False  # the error is that of each run's mean over the datasets


class Estimate(NamedTuple):
    """A batch of differences x − y, or of algorithms' means, each with its standard error.

    The standard error is NaN where there are too few scores to estimate it.
    """

    value: Floats
    standard_error: Floats
    df: Floats
    n: NDArray[Any]  # the effective sample size, for the cases in which the scores do not vary
    tolerance: Floats | float = 0.0  # how far rounding may have moved the value
    growth: Growth | None = None  # None if the whole standard error falls with √n
    assumptions: Assumptions = Assumptions()


class RunSpread(NamedTuple):
    """The standard deviation of an algorithm's independent runs, and their number."""

    std: Floats
    n: Ints


def growth_of(estimate: Estimate) -> Growth:
    return estimate.growth or Growth(estimate.n, estimate.standard_error)


@np.errstate(divide="ignore", invalid="ignore")
def independent_estimate(d: Differences) -> Estimate:
    """The mean of independent differences, with Student's standard error."""
    return Estimate(d.mean, d.std * np.sqrt(1 / d.n), d.n - 1.0, d.n, d.largest_tolerance)


@np.errstate(divide="ignore", invalid="ignore")
def sample_mean(values: Floats) -> Estimate:
    """The mean of independent values along the last axis, leaving out NaN."""
    n = np.count_nonzero(~np.isnan(values), axis=-1)
    mean = np.nansum(values, axis=-1) / n
    deviations = zero_if_negligible(values - mean[..., None], np.abs(values) * DOUBLE_PRECISION)
    standard_error = np.hypot.reduce(np.abs(deviations), axis=-1) / np.sqrt(n * (n - 1.0))
    return Estimate(mean, standard_error, n - 1.0, n)


@np.errstate(divide="ignore", invalid="ignore")
def corrected_standard_error(std: Floats, n: Ints, test_train_ratio: Floats | float) -> Floats:
    """Standard error of a mean over folds that share training data (Nadeau and Bengio 2003)."""
    # The ratio term does not shrink with n: more repeats cannot buy significance.
    return std * np.sqrt(1 / n + test_train_ratio)


def variance_floor(test_train_ratio: Floats | float) -> Floats | float:
    """The least variance of a mean over folds, as a multiple of one fold's: 2/k for k folds."""
    # Errors that depend on pairs of samples can double the variance of a k-fold mean.
    return 2 * test_train_ratio / (1 + test_train_ratio)


@np.errstate(divide="ignore", invalid="ignore")
def guarded_ratio(n: Ints | int, test_train_ratio: Floats | float) -> Floats:
    """The test/train ratio, raised where the corrected variance would fall below its floor."""
    ratio: Floats = np.maximum(test_train_ratio, variance_floor(test_train_ratio) - np.divide(1, n))
    return ratio


def corrected_estimate(d: Differences, test_train_ratio: Floats | float) -> Estimate:
    """The mean difference over folds, with the published corrected standard error."""
    growth = Growth(
        units=d.n,
        reducible_se=corrected_standard_error(d.std, d.n, 0.0),
        irreducible_se=d.std * np.sqrt(test_train_ratio),
    )
    standard_error = corrected_standard_error(d.std, d.n, test_train_ratio)
    return Estimate(d.mean, standard_error, d.n - 1.0, d.n, d.largest_tolerance, growth)


def with_variance_floor(corrected: Estimate, d: Differences, ratio: Floats) -> Estimate:
    """A corrected estimate with the standard error that the guarded ``ratio`` gives."""
    published_ratio = corrected.assumptions.test_train_ratio
    floor_se = d.std * np.sqrt(variance_floor(published_ratio))
    return corrected._replace(
        standard_error=corrected_standard_error(d.std, d.n, ratio),
        growth=growth_of(corrected)._replace(floor_se=floor_se),
        assumptions=corrected.assumptions._replace(guarded=ratio > published_ratio),
    )


@np.errstate(divide="ignore", invalid="ignore")
def satterthwaite(standard_errors: Floats, dfs: Floats) -> tuple[Floats, Floats]:
    """The standard error and df of a sum of independent terms, which lie along the last axis."""
    largest = standard_errors.max(axis=-1, keepdims=True)
    variances = quotient(standard_errors, largest) ** 2
    total = variances.sum(axis=-1)
    df = total**2 / quotient(variances**2, dfs).sum(axis=-1)
    return largest[..., 0] * np.sqrt(total), np.where(total == 0, dfs.sum(axis=-1), df)


def add_errors(standard_errors: Sequence[Floats], dfs: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The standard error and df of a sum of independent terms, given as an array each."""
    return satterthwaite(np.stack(standard_errors, axis=-1), np.stack(dfs, axis=-1))


@np.errstate(divide="ignore", invalid="ignore")
def error_of_runs(sides: Sequence[RunSpread]) -> tuple[Floats, Floats]:
    """The standard error and df of one mean of runs, or of the difference of two (Welch 1947)."""
    standard_errors = [side.std * np.sqrt(1 / side.n) for side in sides]
    return add_errors(standard_errors, [side.n - 1.0 for side in sides])


def equal_variance_df(sides: Sequence[RunSpread]) -> Floats:
    """Welch's degrees of freedom if all runs varied alike: (1/n + 1/m)² / Σ 1/(n²(n − 1))."""
    alike = [RunSpread(1.0 * (side.n > 1), np.maximum(side.n, 2)) for side in sides]
    _, df = error_of_runs(alike)
    return df


def with_capped_df(estimate: Estimate) -> Estimate:
    """A few runs can agree by chance, and must not then borrow others' degrees of freedom."""
    most_df = estimate.assumptions.most_df
    binds = (estimate.df > most_df) & (estimate.standard_error > 0)
    if not binds.any():
        return estimate
    assumptions = estimate.assumptions._replace(df_capped=binds)
    return estimate._replace(df=np.where(binds, most_df, estimate.df), assumptions=assumptions)


@np.errstate(divide="ignore", invalid="ignore")
def cluster_df(shares: Floats, sample: Ints, samples: int) -> Floats:
    """Bell and McCaffrey's (2002) degrees of freedom for each of several samples.

    ``shares`` holds each cluster's share of its sample's items, and ``sample`` says which that is.
    """
    leverage = shares**2 / (1 - shares)
    squares = np.bincount(sample, shares**2, samples)
    total = np.bincount(sample, leverage, samples)
    return 1 / (squares + total**2 - np.bincount(sample, leverage**2, samples))


@np.errstate(divide="ignore", invalid="ignore")
def clustered_estimate(d: Differences, starts_cluster: Bools) -> Estimate:
    """The mean over items, with the cluster-robust standard error of Bell and McCaffrey (CR2).

    ``starts_cluster`` has the shape of the differences, and marks each cluster's first item.
    """
    pairs, items = d.values.shape
    starts = np.flatnonzero(starts_cluster)
    present = np.ones(d.values.shape, dtype=bool) if d.present is None else d.present
    sizes = np.add.reduceat(present.ravel(), starts, dtype=np.int64)
    sums = np.add.reduceat(d.values.ravel(), starts)[sizes > 0]
    pair = starts[sizes > 0] // items
    sizes = sizes[sizes > 0]

    shares = sizes / d.n[pair]
    deviations = sums / sizes - d.mean[pair]
    # In units of the standard deviation, the squares neither overflow nor vanish.
    real = np.abs(deviations) > d.largest_tolerance[pair]
    deviations = np.where(real, deviations / d.std[pair], 0.0)
    variance = np.bincount(pair, (shares * deviations) ** 2 / (1 - shares), pairs)
    clusters = np.bincount(pair, minlength=pairs)
    standard_error = np.where(d.std == 0, 0.0, d.std * np.sqrt(variance))
    standard_error[clusters < 2] = np.nan
    df = cluster_df(shares, pair, pairs)
    growth = Growth(d.n, standard_error)
    return Estimate(d.mean, standard_error, df, clusters, d.largest_tolerance, growth)


def with_run_variation(items: Estimate, sides: Sequence[RunSpread]) -> Estimate:
    """Add the variation between each side's runs to an estimate over items."""
    # A training run moves all its items at once, so no number of items averages it away.
    known = [RunSpread(np.where(n > 1, std, 0.0), np.maximum(n, 2)) for std, n in sides]
    run_se, run_df = error_of_runs(known)
    standard_error, df = add_errors((items.standard_error, run_se), (items.df, run_df))
    # The cap is what the items and the runs would give if they added equally to the error.
    _, most_df = add_errors([np.ones(len(df))] * 2, (items.df, equal_variance_df(sides)))
    return items._replace(
        standard_error=standard_error,
        df=np.where(run_se == 0, items.df, df),
        assumptions=Assumptions(most_df=np.where(run_se == 0, np.inf, most_df)),
        growth=growth_of(items)._replace(irreducible_se=run_se, irreducible_df=run_df),
    )


@np.errstate(divide="ignore", invalid="ignore")
def suite_mean(each: Estimate) -> Estimate:
    """The mean over fixed datasets, each of which has an independent standard error of its own.

    Datasets lie along the last axis of ``each``. Those whose value is NaN are left out.
    """
    present = ~np.isnan(each.value)
    datasets = present.sum(axis=-1)
    standard_errors = np.where(present, each.standard_error, 0.0) / datasets[..., None]
    standard_error, df = satterthwaite(standard_errors, np.where(present, each.df, 0.0))
    effective_n = datasets**2 / np.sum(1 / each.n, axis=-1, where=present)
    return Estimate(np.nansum(each.value, axis=-1) / datasets, standard_error, df, effective_n)


@np.errstate(divide="ignore", invalid="ignore")
def suite_growth(each: Estimate, datasets: Ints) -> Growth:
    """How the standard error of a suite's mean would shrink, if every dataset grew alike.

    ``each`` holds ``(pairs, datasets)`` arrays, whose growth is 0 where a pair lacks a dataset.
    """
    own = growth_of(each)
    weight = 1 / datasets[:, None]
    # Where a dataset's floor binds, more repeats do not lower its standard error.
    at_floor = own.floor_se > np.hypot(own.reducible_se, own.irreducible_se)
    reducible = np.where(at_floor, 0.0, own.reducible_se) * weight
    irreducible = np.where(at_floor, own.floor_se, own.irreducible_se) * weight
    irreducible_se, irreducible_df = satterthwaite(irreducible, np.asarray(own.irreducible_df))
    return Growth(
        units=own.units.sum(axis=-1),
        reducible_se=np.hypot.reduce(reducible, axis=-1),
        irreducible_se=irreducible_se,
        irreducible_df=irreducible_df,
        floor_se=np.hypot.reduce(own.floor_se * weight, axis=-1),
        groups=np.sum(own.groups, axis=-1),
    )
