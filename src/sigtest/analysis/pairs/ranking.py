"""``ranking``, which is derived from the rows of all pairs so that the two cannot disagree."""

from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np

from sigtest.analysis.catalogue import PAIR_TESTS, PostHocTest
from sigtest.analysis.pairs.selection import every_pair
from sigtest.analysis.pairs.significance import run_significance_tests
from sigtest.analysis.result_rows import (
    Columns,
    Objects,
    ResultRows,
    objects,
    read_each,
    stack,
    verdict_signs,
)
from sigtest.designs.choice import design_of_part
from sigtest.designs.design import Summary
from sigtest.designs.samples import Pairs
from sigtest.options import Options
from sigtest.scores.part import Part
from sigtest.scores.preparation import with_failures_as_worst
from sigtest.scores.scores import Scores
from sigtest.stats.arrays import Bools, Floats, Ints, quotient
from sigtest.stats.tied_groups import tied_groups
from sigtest.stats.tolerance import rounded


def ranking(all_pairs: ResultRows, options: Options) -> ResultRows:
    """The algorithms of each part, best first."""
    selection = every_pair(all_pairs.parts)
    columns = {name: all_pairs[name] for name in ("wins", "ties", "losses", "diff_mean")}
    columns["verdict"] = verdict_signs(all_pairs["significance"])
    columns["about_means"] = read_each(
        all_pairs["method"], lambda method: method.design.ranked_by_mean and not method.on_ranks
    )
    failures = options["missing"] == "auto" and any(
        part.has_failed_runs.any() for part in all_pairs.parts
    )
    if failures and columns["about_means"].any():
        # Where the order goes by the mean, a failed run takes the worst score, as on a leaderboard.
        filled = [with_failures_as_worst(part, options) for part in all_pairs.parts]
        again = run_significance_tests(every_pair(filled), options | {"interval": None})
        columns["diff_mean"] = again["difference"]
    post_hoc = isinstance(PAIR_TESTS.get(options["test"]), PostHocTest)
    ranked = [
        _rank(part, pairs, {name: values[rows] for name, values in columns.items()}, post_hoc)
        for part, pairs, rows in selection.each_part()
    ]
    rows = stack(all_pairs.parts, ranked)
    if not rows.columns.pop("means_mislead").any():
        del rows.columns["mean_difference"]
    return rows


def own_means(scores: Scores, *, common_units: bool = False) -> Summary:
    """Each algorithm's mean over its datasets, or over its units where there is one dataset."""
    design, datasets = design_of_part(scores, as_suite=False)
    if common_units:
        design = design.on_common_units()
    return design.summary(
        np.arange(scores.n_algorithms), datasets.sole_dataset.repeat(scores.n_algorithms)
    )


def _rank(part: Part, pairs: Pairs, rows: Columns, post_hoc: bool) -> Columns:
    x, y = pairs.x, pairs.y
    k = len(part.algorithms)
    scored = part.scores.totals > 0

    def total(for_x: Any, for_y: Any) -> Any:
        """Sum, for each algorithm, what its pairs give to x and what they give to y."""
        return np.bincount(x, for_x, k) + np.bincount(y, for_y, k)

    # Two algorithms that share no unit are tied. One with no score at all is nobody's rival.
    x_wins, y_wins = rows["wins"], rows["losses"]
    if part.preparation.missing == "auto" and part.has_failed_runs.any() and not post_hoc:
        forfeits = _forfeits(part)
        x_wins, y_wins = x_wins + forfeits[y, x], y_wins + forfeits[x, y]
    lead = quotient(x_wins - y_wins, 2 * (x_wins + rows["ties"] + y_wins))
    rivals = scored[x] & scored[y]
    mean_rank = np.where(scored, 1 + total((0.5 - lead) * rivals, (0.5 + lead) * rivals), np.nan)

    own = own_means(part.scores, common_units=post_hoc)
    sign = -1 if part.higher_better else 1
    mean_difference = np.full(k, np.nan)
    if by_means := rows["about_means"].all():
        differences = np.nan_to_num(rows["diff_mean"]) * rivals
        mean_difference = total(differences, -differences) / part.scores.n_rivals
    behind = sign * rounded(np.nan_to_num(mean_difference))
    order = np.lexsort((sign * rounded(own.mean), mean_rank.round(9), behind, ~scored))
    # Own means are over different units where some are missing, and are never rescaled.
    out_of_order = (np.diff(sign * rounded(own.mean)[order]) < 0).any()

    won, tied, lost = rows["verdict"] > 0, rows["verdict"] == 0, rows["verdict"] < 0
    wins = total(won, lost).astype(np.int64)
    losses = total(lost, won).astype(np.int64)
    columns = {
        "algorithm": part.algorithms,
        "mean_rank": mean_rank,
        "mean_difference": np.where(scored, mean_difference, np.nan),
        "means_mislead": np.full(k, by_means and out_of_order),
        "mean": own.mean,
        "std": own.std,
        "n": own.n,
        "wins": wins,
        "ties": total(tied, tied).astype(np.int64),
        "losses": losses,
        "rank_best": 1 + losses,
        "rank_worst": k - wins,
    }
    letters = _letters(order, scored, x[won | lost], y[won | lost])
    return {name: values[order] for name, values in columns.items()} | {"groups": letters}


def _forfeits(part: Part) -> Floats:
    """``[x, y]``: on how many units x failed and y has a score, which y has therefore won."""
    scores = part.scores
    failed: Any = scores.listed & ~scores.scored
    completed: Any = scores.scored
    if design_of_part(scores)[0].description.across_datasets:
        failed, completed = scores.failed_datasets, scores.ran
    elif not scores.paired:
        failed, completed = failed.sum(axis=1, keepdims=True), completed.sum(axis=1, keepdims=True)
    forfeits: Floats = failed.astype(np.float64) @ completed.T.astype(np.float64)
    return forfeits


def _letters(order: Ints, scored: Bools, x: Ints, y: Ints) -> Objects:
    """The compact letter display, in the order of the ranking. Each x differs from its y."""
    differ = np.zeros((len(order), len(order)), dtype=bool)
    differ[x, y] = differ[y, x] = True
    ranked = order[scored[order]]
    letters: list[list[str]] = [[] for _ in order]
    for group, (first, last) in enumerate(tied_groups(differ[np.ix_(ranked, ranked)])):
        for position in range(first, last + 1):
            letters[position].append(_letter(group))
    return objects(map(",".join, letters))


@cache
def _letter(number: int) -> str:
    """a to z, then aa, ab…"""
    return (_letter(number // 26 - 1) if number >= 26 else "") + ascii_lowercase[number % 26]
