"""The result rows of ``paired``, ``all_pairs`` and ``versus``."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis import families
from sigtest.analysis.catalogue import PAIR_TESTS, Test, misfit
from sigtest.analysis.pairs import Chunk, Pairs, account_for_gaps, run
from sigtest.analysis.plan import Auto, Plan, make_plan
from sigtest.analysis.rows import COLUMNS, as_verdicts
from sigtest.analysis.study import Study
from sigtest.analysis.text_columns import (
    NO_VARIANCE,
    TOO_FEW_SHARED,
    TOO_FEW_UNITS,
    UNCORRECTED,
    UNKNOWN_RATIO,
    direction_phrase,
    notes,
    texts,
)
from sigtest.data.units import Units
from sigtest.stats import posthoc
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.differences import Outcome, cohens_d, describe_sides
from sigtest.stats.t_tests import half_width, standard_error
from sigtest.stats.verdicts import significant, verdicts

AUTO = Auto("corrected_t", "t", "wilcoxon")

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Comparisons:
    plan: Plan
    units: Units
    pairs: Pairs
    columns: dict[str, Any]  # those of a result row, without x and y
    verdict: Ints
    tested: Bools
    family_size: Ints  # of each part

    def frame(self) -> pd.DataFrame:
        study = self.plan.study
        columns = self.pairs.labels(study) | self.columns
        return study.frame(self.pairs.part, {name: columns[name] for name in COLUMNS})


def compare(study: Study, pairs: Pairs, *, lenient: bool = False) -> Comparisons:
    """Test the pairs. Where ``lenient``, an unknown ratio gives rows with no verdict."""
    plan, level = make_plan(study, PAIR_TESTS, AUTO), study.options.significance_level
    if not lenient:
        plan.refuse_unknown_ratio(pairs.part)
    test = plan.tests[0]
    _check_family(study, pairs, test)
    units = study.units.shared_by_all(complete=True) if test.locate else study.units
    precision = study.source.results.precision
    found = run(plan, units, pairs, lambda chunk: _measure(chunk, precision))
    if test.locate:
        found |= _contrasts(test, units, pairs, equal_means=found["diff_mean"] == 0)

    part, n = pairs.part, found["units"]
    ratio, higher_better = plan.ratio[part], study.higher_better[part]
    tested = (n > 1) & ~np.isnan(found["p_value"] + ratio)
    account_for_gaps(study, pairs, tested, found)
    error = standard_error(found["diff_std"], n, ratio)
    reach = half_width(found["diff_mean"], error, n, level / 2)
    found |= {
        "ci_low": found["diff_mean"] - reach,
        "ci_high": found["diff_mean"] + reach,
        "diff_std": np.where(ratio == 0, found["diff_std"], error),
        "wins": np.where(higher_better, found["above"], found["below"]),
        "ties": n - found["above"] - found["below"],
        "losses": np.where(higher_better, found["below"], found["above"]),
    }
    if not tested.all():
        _blank(found, ~tested, "p_value", "t_statistic", "ci_low", "ci_high", "effect_size")
        _blank(found, n < 2, "x_std", "y_std", "diff_std", "correlation")
    if not test.own_adjustment:
        found["p_adjusted"] = families.adjusted(study, pairs, found["p_value"])
    verdict = verdicts(found["p_adjusted"], found["direction"], level, higher_better)
    sizes = families.family_sizes(study, pairs, found["p_value"])
    described = {
        "significance": as_verdicts(verdict, tested),
        "test": texts(plan.names, plan.choice[part]),
        "method": texts(_methods(plan, units, sizes), part),
        "note": _notes(plan, pairs, found, tested),
    }
    return Comparisons(plan, units, pairs, found | described, verdict, tested, sizes)


def _check_family(study: Study, pairs: Pairs, test: Test) -> None:
    options = study.options
    if not test.own_adjustment:
        families.check_correction(study, all_pairs=pairs.exhaustive)
    elif options.correction not in ("holm", "none"):
        why = f"does not fit the {test.title}, which carries its own adjustment. Leave it out"
        raise misfit("correction", options.correction, why, ["holm", "none"])
    elif families.spans_parts(study):
        raise misfit("family", "all", f"does not fit the {test.title}", ["each"])


def _measure(chunk: Chunk, precision: float) -> Columns:
    d, kernel = chunk.d, chunk.test.pair
    found = (
        kernel(d, chunk.context) if kernel else Outcome(d.mean, d.mean, d.n, cohens_d(d), d.mean)
    )
    return describe_sides(chunk.matched.x, chunk.matched.y, d, precision) | {
        "diff_mean": d.mean,
        "diff_std": d.std,
        "above": d.above,
        "below": d.below,
        "n": found.n,
        "t_statistic": found.statistic,
        "p_value": found.p_value,
        "effect_size": found.effect_size,
        "direction": found.direction,
        "smallest_p": np.zeros(len(d.n)) + found.smallest_p,
    }


def _contrasts(test: Test, units: Units, pairs: Pairs, equal_means: Bools) -> Columns:
    """The statistics of a test that places all algorithms at once."""
    assert test.locate
    parts = len(units.size)
    statistic, p, adjusted = np.full((3, len(pairs.part)), np.nan)
    centres, errors = np.full(units.totals.shape, np.nan), np.zeros(parts)
    for batch, slots, scores, noise in units.tables(np.arange(parts)):
        found, (_, k, n) = test.locate(scores, noise), scores.shape
        centres[slots, batch[:, None]], errors[batch] = found.centres, found.error
        gaps = centres[pairs.x_slot, pairs.part] - centres[pairs.y_slot, pairs.part]
        gaps[equal_means & (not test.on_ranks)] = 0.0
        rows = np.flatnonzero(np.isin(pairs.part, batch) & ~np.isnan(gaps))
        statistic[rows], p[rows] = posthoc.contrast(
            gaps[rows], errors[pairs.part[rows]], found.df, n
        )
        if test.own_adjustment:
            adjusted[rows] = posthoc.range_adjusted(statistic[rows], p[rows], k, found.df)
    columns = {"t_statistic": statistic, "p_value": p, "p_adjusted": adjusted}
    return columns | {"direction": statistic}


def _blank(columns: Columns, rows: Bools, *names: str) -> None:
    for name in names:
        columns[name] = np.where(rows, np.nan, columns[name])


def _methods(plan: Plan, units: Units, sizes: Ints) -> list[str]:
    study = plan.study
    if plan.tests[0].own_adjustment:
        corrections = [f"adjusted for all pairs of {k} algorithms" for k in units.scorers]
    else:
        corrections = families.correction_phrases(study, sizes)
    level = f"level {study.options.significance_level:g}"
    openings = plan.openings()
    if plan.tests[0].locate:
        openings = [
            f"{opening} (the {n:,} that every algorithm has)"
            for opening, n in zip(openings, units.size, strict=True)
        ]
    facts = zip(openings, corrections, study.higher_better.tolist(), strict=True)
    return [f"{test}; {family}; {level}; {direction_phrase(up)}" for test, family, up in facts]


def _notes(plan: Plan, pairs: Pairs, found: Columns, tested: Bools) -> Any:
    part, differs = pairs.part, found["above"] + found["below"] > 0
    unknown = np.isnan(plan.ratio)[part] & (found["units"] > 1)
    opposed = tested & (np.sign(found["direction"]) * np.sign(found["diff_mean"]) < 0)
    on_ranks = plan.has(lambda test: test.on_ranks)[part]
    hopeless = _out_of_reach(plan.study, pairs, np.where(tested, found["smallest_p"], np.nan))
    return notes(
        {
            TOO_FEW_SHARED: ~tested & ~unknown,
            UNKNOWN_RATIO: unknown,
            TOO_FEW_UNITS: hopeless & differs,
            "the mean and the ranks disagree": opposed & on_ranks,
            "the mean and the first fold, which decides, disagree": opposed & ~on_ranks,
            NO_VARIANCE: tested & (found["diff_std"] == 0),
            UNCORRECTED: tested & plan.uncorrected_folds()[part],
        }
    )


def _out_of_reach(study: Study, pairs: Pairs, smallest: Floats) -> Bools:
    """Where a row would not be significant even if every pair had its smallest possible p."""
    level = study.options.significance_level
    if not (smallest * len(smallest) ** 2 >= level).any():
        return np.zeros(len(smallest), dtype=bool)
    return ~significant(families.adjusted(study, pairs, smallest), level) & ~np.isnan(smallest)
