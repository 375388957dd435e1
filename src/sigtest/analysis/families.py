"""Families of comparisons: which correction fits them, and their adjusted p-values."""

import numpy as np

from sigtest.analysis.pairs import Pairs
from sigtest.analysis.study import Study
from sigtest.errors import misfit
from sigtest.stats.arrays import Bools, Floats, Ints, batches
from sigtest.stats.corrections import CORRECTIONS, adjust
from sigtest.stats.pair_corrections import (
    BERGMANN_HOMMEL_UP_TO,
    PAIR_CORRECTIONS,
    adjust_all_pairs,
)


def spans_parts(study: Study) -> bool:
    return study.options["family"] == "all" and study.experiment.parts > 1


def check_correction(study: Study, *, all_pairs: bool) -> None:
    """``all_pairs``: each part's family is the tests of equality of all its pairs."""
    name, k = study.options["correction"], study.experiment.lineup.sizes.max()
    if name in PAIR_CORRECTIONS and (spans_parts(study) or not all_pairs):
        why = "fits only a family that tests all pairs of one part for a difference"
        raise misfit("correction", name, why, CORRECTIONS)
    if name == "bergmann_hommel" and k > BERGMANN_HOMMEL_UP_TO:
        why = f"takes at most {BERGMANN_HOMMEL_UP_TO} algorithms, and there are {k}"
        raise misfit("correction", name, why, ["shaffer", *CORRECTIONS])


def for_any_family(study: Study) -> Study:
    """With Holm's correction in place of one that needs all pairs."""
    return study if study.options["correction"] in CORRECTIONS else study.asking(correction="holm")


def adjusted(study: Study, pairs: Pairs, p: Floats) -> Floats:
    name = study.options["correction"]
    if name in CORRECTIONS:
        return adjust(p, np.zeros_like(pairs.part) if spans_parts(study) else pairs.part, name)
    p_adjusted = np.empty(len(p))
    for _, rows in batches(pairs.part):
        p_adjusted[rows] = adjust_all_pairs(p[rows], pairs.x[rows], pairs.y[rows], name)
    return p_adjusted


def sizes(study: Study, pairs: Pairs, tested: Bools) -> Ints:
    """For each row, how many tested comparisons its family holds."""
    if spans_parts(study):
        return np.full(len(tested), tested.sum())
    return np.bincount(pairs.part[tested], minlength=study.experiment.parts)[pairs.part]
