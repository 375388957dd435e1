"""``best``: who could be the best, who is good enough, and which of those is the cheapest."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.pairs.batches import methods_of, mixed_scales, usual_notes
from sigtest.analysis.pairs.ranking import own_means
from sigtest.analysis.pairs.selection import Selection, every_pair
from sigtest.analysis.pairs.significance import run_significance_tests
from sigtest.analysis.result_rows import Columns, ResultRows, notes_where, read_each, stack
from sigtest.designs.samples import Pairs, pairs_of
from sigtest.errors import Keyword, ResultsError
from sigtest.limits import check_comparisons
from sigtest.notes import Note
from sigtest.options import Amount, Options
from sigtest.phrases import listing
from sigtest.scores.part import Part, check_total_size
from sigtest.stats import student
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.p_values import significant
from sigtest.stats.tolerance import rounded

Cost = Hashable | Mapping[Any, float]


def best(
    parts: Sequence[Part], options: Options, margin: Amount | None = None, cost: Cost | None = None
) -> ResultRows:
    """A row for each algorithm of each part, the leader first.

    Each algorithm faces a one-sided test from each rival. Only one algorithm is truly the best, so
    a p-value needs correcting only for the rivals of its own algorithm.
    """
    if cost is not None and margin is None:
        raise ResultsError(
            Keyword("cost"),
            " needs ",
            Keyword("margin"),
            ": how much of the score you would give up for a cheaper algorithm, such as 0.01.",
        )
    check_total_size(parts)
    margins = [np.nan if margin is None else part.metric.amount("margin", margin) for part in parts]
    costs = _costs(parts, cost)
    selection = _both_orders(parts)
    higher_better = np.array([part.higher_better for part in parts])
    rivals = [part.scores.n_rivals for part in parts]
    found = run_significance_tests(
        selection,
        options | {"interval": None},
        side=1,
        family="rivals",
        rescale="always" if margin is None else "never",
    )

    facts = {"higher_better": higher_better, "rivals": np.array(rivals)}
    if margin is not None:
        facts["margin"] = np.array(margins)
    found["method"] = methods_of(
        found, {}, **{name: v[selection.part] for name, v in facts.items()}
    )
    found["relative"] = read_each(found["method"], lambda method: method.relative)
    notes = usual_notes(found)
    if margin is not None:
        notes[Note.MIXED_SCALES] = mixed_scales(selection, found, options)

    each = []
    for number, (part, pairs, rows) in enumerate(selection.each_part()):
        tests = {name: values[rows] for name, values in found.items()}
        own_notes = {note: holds[rows] for note, holds in notes.items()}
        each.append(_choose(part, pairs, tests, own_notes, margins[number], costs[number], options))
    result = stack(parts, each)
    for name in ("could_be_best", "good_enough"):
        result.columns[name] = pd.arrays.BooleanArray(result[name] == 1, np.isnan(result[name]))
    return result


def _both_orders(parts: Sequence[Part]) -> Selection:
    selection = every_pair(parts)
    check_comparisons(2 * len(selection.part))
    both = [np.stack([pairs.x, pairs.y], axis=-1) for pairs in selection.pairs]
    return Selection(parts, [pairs_of(xy.ravel(), xy[:, ::-1].ravel()) for xy in both])


def _choose(
    part: Part,
    pairs: Pairs,
    tests: Columns,
    notes: Mapping[Any, Bools],
    margin: float,
    costs: Floats,
    options: Options,
) -> Columns:
    """One part's rows, from its one-sided tests that x is larger than y."""
    k = len(part.algorithms)
    scored = part.scores.totals > 0
    # That x is larger speaks against y for a gain, and against x for a loss.
    rival, challenged = (pairs.x, pairs.y) if part.higher_better else (pairs.y, pairs.x)

    p = np.full(k, np.nan)
    np.fmin.at(p, challenged, np.minimum(tests["guarded_p"] * part.scores.n_rivals, 1.0))
    could_be_best = ~significant(p, options["significance_level"])
    # Missing runs move an algorithm's mean, but not the sum of its paired gaps to its rivals.
    gaps = np.where(tests["tested"], tests["mean_counting_failures"], 0.0)
    behind = rounded(np.bincount(challenged, gaps, k).astype(np.float64))
    failed = part.has_failed_runs & (options["missing"] == "auto")
    standing = np.array([failed, behind, ~could_be_best, np.isnan(p), ~scored])
    # Algorithms that are exactly level all lead, so that their names decide nothing.
    leads = (standing == standing[:, np.lexsort(standing)[:1]]).all(axis=0)

    gap = tests["mean_counting_failures"]
    bound = gap + _one_sided_margin_of_error(
        gap,
        *(tests[name] for name in ("standard_error", "df", "units")),
        alpha=options["significance_level"] / part.scores.n_rivals,
    )
    test = _test_against_leader(challenged, leads[rival], tests["tested"], bound, k)

    def of_test(values: Any, otherwise: Any) -> Any:
        return np.append(values, otherwise)[test]

    # With missing runs, one that trails the field can be ahead of the leader where both ran.
    widest = part.limits[1] - part.limits[0]
    shortfall, upper_bound = (of_test(values, np.nan).clip(0, widest) for values in (gap, bound))
    shortfall[leads] = upper_bound[leads] = 0.0
    good_enough = (leads & scored) | ((upper_bound < margin) & ~failed)
    cheapest = np.lexsort((behind, ~leads, np.nan_to_num(costs, nan=np.inf), ~good_enough))[0]

    conditions = {
        note: of_test(holds, note is Note.TOO_FEW_SHARED) for note, holds in notes.items()
    }
    columns = {
        "algorithm": part.algorithms,
        "mean": own_means(part.relative_scores if tests["relative"].any() else part.scores).mean,
        "could_be_best": np.where(np.isnan(p) & scored, np.nan, could_be_best & scored),
        "p_value": p,
        "shortfall": shortfall,
        "shortfall_high": upper_bound,
        "good_enough": np.where(np.isnan(margin), np.nan, good_enough),
        "cost": costs,
        "recommended": (np.arange(k) == cheapest) & scored,
        "method": of_test(tests["method"], None),
        "note": notes_where(k, {**conditions, Note.HAS_FAILED_RUNS: failed}),
    }
    order = np.lexsort((behind, ~scored, ~leads))
    return {name: values[order] for name, values in columns.items()}


