"""What a scikit-learn splitter tells about its splits, read without importing scikit-learn."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from sigtest.errors import Keyword, ResultsError

_PARTITIONS = {
    "KFold",
    "StratifiedKFold",
    "GroupKFold",
    "StratifiedGroupKFold",
    "LeaveOneOut",
    "LeaveOneGroupOut",
}


def class_names(instance: object) -> set[str]:
    return {kind.__name__ for kind in type(instance).__mro__}


def refuse_unseeded(cv: Any, way_out: str) -> None:
    """Refuse a splitter that gives other splits each time that it is asked."""
    shuffles = getattr(cv, "shuffle", hasattr(cv, "random_state"))
    if shuffles and not isinstance(getattr(cv, "random_state", 0), Integral):
        raise ResultsError(
            f"This {type(cv).__name__} shuffles with no fixed seed, so each algorithm was tested "
            "on different splits, and their scores are not pairs. Give it a whole number as "
            f"random_state, and run them again.{way_out}"
        )


def split_columns(cv: Any, count: int) -> dict[str, Any]:
    """The repeat, fold and sizes of each split, as far as ``cv`` shows them."""
    split, zeros = np.arange(count), np.zeros(count, dtype=np.int64)
    if cv is None:
        return {"fold": split}
    kinds = class_names(cv)
    if isinstance(cv, Integral) or kinds & _PARTITIONS:
        _check_count(cv if isinstance(cv, Integral) else getattr(cv, "n_splits", count), count)
        return {"repeat": zeros, "fold": split}
    if "_RepeatedSplits" in kinds:
        _check_count(cv.get_n_splits(), count)
        folds = count // cv.n_repeats
        return {"repeat": split // folds, "fold": split % folds}
    # A GroupShuffleSplit's sizes count groups, rounded up, and only the data knows the groups.
    by_sample = "BaseShuffleSplit" in kinds and "GroupShuffleSplit" not in kinds
    if by_sample and (sizes := _shuffled_sizes(cv)):
        _check_count(cv.n_splits, count)
        return {
            "fold": split,
            "n_train": np.full(count, sizes[0]),
            "n_test": np.full(count, sizes[1]),
        }
    listed = cv.split() if "PredefinedSplit" in kinds else cv
    if isinstance(listed, Iterable) and (pairs := [(_size(a), _size(b)) for a, b in listed]):
        _check_count(len(pairs), count)
        n_train, n_test = np.array(pairs).T
        return {"fold": split, "n_train": n_train, "n_test": n_test}
    # These splits may not be folds, so they go in as repeats, for which a test asks for the sizes.
    return {"repeat": split, "fold": zeros}


def _size(rows: Any) -> int:
    rows = np.asarray(rows)
    return int(rows.sum()) if rows.dtype == bool else len(rows)


def _shuffled_sizes(cv: Any) -> tuple[float, float] | None:
    """Two counts or two shares. A count beside a share would take the number of samples."""
    train, test = cv.train_size, cv.test_size
    if isinstance(train, Integral) and isinstance(test, Integral):
        return float(train), float(test)
    if isinstance(train, Integral) or isinstance(test, Integral):
        return None
    if test is None:
        test = cv._default_test_size if train is None else 1 - train
    return (1 - test if train is None else train), test


def _check_count(splits: Any, count: int) -> None:
    if splits != count:
        raise ResultsError(
            Keyword("cv"), f" makes {splits} splits, but there are scores for {count}."
        )
