"""Families of comparisons: which correction fits them, and their adjusted p-values."""

import numpy as np

from sigtest.analysis.catalogue import CORRECTION_NAMES, misfit
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.study import Study
from sigtest.phrases import counted
from sigtest.stats.arrays import Floats, Ints, batches
from sigtest.stats.corrections import CORRECTIONS, adjust
from sigtest.stats.pair_corrections import (
    BERGMANN_HOMMEL_UP_TO,
    PAIR_CORRECTIONS,
    adjust_all_pairs,
)


def spans_parts(study: Study) -> bool:
    return study.options.family == "all" and len(study.aligned.entrants) > 1


def check_correction(study: Study, *, all_pairs: bool) -> None:
    """``all_pairs``: each part's family is the tests of equality of all its pairs."""
    name = study.options.correction
    if name in PAIR_CORRECTIONS and (spans_parts(study) or not all_pairs):
        why = "fits only a family that tests all pairs of one part for a difference"
        raise misfit("correction", name, why, CORRECTIONS)
    if name == "bergmann_hommel" and (k := study.aligned.entrants.max()) > BERGMANN_HOMMEL_UP_TO:
        why = f"takes at most {BERGMANN_HOMMEL_UP_TO} algorithms, and there are {k}"
        raise misfit("correction", name, why, ["shaffer", *CORRECTIONS])


def adjusted(study: Study, pairs: Pairs, p: Floats) -> Floats:
    name = study.options.correction
    if name in CORRECTIONS:
        return adjust(p, np.zeros_like(pairs.part) if spans_parts(study) else pairs.part, name)
    found = np.empty(len(p))
    for _, rows in batches(pairs.part):
        found[rows] = adjust_all_pairs(p[rows], pairs.x[rows], pairs.y[rows], name)
    return found


def family_sizes(study: Study, pairs: Pairs, p: Floats) -> Ints:
    """For each part, how many tested comparisons its family holds."""
    sizes = np.bincount(pairs.part[~np.isnan(p)], minlength=len(study.aligned.entrants))
    return np.full_like(sizes, sizes.sum()) if spans_parts(study) else sizes


def correction_phrases(study: Study, sizes: Ints) -> list[str]:
    title, _ = CORRECTION_NAMES[study.options.correction]
    phrases = {
        size: f"{title} correction over {counted(size, 'comparison')}"
        for size in set(sizes.tolist())
    }
    return [phrases[size] for size in sizes.tolist()]
