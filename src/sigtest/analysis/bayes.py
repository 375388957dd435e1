"""Posterior probabilities that x is better, that the two are equivalent, and that y is better."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis.amounts import Amount, amounts
from sigtest.analysis.catalogue import BAYES_TESTS
from sigtest.analysis.pairs import Chunk, Pairs, account_for_gaps, run
from sigtest.analysis.plan import Auto, make_plan
from sigtest.analysis.study import Study
from sigtest.analysis.text_columns import direction_phrase, texts
from sigtest.stats import bayes as kernels
from sigtest.stats.arrays import Floats
from sigtest.stats.differences import subtract
from sigtest.stats.t_tests import standard_error

AUTO = Auto("correlated_t", "signed_rank", "signed_rank")
OUTCOMES = ("x_better", "equivalent", "y_better")
_DRAWS_SHOWN = 5_000


def bayes(study: Study, pairs: Pairs, rope: Amount) -> pd.DataFrame:
    plan, level = make_plan(study, BAYES_TESTS, AUTO), study.options.significance_level
    ropes = amounts(study, "rope", rope, zero_allowed=True)
    plan.refuse_unknown_ratio(pairs.part)

    def posterior(chunk: Chunk) -> dict[str, Floats]:
        assert chunk.test.posterior
        return {"chances": chunk.test.posterior(chunk.d, ropes[chunk.part], chunk.context)}

    found = run(plan, study.units, pairs, posterior)
    tested = found["units"] > 1
    account_for_gaps(study, pairs, tested, found)
    chances = np.where(tested[:, None], found["chances"], np.nan)
    chances = np.where(study.higher_better[pairs.part, None], chances[:, ::-1], chances)
    decision = np.where(chances.max(axis=1) > 1 - level, chances.argmax(axis=1), len(OUTCOMES))
    methods = [
        f"{opening}; rope ±{width:g}; decided above {1 - level:g}; {direction_phrase(up)}"
        for opening, width, up in zip(plan.openings(), ropes, study.higher_better, strict=True)
    ]
    columns = {
        **pairs.labels(study),
        **{f"p_{outcome}": values for outcome, values in zip(OUTCOMES, chances.T, strict=True)},
        "decision": texts([*OUTCOMES, "undecided"], decision),
        "test": texts(plan.names, plan.choice[pairs.part]),
        "method": texts(methods, pairs.part),
    }
    return study.frame(pairs.part, columns)


class Posterior(NamedTuple):
    """One pair's posterior, for drawing: a curve for the t-tests, else draws of the shares."""

    row: "pd.Series[float]"
    rope: float
    curve: pd.DataFrame | None  # difference, density; one row where there is no variance
    shares: pd.DataFrame | None  # a column for each outcome


def posterior_of(study: Study, pairs: Pairs, rope: Amount) -> Posterior:
    """``study`` has one part."""
    row, seed = bayes(study, pairs, rope).iloc[0], study.options.seed
    width, up = amounts(study, "rope", rope, zero_allowed=True), bool(study.higher_better[0])
    d = subtract(*study.units.match(pairs.part, pairs.x_slot, pairs.y_slot)[:3])
    if row["test"] in ("t", "correlated_t"):
        error = standard_error(d.std, d.n, make_plan(study, BAYES_TESTS, AUTO).ratio)[0]
        at, density = d.mean, np.ones_like(d.mean)
        if error > 0:
            at = np.union1d(d.mean + error * np.linspace(-5, 5, 401), [-width[0], width[0]])
            density = kernels.t_density(d.mean[0], error, d.n[0] - 1, at)
        curve = pd.DataFrame({"difference": at, "density": density})
        return Posterior(row, width[0], curve, None)
    if row["test"] == "sign":
        shares = kernels.sign_draws(d, width, _DRAWS_SHOWN, seed)
    else:
        shares = kernels.signed_rank_draws(d, width[0], _DRAWS_SHOWN, seed)
    drawn = pd.DataFrame(shares[:, ::-1] if up else shares, columns=list(OUTCOMES))
    return Posterior(row, width[0], None, drawn)
