"""The table that a scikit-learn search keeps as ``cv_results_``."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.errors import ResultsError
from sigtest.io.candidates import candidate_names
from sigtest.io.splitters import split_columns
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats

TIMES = ("fit_time", "score_time")
SPLIT_SCORE = re.compile(r"(?:user_attrs_)?split(\d+)_test_(.+)")  # the prefix is Optuna's


def search_table(table: Mapping[Any, Any], cv: Any) -> pd.DataFrame:
    splits: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for key in table:
        if match := SPLIT_SCORE.fullmatch(str(key)):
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
    names = candidate_names(table, count, rounds.get("iter", np.zeros(count)))
    times = {
        time: as_scores(time, [table[key]]).T
        for time in TIMES
        for key in (f"mean_{time}", f"user_attrs_mean_{time}")
        if key in table
    }
    return long_scores(names, scores, times, cv, rounds)


def as_scores(scorer: str, values: Any) -> Floats:
    try:
        return np.array([np.asarray(row, dtype=np.float64) for row in values])
    except (TypeError, ValueError) as error:
        raise ResultsError(f"The scores for {shown(scorer)} must be numbers: {error}.") from None


def long_scores(
    names: list[Any],
    scores: Mapping[str, Floats],
    times: Mapping[str, Floats],
    cv: Any,
    rounds: Mapping[str, Any],
) -> pd.DataFrame:
    """``candidates × splits`` scores for each scorer as one long frame."""
    frames = []
    for scorer, values in scores.items():
        splits = values.shape[1]
        keys = {key: np.tile(v, len(names)) for key, v in split_columns(cv, splits).items()}
        algorithms = pd.Index(names, tupleize_cols=False).repeat(splits)
        frame = pd.DataFrame({"algorithm": algorithms, **keys, "score": values.ravel()})
        metric = f"neg_{scorer}" if _is_negated(scorer, values) else scorer
        if len(rounds) == 2:
            # As metrics, the rounds of a halving search are never paired with each other.
            levels = zip(*rounds.values(), strict=True)
            labels = [f"{metric} (round {i}, {size} resources)" for i, size in levels]
            frame["metric"] = np.repeat(labels, splits)
            frame = frame.assign(**{key: np.repeat(v, splits) for key, v in rounds.items()})
        elif list(scores) != ["score"]:
            frame["metric"] = metric
        for time, seconds in times.items():
            frame[time] = np.broadcast_to(seconds, values.shape).ravel()
        frames.append(frame)
    results = pd.concat(frames, ignore_index=True)
    if "metric" in results and None in map(direction_of, results["metric"].unique()):
        # A scorer is higher-is-better by scikit-learn's contract, unless it is plainly a loss.
        results["higher_better"] = results["metric"].map(lambda m: direction_of(m) is not False)
    return results


def _is_negated(scorer: str, scores: Floats) -> bool:
    """scikit-learn negates losses, whatever the user has called the scorer."""
    return direction_of(scorer) is False and bool((scores < 0).any())
