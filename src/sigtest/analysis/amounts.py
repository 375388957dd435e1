"""Amounts in the scores' own units that the user states: a rope, a margin, a difference."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from sigtest.analysis.study import Study
from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Floats

Amount: TypeAlias = float | Mapping[Any, float]


def amounts(study: Study, keyword: str, value: Amount, *, zero_allowed: bool = False) -> Floats:
    """The amount for each part."""
    found = study.per_metric(keyword, value)
    for amount, metric in zip(found, study.metrics, strict=True):
        if not is_number(amount) or amount < 0 or (amount == 0 and not zero_allowed):
            where = f" for {shown(metric)}" if isinstance(value, Mapping) else ""
            raise ResultsError(
                f"{keyword}= must be a number {'from' if zero_allowed else 'above'} 0 in the "
                f"scores' own units, such as 0.01, not {shown(amount)}{where}."
            )
    return np.array(found, dtype=np.float64)