def _test_against_leader(
    challenged: Ints, by_leader: Bools, tested: Bools, bound: Floats, k: int
) -> Ints:
    """The position of each algorithm's test against the leader; −1 for one with no rival.

    The leader itself gets a test against any rival, so that its row can name the method. Of
    several leaders, the one counts against which the upper ``bound`` of the shortfall is largest.
    """
    test = np.full(k, -1)
    order = np.lexsort((bound, tested, by_leader))
    np.maximum.at(test, challenged[order], np.arange(len(order)))
    positions: Ints = np.append(order, -1)[test]
    return positions


def _one_sided_margin_of_error(
    difference: Floats, standard_error: Floats, df: Floats, units: Ints, *, alpha: float
) -> Floats:
    # A constant difference has no interval, but enough equal draws bound it all the same.
    if_constant = np.where(student.chance_of_equal_draws(units) < alpha, 0.0, np.nan)
    half_width = student.half_width(difference, standard_error, df, alpha)
    return np.where(standard_error == 0, if_constant, half_width)


def _costs(parts: Sequence[Part], cost: Cost | None) -> list[Floats]:
    """The cost of each algorithm of each part: as it is mapped, or the mean of a column."""
    if cost is None:
        return [np.full(len(part.algorithms), np.nan) for part in parts]
    algorithms = parts[0].all_algorithms
    if isinstance(cost, Mapping | pd.Series):
        stated = [cost.get(name) for name in algorithms]
        by_code = np.array([value if is_number(value) else np.nan for value in stated], float)
        costs = [by_code[part.algorithms] for part in parts]
    else:
        column = parts[0].results.numbers(cost, "cost")
        costs = [_mean_by_algorithm(part, column) for part in parts]
    unknown = [
        part.algorithms[np.isnan(own) & (part.scores.totals > 0)]
        for part, own in zip(parts, costs, strict=True)
    ]
    if len(codes := np.unique(np.concatenate(unknown))):
        raise ResultsError(
            Keyword("cost"),
            f" has no number for {listing(algorithms.take(codes))}. Give each algorithm a cost, "
            "or choose among the others with ",
            Keyword("algorithms"),
            ".",
        )
    return costs


def _mean_by_algorithm(part: Part, column: Floats) -> Floats:
    """The mean of a column of the frame over each algorithm's own rows."""
    rows = part.unfilled_rows.in_order()
    means = pd.Series(column[rows.origin]).groupby(rows.keys["algorithm"].codes).mean()
    return means.reindex(part.algorithms).to_numpy()
