"""The folds, repeats and sizes of a scikit-learn splitter, read without importing scikit-learn."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from sigtest.errors import Keyword, ResultsError

# These splitters test each sample exactly once, so their splits are the folds of one repeat.
_PARTITIONS = {
    "KFold",
    "StratifiedKFold",
    "GroupKFold",
    "StratifiedGroupKFold",
    "LeaveOneOut",
    "LeaveOneGroupOut",
}


def class_names(instance: object) -> set[str]:
    """The names of an object's class and its base classes, in place of ``isinstance``."""
    return {kind.__name__ for kind in type(instance).__mro__}


def refuse_unseeded(cv: Any, hint: str) -> None:
    """Refuse a splitter that gives different splits on each call. ``hint`` ends the message."""
    shuffles = getattr(cv, "shuffle", hasattr(cv, "random_state"))
    if shuffles and not isinstance(getattr(cv, "random_state", 0), Integral):
        raise ResultsError(
            f"This {type(cv).__name__} shuffles with no fixed seed, so each algorithm was tested "
            "on different splits, and their scores are not pairs. Give it a whole number as "
            f"random_state, and run them again.{hint}"
        )


def describe_splits(cv: Any, n_splits: int) -> dict[str, Any]:
    """The columns ``repeat``, ``fold``, ``n_train`` and ``n_test``, as far as ``cv`` shows them.

    Each has shape (n_splits,). ``cv`` is None, or anything that scikit-learn takes as ``cv``.
    """
    split = np.arange(n_splits)
    zeros = np.zeros(n_splits, dtype=np.int64)
    if cv is None:
        return {"fold": split}
    classes = class_names(cv)
    if isinstance(cv, Integral) or classes & _PARTITIONS:
        n_folds = cv if isinstance(cv, Integral) else getattr(cv, "n_splits", n_splits)
        _check_number_of_splits(n_folds, n_splits)
        return {"repeat": zeros, "fold": split}
    if "_RepeatedSplits" in classes:
        _check_number_of_splits(cv.get_n_splits(), n_splits)
        folds = n_splits // cv.n_repeats
        return {"repeat": split // folds, "fold": split % folds}
    # A GroupShuffleSplit's sizes count groups, rounded up, and only the data knows the groups.
    by_sample = "BaseShuffleSplit" in classes and "GroupShuffleSplit" not in classes
    if by_sample and (sizes := _shuffle_split_sizes(cv)):
        _check_number_of_splits(cv.n_splits, n_splits)
        return {
            "fold": split,
            "n_train": np.full(n_splits, sizes[0]),
            "n_test": np.full(n_splits, sizes[1]),
        }
    index_pairs = cv.split() if "PredefinedSplit" in classes else cv
    if isinstance(index_pairs, Iterable) and (
        pairs := [(_size(train), _size(test)) for train, test in index_pairs]
    ):
        _check_number_of_splits(len(pairs), n_splits)
        n_train, n_test = np.array(pairs).T
        return {"fold": split, "n_train": n_train, "n_test": n_test}
    # These splits may not be the folds of one partition. Calling them repeats makes the corrected
    # t-test ask for their sizes, where it would otherwise assume those of k-fold.
    return {"repeat": split, "fold": zeros}


def _size(rows: Any) -> int:
    """The number of samples that a list of indices or a boolean mask selects."""
    rows = np.asarray(rows)
    return int(rows.sum()) if rows.dtype == bool else len(rows)


def _shuffle_split_sizes(cv: Any) -> tuple[float, float] | None:
    """A ShuffleSplit's training and test sizes, as two counts or as two shares.

    It is None if only one is a count, since the other then depends on the number of samples.
    """
    train = cv.train_size
    test = cv.test_size
    if isinstance(train, Integral) and isinstance(test, Integral):
        return float(train), float(test)
    if isinstance(train, Integral) or isinstance(test, Integral):
        return None
    if test is None:
        test = cv._default_test_size if train is None else 1 - train
    return (1 - test if train is None else train), test


def _check_number_of_splits(from_cv: Any, n_splits: int) -> None:
    if from_cv != n_splits:
        raise ResultsError(
            Keyword("cv"), f" makes {from_cv} splits, but there are scores for {n_splits}."
        )
