"""The result rows of ``paired``, ``all_pairs`` and ``versus``."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis import families
from sigtest.analysis.catalogue import CORRECTIONS, PAIRS
from sigtest.analysis.contrasts import contrasts
from sigtest.analysis.engine import Request, examine
from sigtest.analysis.examined import Columns, Examined
from sigtest.analysis.kinds import DifferenceTest, MeanTest, PostHocTest, Test
from sigtest.analysis.outcomes import Outcomes
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.records import Note, PublishedP
from sigtest.analysis.rows import COLUMNS, as_verdicts
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.errors import misfit
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.estimates import guarded_ratio
from sigtest.stats.verdicts import significant, verdicts

_SIDES = {"two-sided": 0, "greater": 1, "less": -1}
_ONLY_SOMETIMES = {"guarded": False, "guarded_p": 0.0, "guarded_mean": 0.0, "median": False}


def compare(study: Study, pairs: Pairs, alternative: str = "two-sided") -> pd.DataFrame:
    """A row for each pair. One that cannot be tested has a note and no verdict."""
    named, uncorrected = (
        PAIRS.tests.get(study.options["test"]),
        study.options["correction"] == "none",
    )
    _check_family(study, pairs, named)
    higher_better = study.experiment.higher_better[pairs.part]
    examined = examine_pairs(
        study,
        pairs,
        side=_SIDES[alternative],
        family=lambda testable: 1 if uncorrected else families.sizes(study, pairs, testable),
    )
    columns, tested = examined.columns, examined.tested
    if not _adjusts_itself(named):
        columns["p_adjusted"] = families.adjusted(study, pairs, cautious_p(columns))
    verdict = verdicts(columns["p_adjusted"], columns["direction"], study.level, higher_better)
    row: dict[str, Any] = columns | {
        "significance": as_verdicts(verdict, tested),
        "wins": np.where(higher_better, columns["above"], columns["below"]),
        "losses": np.where(higher_better, columns["below"], columns["above"]),
    }
    if "diff_median" in row:
        row["diff_median"] = np.where(columns["median"], row["diff_median"], np.nan)
    frame = examined.frame(
        {name: row[name] for name in COLUMNS if name in row},
        _methods(examined, alternative, higher_better),
        _notes(examined),
    )
    return _with_published_p(frame, examined, verdict)


def examine_pairs(
    study: Study,
    pairs: Pairs,
    *,
    side: int = 0,
    family: Callable[[Bools], Ints | int] = lambda _: 1,
    rescales: Callable[[Test], bool] = lambda test: isinstance(test, MeanTest),
    guards_failures: bool = True,
) -> Examined:
    """Each pair's own test, before any correction."""
    options, named = study.options, PAIRS.tests.get(study.options["test"])
    if side and (
        _adjusts_itself(named) or (isinstance(named, DifferenceTest) and not named.signed)
    ):
        raise misfit("test", options["test"], "has no one-sided form", ["auto", "t", "wilcoxon"])
    guarded = guards_failures and options["test"] == options["missing"] == "auto"
    outcomes = Outcomes(study.level, options["interval"] or "mean", guarded)
    examined = examine(study, pairs, Request(PAIRS, outcomes, family, rescales, side))
    columns = {name: np.full(len(pairs.part), value) for name, value in _ONLY_SOMETIMES.items()}
    columns |= examined.columns
    if isinstance(named, PostHocTest):
        columns |= contrasts(examined, named, side)
    untested = np.isnan(columns["error"] + columns["p_value"])
    if untested.any():
        _blank(
            columns, untested, "error", "p_value", "t_statistic", "ci_low", "ci_high", "effect_size"
        )
        _blank(columns, columns["units"] < 2, "diff_std", "correlation")
    return replace(examined, columns=columns)


def cautious_p(columns: Columns) -> Floats:
    """The larger p, where failed datasets were counted as losses."""
    counted = columns["guarded"] & ~np.isnan(columns["p_value"])
    return np.where(counted, columns["guarded_p"], columns["p_value"])


def _adjusts_itself(test: Test | None) -> bool:
    return isinstance(test, PostHocTest) and test.own_adjustment


