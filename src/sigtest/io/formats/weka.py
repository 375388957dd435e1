"""The Weka Experimenter's results."""

from collections import Counter

import pandas as pd

from sigtest.columns.names import find_column
from sigtest.io.raw_table import as_text

_COLUMNS = {
    "algorithm": ["Key_Scheme"],
    "dataset": ["Key_Dataset"],
    "repeat": ["Key_Run"],
    "fold": ["Key_Fold"],
    "score": ["Percent_correct", "Root_mean_squared_error"],  # the second for regression
    "n_train": ["Number_of_training_instances"],
    "n_test": ["Number_of_testing_instances"],
}


def weka_roles(names: list[str]) -> dict[str, str]:
    present = {
        role: [name for name in known if find_column(names, name) is not None]
        for role, known in _COLUMNS.items()
    }
    return {role: known[0] for role, known in present.items() if known}


def with_options_in_names(cells: pd.DataFrame) -> pd.DataFrame:
    """A scheme that was run with several sets of options is an algorithm for each."""
    names = cells.columns.tolist()
    at, options_at = (find_column(names, name) for name in ("Key_Scheme", "Key_Scheme_options"))
    if at is None or options_at is None:
        return cells
    schemes, options = (as_text(cells.iloc[:, i]).fillna("").tolist() for i in (at, options_at))
    variants = Counter(scheme for scheme, _ in set(zip(schemes, options, strict=True)))
    labels = [
        f"{scheme} {option}".strip() if variants[scheme] > 1 else scheme
        for scheme, option in zip(schemes, options, strict=True)
    ]
    return cells.assign(**{names[at]: as_text(pd.Series(labels, cells.index))})
