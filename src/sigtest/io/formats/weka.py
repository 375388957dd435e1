"""The columns of the Weka Experimenter's results, in which an algorithm is called a scheme."""

from collections import Counter
from collections.abc import Hashable, Sequence

import pandas as pd

from sigtest.columns.names import find_column, plain
from sigtest.io.raw_table import as_text

_COLUMNS_BY_ROLE = {
    "algorithm": ["Key_Scheme"],
    "dataset": ["Key_Dataset"],
    "repeat": ["Key_Run"],
    "fold": ["Key_Fold"],
    "score": ["Percent_correct", "Root_mean_squared_error"],  # the second is for regression
    "n_train": ["Number_of_training_instances"],
    "n_test": ["Number_of_testing_instances"],
}


def is_weka(names: Sequence[Hashable]) -> bool:
    """Whether these are the column names of a Weka experiment."""
    return {"key_dataset", "key_scheme"} <= set(map(plain, names))


def weka_roles(names: list[str]) -> dict[str, str]:
    """Map each role to Weka's column for it, where ``names`` has one."""
    present = {
        role: [name for name in candidates if find_column(names, name) is not None]
        for role, candidates in _COLUMNS_BY_ROLE.items()
    }
    return {role: found[0] for role, found in present.items() if found}


def add_options_to_schemes(cells: pd.DataFrame) -> pd.DataFrame:
    """Append its options to the name of a scheme that was run with several sets of options."""
    names = cells.columns.tolist()
    scheme_at = find_column(names, "Key_Scheme")
    options_at = find_column(names, "Key_Scheme_options")
    if scheme_at is None or options_at is None:
        return cells
    schemes = as_text(cells.iloc[:, scheme_at]).fillna("").tolist()
    options = as_text(cells.iloc[:, options_at]).fillna("").tolist()
    n_variants = Counter(scheme for scheme, _ in set(zip(schemes, options, strict=True)))
    labels = [
        f"{scheme} {option}".strip() if n_variants[scheme] > 1 else scheme
        for scheme, option in zip(schemes, options, strict=True)
    ]
    return cells.assign(**{names[scheme_at]: as_text(pd.Series(labels, cells.index))})
