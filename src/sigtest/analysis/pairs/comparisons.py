"""``paired``, ``all_pairs`` and ``versus``: tested pairs, corrected and given their verdicts."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from sigtest.analysis.catalogue import CORRECTIONS, PAIR_TESTS, DifferenceTest, PostHocTest, Test
from sigtest.analysis.method import Method
from sigtest.analysis.no_answer import refuse_or_warn
from sigtest.analysis.pairs.batches import methods_of, pair_rows
from sigtest.analysis.pairs.selection import (
    Selection,
    against,
    check_correction,
    every_pair,
    one_pair,
)
from sigtest.analysis.pairs.significance import adjusts_itself, run_significance_tests
from sigtest.analysis.result_rows import (
    PAIR_COLUMNS,
    Columns,
    Objects,
    ResultRows,
    as_verdicts,
    objects,
    read_each,
)
from sigtest.errors import misfit
from sigtest.notes import Note, PublishedP
from sigtest.options import Options
from sigtest.scores.part import Part
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.p_values import significant, verdicts

_SIDES = {"two-sided": 0, "greater": 1, "less": -1}


def paired(parts: Sequence[Part], x: Hashable, y: Hashable, options: Options) -> ResultRows:
    selection = one_pair(parts, x, y, options)
    rows = rows_with_verdicts(selection, options, options["alternative"])
    return refuse_or_warn(rows, parts, options, selection.named_pair)


def all_pairs(parts: Sequence[Part], options: Options) -> ResultRows:
    return refuse_or_warn(rows_with_verdicts(every_pair(parts), options), parts, options)


def versus(parts: Sequence[Part], baseline: Hashable, options: Options) -> ResultRows:
    rows = rows_with_verdicts(against(parts, baseline), options, options["alternative"])
    return refuse_or_warn(rows, parts, options)


def rows_with_verdicts(
    selection: Selection, options: Options, alternative: str = "two-sided"
) -> ResultRows:
    """A row for each selected pair. One that cannot be tested has a note and no verdict."""
    named = PAIR_TESTS.get(options["test"])
    if named is not None and adjusts_itself(named):
        _refuse_second_correction(selection, options, named)
    else:
        check_correction(selection, options)
    higher_better = np.array([part.higher_better for part in selection.parts])[selection.part]
    found = run_significance_tests(selection, options, side=_SIDES[alternative], family="pairs")

    columns = {name: values for name, values in found.items() if name != "method"}
    if not adjusts_itself(named):
        columns["p_adjusted"] = selection.adjusted(found["guarded_p"], options)
    alpha = options["significance_level"]
    verdict = verdicts(columns["p_adjusted"], found["direction"], alpha, higher_better)
    signs = np.where(found["tested"], verdict, np.nan)
    columns |= {
        "significance": as_verdicts(signs),
        "diff_mean": found["difference"],
        "wins": np.where(higher_better, found["above"], found["below"]),
        "losses": np.where(higher_better, found["below"], found["above"]),
    }
    if "diff_median" in columns:
        columns["diff_median"] = np.where(found["median"], found["diff_median"], np.nan)

    shown = {name: columns[name] for name in PAIR_COLUMNS if name in columns}
    methods = _methods(selection, found, options, alternative, higher_better)
    rows = pair_rows(selection, found, shown, methods, _notes(selection, found, options))
    _note_published_p(rows["note"], selection, found, verdict == 0, options)
    return rows


def _refuse_second_correction(selection: Selection, options: Options, named: Test) -> None:
    title = named.procedure.title
    if options["correction"] not in ("holm", "none"):
        why = f"does not fit the {title}, which carries its own adjustment. Leave it out"
        raise misfit("correction", options["correction"], why, ["holm", "none"])
    if selection.spans_parts(options):
        raise misfit("family", "all", f"does not fit the {title}", ["each"])


def _methods(
    selection: Selection, found: Columns, options: Options, alternative: str, higher_better: Bools
) -> Objects:
    named = PAIR_TESTS.get(options["test"])
    shared = {
        "alternative": alternative,
        "may_be_exact": named is not None and named.random,
        "signed": not isinstance(named, DifferenceTest) or named.signed,
        "correction": None if adjusts_itself(named) else CORRECTIONS[options["correction"]],
    }
    own = {
        "higher_better": higher_better,
        "family_size": selection.family_sizes(found["tested"], options),
        "median": found["median"],
    }
    if isinstance(named, PostHocTest):
        own["common_units"] = found["common_units"]
        if named.own_adjustment:
            own["adjusted_for"] = found["algorithms"]
    methods = methods_of(found, shared, **own)
    if isinstance(named, PostHocTest) and named.critical_difference:
        return _with_critical_difference(methods, named.critical_difference)
    return methods


def _with_critical_difference(
    methods: Objects, critical_difference: Callable[[int, int, float], float]
) -> Objects:
    @cache
    def amended(method: Method) -> Method:
        k, n = method.adjusted_for or 0, method.common_units or 0
        if min(k, n) < 2:
            return method
        return replace(method, critical_difference=critical_difference(k, n, method.alpha))

    return objects(map(amended, methods))


def _notes(selection: Selection, found: Columns, options: Options) -> dict[Note, Bools]:
    tested, above, below = found["tested"], found["above"], found["below"]
    mean_sign = np.sign(found["difference"])
    against_the_mean = tested & (np.sign(found["direction"]) * mean_sign < 0)
    on_ranks = read_each(found["method"], lambda method: method.on_ranks)
    suite = read_each(found["method"], lambda method: method.design.fixed_datasets)
    outvoted = (mean_sign != 0) & (2 * np.where(mean_sign > 0, below, above) > found["units"])
    return {
        Note.TOO_FEW_UNITS: _cannot_reach_significance(selection, found, options)
        & (above + below > 0),
        Note.NO_MEDIAN_INTERVAL: tested & found["median"] & np.isnan(found["ci_low"]),
        Note.FAILURES_COUNTED: tested & found["failures_counted"],
        Note.RANKS_DISAGREE: against_the_mean & on_ranks,
        Note.FIRST_FOLD_DISAGREES: against_the_mean & ~on_ranks,
        Note.DATASETS_DISAGREE: tested & suite & outvoted & ~found["outvoted"],
        Note.RESTS_ON_RESCALING: tested & found["outvoted"],
    }


def _cannot_reach_significance(selection: Selection, found: Columns, options: Options) -> Bools:
    """The pairs that would not be significant even if every pair had its smallest possible p."""
    alpha = options["significance_level"]
    smallest: Floats = np.where(found["tested"], found["smallest_p"], np.nan)
    # No correction multiplies a p-value by more than the square of the family's size.
    if not (smallest * len(smallest) ** 2 >= alpha).any():
        return np.zeros(len(smallest), dtype=bool)
    hopeless: Bools = found["tested"] & ~significant(selection.adjusted(smallest, options), alpha)
    return hopeless


def _note_published_p(
    notes: Objects, selection: Selection, found: Columns, tied: Bools, options: Options
) -> None:
    """Add the published test's p to the notes of each TIE that only a safeguard has caused."""
    raised = (found["guarded"] | found["df_capped"]) & (found["published_p"] < found["p_value"])
    if not (raised := raised & (found["guarded_p"] == found["p_value"])).any():
        return
    p = found["guarded_p"].copy()
    p[raised] = found["published_p"][raised]
    adjusted = selection.adjusted(p, options)
    alpha = options["significance_level"]
    for row in np.flatnonzero(raised & tied & significant(adjusted, alpha)):
        test = "corrected t-test" if found["guarded"][row] else "test"
        notes[row] = (*notes[row], PublishedP(test, float(p[row]), float(adjusted[row])))
