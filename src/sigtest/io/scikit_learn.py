"""Results from scikit-learn's searches and ``cross_validate``."""

import os
from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from sigtest.errors import ResultsError
from sigtest.io.files import read_search
from sigtest.io.searches import as_scores, long_scores, search_table
from sigtest.phrases import listing, shown

_Name = TypeVar("_Name", bound=Hashable)


def from_cv_results(search: Any, *, cv: Any = None) -> pd.DataFrame:
    """Long results from a scikit-learn search, with a name for each candidate.

    Several scorers become metrics, and so do the rounds of a halving search. A failed fit is a
    failed run.

    Parameters
    ----------
    search : fitted search, mapping, DataFrame or path
        The search, its ``cv_results_``, or that saved as CSV.
    cv : splitter, optional
        Tells the repeats and sizes. By default, the search's own.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.svm import SVC
    >>> search = GridSearchCV(SVC(), {"C": [0.1, 1]}).fit(*load_iris(return_X_y=True))
    >>> from_cv_results(search)["algorithm"].unique().tolist()
    ['C=0.1', 'C=1']
    """
    if isinstance(search, str | os.PathLike):
        return read_search(search, cv)
    if isinstance(search, Mapping | pd.DataFrame):
        return search_table(dict(search.items()), cv)
    if not hasattr(search, "cv_results_"):
        raise ResultsError(
            f"This {type(search).__name__} has no cv_results_. Pass a search that has been fitted."
        )
    # From scikit-learn 1.10, a halving search keeps only its last round in cv_results_.
    table = getattr(search, "all_cv_results_", search.cv_results_)
    return search_table(table, getattr(search, "cv", None) if cv is None else cv)


def from_cross_validate(scores: Mapping[_Name, Any], *, cv: Any = None) -> pd.DataFrame:
    """Long results from ``cross_validate`` or ``cross_val_score``, run on the same splits.

    Parameters
    ----------
    scores : mapping of name to result
        With ``return_indices=True``, the sizes are carried over and the splits are checked.
    cv : splitter, optional
        Tells the repeats and sizes.

    Examples
    --------
    >>> from_cross_validate({"rf": {"test_score": [0.9, 0.8]}, "svm": [0.7, 0.8]}).shape
    (4, 3)
    """
    if not isinstance(scores, Mapping) or not scores or "fit_time" in scores:
        raise ResultsError(
            'from_cross_validate() takes each algorithm by name: {"rf": cross_validate(…), …}.'
        )
    runs: dict[_Name, Any] = {
        name: run if isinstance(run, Mapping | pd.DataFrame) else {"test_score": run}
        for name, run in scores.items()
    }
    shapes = {
        name: {key: np.shape(run[key]) for key in run if str(key).startswith("test_")}
        for name, run in runs.items()
    }
    first, expected = next(iter(shapes.items()))
    for name, shape in shapes.items():
        if not shape or any(len(sizes) != 1 for sizes in shape.values()):
            raise ResultsError(
                f"{shown(name)} needs a list of scores, or a key such as 'test_score'."
            )
        if shape != expected:
            raise ResultsError(
                f"{shown(first)} and {shown(name)} differ in their scorers or number of splits "
                f"({listing([expected, shape])}). Run them with the same cv and scoring."
            )

    indices = {name: run["indices"] for name, run in runs.items() if "indices" in run}
    if indices:
        first, known = next(iter(indices.items()))
        for name, other in indices.items():
            if not all(map(np.array_equal, known["test"], other["test"])):
                raise ResultsError(
                    f"{shown(first)} and {shown(name)} were tested on different splits, so their "
                    "scores are not pairs. Give the splitter a whole number as random_state."
                )
        if not hasattr(cv, "n_repeats"):
            cv = list(zip(known["train"], known["test"], strict=True))
    by_scorer = {
        key.removeprefix("test_"): as_scores(key, [run[key] for run in runs.values()])
        for key in map(str, expected)
    }
    return long_scores(list(runs), by_scorer, cv, {})
