"""The table that a scikit-learn search keeps as ``cv_results_``."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from sigtest.data.measures import direction_of
from sigtest.errors import ResultsError
from sigtest.io.splitters import split_columns
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats


def search_table(table: Mapping[Any, Any], cv: Any) -> pd.DataFrame:
    splits: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for key in table:
        if match := re.fullmatch(r"split(\d+)_test_(.+)", str(key)):
            splits[match[2]][int(match[1])] = table[key]
    if not splits:
        raise ResultsError(
            f"There is no column such as 'split0_test_score' among {listing(table, 8)}, so this is "
            "not the cv_results_ of a search."
        )
    scores = {
        scorer: as_scores(scorer, [columns[i] for i in sorted(columns)]).T
        for scorer, columns in splits.items()
    }
    count = len(next(iter(scores.values())))
    rounds = {key: np.asarray(table[key]) for key in ("iter", "n_resources") if key in table}
    names = _candidate_names(table, count, rounds.get("iter", np.zeros(count)))
    return long_scores(names, scores, cv, rounds)


def as_scores(scorer: str, values: Any) -> Floats:
    try:
        return np.array([np.asarray(row, dtype=np.float64) for row in values])
    except (TypeError, ValueError) as error:
        raise ResultsError(f"The scores for {shown(scorer)} must be numbers: {error}.") from None


def long_scores(
    names: list[Any], scores: Mapping[str, Floats], cv: Any, rounds: Mapping[str, Any]
) -> pd.DataFrame:
    """``candidates × splits`` scores for each scorer as one long frame."""
    frames = []
    for scorer, values in scores.items():
        splits = values.shape[1]
        keys = {key: np.tile(v, len(names)) for key, v in split_columns(cv, splits).items()}
        algorithms = pd.Index(names, tupleize_cols=False).repeat(splits)
        frame = pd.DataFrame({"algorithm": algorithms, **keys, "score": values.ravel()})
        # scikit-learn negates losses, whatever the user has called the scorer.
        negated = direction_of(scorer) is False and (values < 0).any() and not (values > 0).any()
        metric = f"neg_{scorer}" if negated else scorer
        if len(rounds) == 2:
            # As metrics, the rounds of a halving search are never paired with each other.
            levels = zip(*rounds.values(), strict=True)
            labels = [f"{metric} (round {i}, {size} resources)" for i, size in levels]
            frame["metric"] = np.repeat(labels, splits)
            frame = frame.assign(**{key: np.repeat(v, splits) for key, v in rounds.items()})
        elif list(scores) != ["score"]:
            frame["metric"] = metric
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def _candidate_names(table: Mapping[Any, Any], count: int, rounds: Any) -> list[str]:
    """Names from the parameters that vary, as short as keeps them apart."""
    listed = [str(params) for params in table["params"]] if "params" in table else [""] * count
    settings: dict[str, list[Any]] = {}
    for key in sorted(str(key) for key in table if str(key).startswith("param_")):
        name, values = key.removeprefix("param_"), list(table[key])
        # In a CSV, None and a parameter that the candidate does not have are both an empty cell.
        settings[name] = [
            ("None" if f"'{name}': None" in params else None) if _is_empty(value) else value
            for value, params in zip(values, listed, strict=True)
        ]
    varying = {name: v for name, v in settings.items() if len(set(map(str, v))) > 1} or settings
    ends = Counter(name.rpartition("__")[2] for name in varying)
    short = {n: end if ends[end := n.rpartition("__")[2]] == 1 else n for n in varying}

    def spelled(*, brief: bool) -> list[str]:
        return [
            ", ".join(
                f"{short[n]}={_text(v[i], brief=brief)}"
                for n, v in varying.items()
                if v[i] is not None
            )
            or "default"
            for i in range(count)
        ]

    brief, full = spelled(brief=True), spelled(brief=False)
    seen: Counter[tuple[str, Any]] = Counter()
    names = []
    for name, at in zip(brief if len(set(brief)) == len(set(full)) else full, rounds, strict=True):
        seen[name, at] += 1
        names.append(name if seen[name, at] == 1 else f"{name} #{seen[name, at]}")
    return names


def _is_empty(value: Any) -> bool:
    return value is None or value is np.ma.masked or (isinstance(value, float) and np.isnan(value))


def _text(value: Any, *, brief: bool) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        return f"{number:.4g}" if brief and not number.is_integer() else f"{number:.15g}"
    text = " ".join(str(value).split())
    return re.sub(r"^(\w+)\(.*\)$", r"\1", text) if brief else text
