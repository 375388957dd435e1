"""All pairs of each part in rank order: what a matrix, a diagram and a summary are drawn from."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import Test
from sigtest.analysis.comparisons import Comparisons
from sigtest.analysis.matrix import seen_from_y
from sigtest.analysis.ranking import rank_algorithms
from sigtest.analysis.study import Study
from sigtest.errors import ResultsError
from sigtest.phrases import listing
from sigtest.stats.arrays import Floats, Ints
from sigtest.stats.posthoc import critical_difference


class Part(NamedTuple):
    """What was measured in one part."""

    labels: dict[Hashable, Hashable]
    measure: Hashable
    higher_better: bool
    on_folds: bool
    unit: str  # "dataset"; within one, "fold", or "run" where there are no folds
    averaged: bool  # some unit is a mean of several scores
    units: int
    level: float


class Square(NamedTuple):
    """``k × k`` tables in rank order, seen from the row's algorithm. NaN: no such result."""

    verdict: Floats  # 1, 0 or −1
    diff_mean: Floats
    ci_low: Floats
    ci_high: Floats
    p_adjusted: Floats
    wins: Floats
    ties: Floats
    losses: Floats


@dataclass(frozen=True)
class Standing:
    part: Part
    test: Test
    ratio: float
    family_size: int
    method: str
    notes: list[str]
    codes: Ints  # of the algorithms, best first
    ranking: pd.DataFrame
    square: Square
    groups: list[tuple[int, int]]  # the first and last place of each lettered run
    critical_difference: float | None  # only Nemenyi's test has one

    @property
    def algorithms(self) -> list[Hashable]:
        return list(self.ranking["algorithm"])

    @property
    def tested(self) -> bool:
        return not np.isnan(self.square.verdict).all()


def parts_of(study: Study) -> list[Part]:
    labels = {name: values.tolist() for name, values in study.aligned.parts.items()}
    on_folds, widest = (
        study.units.on_folds,
        np.maximum.reduceat(study.units.width, study.units.first),
    )
    unit = np.where(on_folds, np.where(study.design.folds > 1, "fold", "run"), "dataset").tolist()
    return [
        Part(
            labels={name: values[part] for name, values in labels.items()},
            measure=measure,
            higher_better=bool(study.higher_better[part]),
            on_folds=bool(on_folds[part]),
            unit=unit[part],
            averaged=bool(widest[part] > 1),
            units=int(study.units.size[part]),
            level=study.options.significance_level,
        )
        for part, measure in enumerate(study.measures)
    ]


def require_one_part(study: Study) -> None:
    if (count := len(study.aligned.entrants)) > 1:
        name, labels = max(study.aligned.parts.items(), key=lambda item: item[1].nunique())
        raise ResultsError(
            f"This plot shows one part, but there are {count} ({name} {listing(labels.unique())}). "
            f"Select one first, as in results[results[{name!r}] == {listing(labels[:1])}], or use "
            "report(), which draws each."
        )


def standings(found: Comparisons) -> list[Standing]:
    plan, pairs = found.plan, found.pairs
    study, ranked = plan.study, rank_algorithms(found)
    aligned, ranking = study.aligned, ranked.frame()
    ahead: dict[str, Any] = found.columns | {
        "verdict": np.where(found.tested, found.verdict, np.nan)
    }
    back = {name: seen_from_y(found, name) for name in Square._fields[1:]}
    back["verdict"] = -ahead["verdict"]
    edges = np.searchsorted(pairs.part, np.arange(len(aligned.entrants) + 1))
    notes, methods = np.asarray(ahead["note"]), np.asarray(ahead["method"])

    result = []
    for number, part in enumerate(parts_of(study)):
        k, rows = int(aligned.entrants[number]), slice(edges[number], edges[number + 1])
        entries = slice(aligned.first_entry[number], aligned.first_entry[number] + k)
        place = np.argsort(ranked.algorithm[entries])  # slots are in the order of the codes
        x, y = place[pairs.x_slot[rows]], place[pairs.y_slot[rows]]
        square = Square(*np.full((len(Square._fields), k, k), np.nan))
        for name, table in square._asdict().items():
            table[x, y], table[y, x] = ahead[name][rows], back[name][rows]

        first, last = ranked.first_group[entries], ranked.last_group[entries]
        members = [np.flatnonzero((first <= g) & (g <= last)) for g in range(last.max() + 1)]
        test, units = plan.tests[plan.choice[number]], int(found.units.size[number])
        ruler = None
        if plan.names == ["nemenyi"] and found.tested[rows].any():
            ruler = critical_difference(int((last >= first).sum()), units, part.level)
        result.append(
            Standing(
                part=part._replace(units=units),
                test=test,
                ratio=float(plan.ratio[number]),
                family_size=int(found.family_size[number]),
                method=next(iter(methods[rows]), ""),
                notes=sorted({n for note in set(notes[rows]) for n in note.split("; ") if n}),
                codes=ranked.algorithm[entries],
                ranking=ranking.iloc[entries],
                square=square,
                groups=[(int(places[0]), int(places[-1])) for places in members],
                critical_difference=ruler,
            )
        )
    return result