def _check_family(study: Study, pairs: Pairs, test: Test | None) -> None:
    correction = study.options["correction"]
    if test is None or not _adjusts_itself(test):
        families.check_correction(study, all_pairs=pairs.exhaustive)
    elif correction not in ("holm", "none"):
        why = f"does not fit the {test.title}, which carries its own adjustment. Leave it out"
        raise misfit("correction", correction, why, ["holm", "none"])
    elif families.spans_parts(study):
        raise misfit("family", "all", f"does not fit the {test.title}", ["each"])


def _blank(columns: Columns, rows: Bools, *names: str) -> None:
    for name in names:
        columns[name] = np.where(rows, np.nan, columns[name])


def _methods(examined: Examined, alternative: str, higher_better: Bools) -> "pd.Index[Any]":
    study, columns = examined.study, examined.columns

    def amend(test: Test, k: int = 0, common: int = 0, **facts: Any) -> dict[str, Any]:
        fields = {**facts, "alternative": alternative, "may_be_exact": test.random}
        fields["signed"] = not isinstance(test, DifferenceTest) or test.signed
        if not _adjusts_itself(test):
            fields["correction"] = CORRECTIONS[study.options["correction"]]
        if isinstance(test, PostHocTest):
            fields |= {"common_units": common, "adjusted_for": k if test.own_adjustment else None}
            if test.critical_difference and min(k, common) > 1:
                fields["critical_difference"] = test.critical_difference(k, common, study.level)
        return fields

    return examined.methods(
        amend,
        higher_better=higher_better,
        family_size=families.sizes(study, examined.pairs, examined.tested),
        **{name: columns[name] for name in ("median", "k", "common") if name in columns},
    )


def _notes(examined: Examined) -> dict[Note, Bools]:
    columns, tested, plan = examined.columns, examined.tested, examined.plan
    mean, above, below = np.sign(columns["diff_mean"]), columns["above"], columns["below"]
    opposed = tested & (np.sign(columns["direction"]) * mean < 0)
    on_ranks = plan.has(lambda test: test.on_ranks)
    outvoted = 2 * np.where(mean > 0, below, above) > columns["units"]
    return {
        Note.TOO_FEW_UNITS: _out_of_reach(examined) & (above + below > 0),
        Note.NO_MEDIAN_INTERVAL: tested & columns["median"] & np.isnan(columns["ci_low"]),
        Note.FAILURES_COUNTED: tested & columns["guarded"],
        Note.RANKS_DISAGREE: opposed & on_ranks,
        Note.FIRST_FOLD_DISAGREES: opposed & ~on_ranks,
        Note.DATASETS_DISAGREE: tested & (plan.design == Design.SUITE) & (mean != 0) & outvoted,
    }


def _out_of_reach(examined: Examined) -> Bools:
    """Where a row would not be significant even if every pair had its smallest possible p."""
    study, tested = examined.study, examined.tested
    smallest = np.where(tested, examined.columns["smallest_p"], np.nan)
    if not (smallest * len(smallest) ** 2 >= study.level).any():
        return np.zeros(len(smallest), dtype=bool)
    return tested & ~significant(families.adjusted(study, examined.pairs, smallest), study.level)


def _with_published_p(frame: pd.DataFrame, examined: Examined, verdict: Ints) -> pd.DataFrame:
    """Where only the floor keeps a row from being significant, its note gives the published p."""
    study, columns = examined.study, examined.columns
    if "published_p" not in columns:
        return frame
    floored = guarded_ratio(columns["units"], columns["ratio"]) > columns["ratio"]
    floored &= columns["published_p"] < columns["p_value"]
    if not floored.any():
        return frame
    p = np.where(floored, columns["published_p"], cautious_p(columns))
    adjusted = families.adjusted(study, examined.pairs, p)
    notes = frame["note"].to_numpy(copy=True)
    for row in np.flatnonzero(floored & (verdict == 0) & significant(adjusted, study.level)):
        notes[row] = (*notes[row], PublishedP(float(p[row]), float(adjusted[row])))
    return frame.assign(note=notes)
