"""Posterior probabilities that x is better, that the two are equivalent, and that y is better."""

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import BAYES
from sigtest.analysis.cells import shared
from sigtest.analysis.engine import Batch, Request, examine
from sigtest.analysis.evidence import by_dataset
from sigtest.analysis.examined import Columns, Examined
from sigtest.analysis.kinds import DirichletTest, Error, HierarchicalTest
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.records import OUTCOMES, Note, Posterior
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Amount
from sigtest.stats import student
from sigtest.stats.arrays import Floats
from sigtest.stats.hierarchical import DRAWS_SHOWN, hierarchical


def bayes(study: Study, pairs: Pairs, rope: Amount) -> pd.DataFrame:
    ropes = study.amounts("rope", rope, zero_allowed=True)
    examined = examine(study, pairs, Request(BAYES, lambda batch: _posterior(batch, ropes, False)))
    return _frame(examined, ropes)


def posterior_of(study: Study, pairs: Pairs, rope: Amount) -> Posterior:
    """For one pair of one part."""
    ropes = study.amounts("rope", rope, zero_allowed=True)
    examined = examine(study, pairs, Request(BAYES, lambda batch: _posterior(batch, ropes, True)))
    row, columns = _frame(examined, ropes), examined.columns
    if "shares" in columns:
        shares = columns["shares"][0]
        shares = shares[:, ::-1] if study.experiment.higher_better[0] else shares
        return Posterior(row, None, pd.DataFrame(shares, columns=list(OUTCOMES)))
    mean, error, df = (columns[name][0] for name in ("mean", "error", "df"))
    if not error > 0:
        return Posterior(row, pd.DataFrame({"difference": [mean], "density": 1.0}), None)
    at = np.union1d(mean + error * np.linspace(-5, 5, 401), [-ropes[0], ropes[0]])
    curve = pd.DataFrame({"difference": at, "density": student.density(mean, error, df, at)})
    return Posterior(row, curve, None)


def _posterior(batch: Batch, ropes: Floats, drawn: bool) -> Columns:
    """The chances of below, within and above the rope; with ``drawn``, what a plot needs too."""
    test, evidence = batch.test, batch.evidence
    estimate, rope = evidence.estimate, ropes[evidence.pairs.part]
    columns = {"mean": estimate.difference, "df": estimate.df}
    if isinstance(test, HierarchicalTest):
        return columns | _hierarchical(batch, rope, drawn)
    if not isinstance(test, DirichletTest):
        return columns | {"chances": student.posterior(estimate, rope)}
    d = evidence.differences
    if drawn and d.n[0] > 1:
        columns["shares"] = test.shares(d, rope, DRAWS_SHOWN, batch.context.seed)[None]
    return columns | {"chances": test.chances(d, rope, batch.context)}


def _hierarchical(batch: Batch, rope: Floats, drawn: bool) -> Columns:
    if batch.experiment.within is not Design.FOLDS:
        held = batch.experiment.replicate and f"{batch.experiment.replicate}s"
        raise ResultsError(
            Keyword("test", "hierarchical"),
            f" takes the folds of several datasets, but each has {held or 'one score'}. Use ",
            Keyword("test", "signed_rank"),
            ".",
        )
    each, context = by_dataset(batch.experiment, batch.evidence, Error.CORRECTED), batch.context
    counts = each.estimate.growth.n
    squares = each.estimate.growth.shrinking**2 * counts * (counts - 1)
    ratio = np.where(counts > 1, each.ratio, 0.0)
    known = ~np.isnan(ratio.sum(axis=-1))
    chances, unsettled = np.full((len(rope), 3), np.nan), np.zeros(len(rope), dtype=bool)
    columns: Columns = {}
    for row in np.flatnonzero(known):
        chains = hierarchical(
            each.estimate.difference[row],
            squares[row],
            counts[row].astype(np.int64),
            ratio[row] / (1 + ratio[row]),
            float(rope[row]),
            context.draws,
            context.seed,
            context.tick,
        )
        chances[row], unsettled[row] = chains.chances, not chains.converged
        if drawn:
            columns["shares"] = chains.shares[None]
    return columns | {
        "chances": chances,
        "unsettled": unsettled,
        "error": np.where(np.isnan(chances[:, 0]), np.nan, 1.0),
        "ratio": np.where(known, 0.0, np.nan),
        "assumed_folds": each.assumed_folds.max(axis=-1),
    }


def _frame(examined: Examined, ropes: Floats) -> pd.DataFrame:
    study, part, columns = examined.study, examined.pairs.part, examined.columns
    higher_better = study.experiment.higher_better[part]
    chances = np.where(examined.tested[:, None], columns["chances"], np.nan)
    chances = np.where(higher_better[:, None], chances[:, ::-1], chances)
    decided = chances.max(axis=1) > 1 - study.level
    decision = np.where(decided, chances.argmax(axis=1), len(OUTCOMES))
    row = {f"p_{outcome}": values for outcome, values in zip(OUTCOMES, chances.T, strict=True)}
    return examined.frame(
        row | {"decision": shared([*OUTCOMES, "undecided"], decision)},
        examined.methods(
            lambda test, **facts: {**facts, "every_fold": isinstance(test, HierarchicalTest)},
            rope=ropes[part],
            higher_better=higher_better,
        ),
        {
            Note.NOT_CONVERGED: columns.get("unsettled", np.zeros_like(decided)),
            **examined.mixed_scales(),
        },
    )
