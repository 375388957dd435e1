"""The ``method`` and ``note`` of result rows, put into words from their records."""

import math
from functools import singledispatch

import pandas as pd

from sigtest.analysis.cells import shared
from sigtest.analysis.records import Method, Note, PublishedP
from sigtest.data.design import Design, Preparation
from sigtest.phrases import capitalised, counted
from sigtest.report.notes import NOTES

_NORMALIZED = {
    "relative": "scores relative to each dataset's typical score",
    "minmax": "scores normalized from each dataset's worst (0) to its best (1)",
    "anchors": "scores normalized by the given table",
}


def worded(frame: pd.DataFrame) -> pd.DataFrame:
    """An analysis's frame as users get it."""
    public = frame.copy(deep=False)
    public.index = pd.RangeIndex(len(frame))
    for name in ("method", "note"):
        if name in frame:
            codes, distinct = pd.factorize(frame[name].to_numpy())
            public[name] = shared([*map(sentence, distinct), ""], codes)
    return public


@singledispatch
def sentence(record: object) -> str:
    """The words for a record, a note or a tuple of notes, with no closing full stop."""
    raise TypeError(f"No words for a {type(record).__name__}.")


@sentence.register(tuple)
def _notes(notes: tuple[object, ...]) -> str:
    return "; ".join(map(sentence, notes))


@sentence.register
def _note(note: Note) -> str:
    return NOTES[note]


@sentence.register
def _published(note: PublishedP) -> str:
    adjusted = "" if note.p_adjusted == note.p_value else f", adjusted {note.p_adjusted:.3g}"
    return f"only the published corrected t-test is significant (p = {note.p_value:.3g}{adjusted})"


@sentence.register
def _method(method: Method) -> str:
    clauses = [_opening(method)]
    if method.assumed_folds:
        clauses.append(f"assumed to be one {method.assumed_folds}-fold cross-validation")
    if method.relative:
        clauses.append(f"{_NORMALIZED['relative']}, as the scales differ")
    clauses += preparation_clauses(method.preparation)
    clauses += _question(method)
    if method.higher_better is not None:
        clauses.append(direction_phrase(method.higher_better))
    return "; ".join(clauses)


def direction_phrase(higher_better: bool) -> str:
    return f"{'higher' if higher_better else 'lower'} is better"


def preparation_clauses(preparation: Preparation) -> list[str]:
    clauses, filled = [], counted(preparation.filled, "missing run")
    if preparation.kept is not None:
        clauses.append(f"only the {counted(preparation.kept, 'chosen algorithm')}")
    stand_ins = [] if preparation.fallback is None else [f"the fallback {preparation.fallback}"]
    if preparation.missing not in ("auto", "drop", "refuse"):
        stand_ins.append("the worst score on their key")
    if stand_ins:
        clauses.append(f"{filled} filled with {', else '.join(stand_ins)}")
    if preparation.missing == "drop":
        clauses.append("missing runs dropped")
    if preparation.across_metrics:
        clauses.append("across metrics, each turned by its own direction")
    if preparation.normalized:
        clauses.append(_NORMALIZED[preparation.normalized])
    return clauses


def _opening(method: Method) -> str:
    """The test, its units, and what the verdict is about."""
    title, units = method.test.title, f"{method.replicate}s"
    if method.clustered:
        units += " in clusters"
    if method.over_runs:
        units += " and independent runs"
    phrase = f"{capitalised(title)} on " + {
        Design.DATASETS: f"each dataset's {units}" if method.every_fold else "dataset means",
        Design.SUITE: f"each dataset's {units}",
        Design.RUNS: "independent runs",
    }.get(method.design, units)
    if method.common_units is not None:
        phrase += f" (the {method.common_units:,} that every algorithm has)"
    if method.design is Design.DATASETS:
        phrase += ", about datasets like these"
    elif method.design is Design.SUITE:
        phrase += ", about these datasets"
    if method.ratio is not None:
        phrase += (
            f", test/train ratio {'unknown' if math.isnan(method.ratio) else f'{method.ratio:.4g}'}"
        )
    if method.tie_correction is not None:
        phrase += ", tie-corrected" if method.tie_correction else ", no tie correction"
    if method.draws is not None:
        exact = "exact or " if method.may_be_exact else ""
        phrase += f", {exact}{method.draws:,} draws with seed {method.seed}"
    return phrase


def _question(method: Method) -> list[str]:
    """What was asked, and how sure the answer had to be."""
    if method.rope is not None:
        return [f"rope ±{method.rope:g}", f"decided above {1 - method.level:g}"]
    level, clauses = f"level {method.level:g}", []
    if method.power is not None:
        pooled = method.design is Design.SUITE or method.design is Design.RUNS
        counts = [f"n counts all the {method.replicate}s"] if pooled else []
        if method.replicate == "run" and pooled:
            counts = ["n counts the runs of both algorithms together"]
        return [f"power {method.power:g}", level, *counts]
    if method.rivals is not None:
        margin = [] if method.margin is None else [f"margin {method.margin:g}"]
        return [f"one-sided against {counted(method.rivals, 'rival')}", *margin, level]
    if method.alternative != "two-sided":
        clauses.append(f"one-sided, that x − y is {method.alternative} than 0")
    if method.median:
        clauses.append("interval of the Hodges–Lehmann median")
    if method.margin is not None:
        clauses.append(f"margin ±{method.margin:g}")
    if method.adjusted_for is not None:
        clauses.append(f"adjusted for all pairs of {method.adjusted_for} algorithms")
    if method.correction is not None:
        family = counted(method.family_size, "comparison")
        clauses.append(f"{method.correction.title} correction over {family}")
    interval = [] if method.margin is None else [f"{abs(1 - 2 * method.level):.4g} interval"]
    return [*clauses, level, *interval]
