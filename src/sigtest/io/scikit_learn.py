"""Long results from scikit-learn's searches and from ``cross_validate``."""

import os
import re
from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.errors import ResultsError
from sigtest.io.cv_results import (
    TIMES,
    as_floats,
    cv_results_to_long,
    parse_saved_cv_results,
    scores_to_long,
)
from sigtest.io.formats.files import errors_prefixed_with, read_file
from sigtest.io.request import Request
from sigtest.io.splitters import class_names, refuse_unseeded
from sigtest.paths import expanded
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats

_Name = TypeVar("_Name", bound=Hashable)
# These searches split the data anew for each candidate. scikit-learn's own split it only once.
_SPLIT_FOR_EACH_CANDIDATE = {"OptunaSearchCV", "BayesSearchCV"}


def from_cv_results(search: Any, *, cv: Any = None) -> pd.DataFrame:
    """Long results from a scikit-learn search, with a name for each candidate.

    Scorers become metrics, and so do the rounds of a halving search. A failed fit or a pruned trial
    is a failed run. ``fit_time`` and ``score_time`` are each candidate's means.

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
        return _read_saved_search(search, cv)
    if isinstance(search, Mapping | pd.DataFrame):
        return cv_results_to_long(dict(search.items()), cv)
    if not hasattr(search, "cv_results_"):
        raise ResultsError(
            f"This {type(search).__name__} has no cv_results_. Pass a search that has been fitted."
        )
    # From scikit-learn 1.10, a halving search keeps only its last round in cv_results_.
    cv_results = getattr(search, "all_cv_results_", search.cv_results_)
    if hasattr(search, "trials_"):
        params = [trial.params for trial in search.trials_]
        states = [trial.state.name for trial in search.trials_]
        cv_results = {"params": params, **cv_results, "state": states}
    scoring = getattr(search, "scoring", None)
    if name := _scorer_name(scoring):
        cv_results = {
            re.sub(r"(?<=\d_test_)score$", name, key): column for key, column in cv_results.items()
        }
    scorers = scoring.items() if isinstance(scoring, Mapping) else ()
    losses = [key for key, scorer in scorers if _is_unnegated_loss(scorer)]
    cv = getattr(search, "cv", None) if cv is None else cv
    if class_names(search) & _SPLIT_FOR_EACH_CANDIDATE:
        refuse_unseeded(cv, "")
    return cv_results_to_long(cv_results, cv, losses)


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
    keys = _shared_score_keys(runs)
    indices = {name: run["indices"] for name, run in runs.items() if "indices" in run}
    # Unless every algorithm shows its indices, only a fixed seed proves that the splits are shared.
    if len(runs) > max(len(indices), 1):
        refuse_unseeded(cv, " If the splits were the same, show it with return_indices=True.")
    if indices:
        splits = _shared_splits(indices)
        cv = cv if hasattr(cv, "n_repeats") else splits

    def stacked(key: str) -> Floats:
        """One key of every algorithm's result, of shape (algorithms, splits)."""
        return as_floats(key, [run[key] for run in runs.values()])

    by_scorer = {key.removeprefix("test_"): stacked(key) for key in keys}
    times = {time: stacked(time) for time in TIMES if all(time in run for run in runs.values())}
    return scores_to_long(list(runs), by_scorer, times, cv, {})


def _read_saved_search(path: str | os.PathLike[str], cv: Any) -> pd.DataFrame:
    file = expanded(path)
    table = read_file(file, file.name, Request({}))
    with errors_prefixed_with(file.name):
        return parse_saved_cv_results(table, None, cv)


def _scorer_name(scorer: object) -> str | None:
    """The name of one scorer: its text, or that of the function given to ``make_scorer``."""
    if isinstance(scorer, str):
        return scorer
    match = re.match(r"make_scorer\((\w+)\b(, greater_is_better=False)?", repr(scorer))
    return match and (f"neg_{match[1]}" if match[2] else match[1])


def _is_unnegated_loss(scorer: object) -> bool:
    """Whether a loss was passed to ``make_scorer`` without ``greater_is_better=False``."""
    return not isinstance(scorer, str) and direction_of(_scorer_name(scorer)) is False


def _shared_score_keys(runs: Mapping[Any, Any]) -> list[str]:
    """The ``test_`` keys. Every algorithm must have the same ones, for as many splits."""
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
    return list(expected)


def _shared_splits(indices: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """The training and test indices of each split. Every algorithm must have the same tests."""
    first, expected = next(iter(indices.items()))
    for name, other in indices.items():
        if not all(map(np.array_equal, expected["test"], other["test"])):
            raise ResultsError(
                f"{shown(first)} and {shown(name)} were tested on different splits, so their "
                "scores are not pairs. Give the splitter a whole number as random_state."
            )
    return list(zip(expected["train"], expected["test"], strict=True))
