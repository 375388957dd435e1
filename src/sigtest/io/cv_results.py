"""Turning the ``cv_results_`` of a scikit-learn search into long results with named candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.columns.names import plain
from sigtest.columns.status import is_unfinished
from sigtest.errors import ResultsError
from sigtest.io.numbers import parse_extra_column, parse_scores
from sigtest.io.raw_table import RawTable
from sigtest.io.splitters import describe_splits
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats

TIMES = ("fit_time", "score_time")

_SPLIT_SCORE = re.compile(r"(?:user_attrs_)?split(\d+)_test_(.+)")  # the prefix is Optuna's
# For these parameters 1 is a count and 1.0 is a share, so a name must keep the decimal point.
_COUNT_OR_SHARE = re.compile(r"(.*__)?((max|min)_(features|samples\w*|df)|n_features_to_select)")


def is_cv_results(names: Sequence[Hashable]) -> bool:
    """Whether the column names include one such as ``split0_test_score``."""
    return any(_SPLIT_SCORE.fullmatch(plain(name)) for name in names)


def parse_saved_cv_results(table: RawTable, decimal: str | None, cv: Any) -> pd.DataFrame:
    """Make long results of a ``cv_results_`` that was saved to a file."""
    columns = {}
    for column in table.columns:
        if _SPLIT_SCORE.fullmatch(str(column.name)):
            columns[column.name] = parse_scores([column], table, decimal)
        else:
            columns[column.name] = parse_extra_column(
                column, decimal, semicolon_separated=table.semicolon_separated
            )
    return cv_results_to_long(columns, cv)


def cv_results_to_long(
    cv_results: Mapping[Any, Any], cv: Any, losses: Collection[str] = ()
) -> pd.DataFrame:
    """Make long results of ``cv_results_``. ``cv`` is the search's splitter, or None.

    ``losses`` are the scorers that are known to be losses which were not negated.
    """
    by_scorer: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for key in cv_results:
        if match := _SPLIT_SCORE.fullmatch(str(key)):
            split, scorer = match.groups()
            by_scorer[scorer][int(split)] = cv_results[key]
    if not by_scorer:
        raise ResultsError(
            f"There is no column such as 'split0_test_score' among {listing(cv_results, 8)}, so "
            "this is not the cv_results_ of a search."
        )
    scores = {
        scorer: as_floats(scorer, [by_split[split] for split in sorted(by_split)]).T
        for scorer, by_split in by_scorer.items()
    }
    n_candidates = len(next(iter(scores.values())))
    if "state" in cv_results:  # Optuna keeps the scores that a trial had when it was pruned
        unfinished = np.array(list(map(is_unfinished, cv_results["state"])))[:, None]
        scores = {scorer: np.where(unfinished, np.nan, own) for scorer, own in scores.items()}
    halving = {
        key: np.asarray(cv_results[key]) for key in ("iter", "n_resources") if key in cv_results
    }
    rounds = halving.get("iter", np.zeros(n_candidates))
    names = _candidate_names(cv_results, n_candidates, rounds)
    times = {
        time: as_floats(time, [cv_results[key]]).T
        for time in TIMES
        for key in (f"mean_{time}", f"user_attrs_mean_{time}")
        if key in cv_results
    }
    return scores_to_long(names, scores, times, cv, halving, losses)


def as_floats(scorer: str, rows: Any) -> Floats:
    """Stack rows of scores into a 2-D array. ``scorer`` names them if they are not numbers."""
    try:
        return np.array([np.asarray(row, dtype=np.float64) for row in rows])
    except (TypeError, ValueError) as error:
        raise ResultsError(f"The scores for {shown(scorer)} must be numbers: {error}.") from None


def scores_to_long(
    names: list[Any],
    scores: Mapping[str, Floats],
    times: Mapping[str, Floats],
    cv: Any,
    halving: Mapping[str, Any],
    losses: Collection[str] = (),
) -> pd.DataFrame:
    """Make a long frame with a row for each scorer, candidate and split.

    ``scores`` has an array of shape (candidates, splits) for each scorer. The arrays of ``times``
    have that shape or (candidates, 1). For a halving search, ``halving`` has each candidate's
    ``iter`` and ``n_resources``.
    """
    frames = []
    for scorer, values in scores.items():
        n_splits = values.shape[1]
        splits = describe_splits(cv, n_splits)
        keys = {key: np.tile(column, len(names)) for key, column in splits.items()}
        algorithms = pd.Index(names, tupleize_cols=False).repeat(n_splits)
        frame = pd.DataFrame({"algorithm": algorithms, **keys, "score": values.ravel()})
        metric = f"neg_{scorer}" if _is_negated_loss(scorer, values) else scorer
        if "iter" in halving and "n_resources" in halving:
            # Each round becomes a metric, so that scores of different rounds are never paired.
            rounds = zip(halving["iter"], halving["n_resources"], strict=True)
            labels = [f"{metric} (round {number}, {size} resources)" for number, size in rounds]
            frame["metric"] = np.repeat(labels, n_splits)
            for key, column in halving.items():
                frame[key] = np.repeat(column, n_splits)
        elif list(scores) != ["score"]:
            frame["metric"] = metric
        for time, seconds in times.items():
            frame[time] = np.broadcast_to(seconds, values.shape).ravel()
        # A scorer is higher-is-better by scikit-learn's contract, unless it is plainly a loss.
        frame["higher_better"] = scorer not in losses and direction_of(metric) is not False
        frames.append(frame)
    results = pd.concat(frames, ignore_index=True)
    stated = zip(results.get("metric", ()), results["higher_better"], strict=False)
    names_suffice = all(direction_of(metric) is higher for metric, higher in set(stated))
    return results.drop(columns="higher_better") if names_suffice else results


def _is_negated_loss(scorer: str, scores: Floats) -> bool:
    """Whether a scorer has a loss's name, such as "mse", but scikit-learn has negated it."""
    return direction_of(scorer) is False and bool((scores < 0).any())


def _candidate_names(cv_results: Mapping[Any, Any], n_candidates: int, rounds: Any) -> list[str]:
    """Name each candidate by the parameters that vary, as in "C=0.1, kernel=rbf".

    Values are abbreviated unless that would merge two candidates. Candidates that are equal
    within one round of the search get "#2", "#3" and so on.
    """
    parameters = _parameters(cv_results, n_candidates)
    if not parameters:
        return ["default"] if n_candidates == 1 else [f"candidate {i}" for i in range(n_candidates)]
    varying = {
        name: values for name, values in parameters.items() if len(set(map(str, values))) > 1
    }
    brief = _format_candidates(varying or parameters, brief=True)
    full = _format_candidates(varying or parameters, brief=False)
    chosen = brief if len(set(brief)) == len(set(full)) else full
    seen: Counter[tuple[str, Any]] = Counter()
    names = []
    for name, round_number in zip(chosen, rounds, strict=True):
        seen[name, round_number] += 1
        occurrence = seen[name, round_number]
        names.append(name if occurrence == 1 else f"{name} #{occurrence}")
    return names


def _parameters(cv_results: Mapping[Any, Any], n_candidates: int) -> dict[str, list[Any]]:
    """Each parameter's value for each candidate, with None where a candidate does not set it."""
    candidates: list[Any] = (
        list(cv_results["params"]) if "params" in cv_results else [""] * n_candidates
    )
    if all(isinstance(params, Mapping) for params in candidates):
        names = {name for params in candidates for name in params}
        columns = {name: [params.get(name) for params in candidates] for name in names}
    else:
        # In a saved file the dicts have become text, so the values come from the param_ columns.
        matched = {key: re.fullmatch(r"params?_(.+)", str(key)) for key in cv_results}
        columns = {match[1]: list(cv_results[key]) for key, match in matched.items() if match}
    texts = list(map(str, candidates))
    return {
        name: [_exact_value(name, *pair) for pair in zip(columns[name], texts, strict=True)]
        for name in sorted(columns)
    }


def _exact_value(name: str, cell: Any, params_text: str) -> Any:
    """A parameter's value, corrected by the text of the candidate's ``params`` dict.

    A column cannot tell None from a parameter that is not set, nor 1 from 1.0, but that text can.
    """
    if cell is np.ma.masked or (pd.api.types.is_scalar(cell) and pd.isna(cell)):
        return "None" if f"'{name}': None" in params_text else None
    whole_number = rf"'{re.escape(name)}': (?:np\.\w+\()?(-?\d+)(\.0)?[,)}}]"
    if match := re.search(whole_number, params_text):
        digits, point = match.groups()
        return float(digits) if point else int(digits)
    return cell


def _format_candidates(parameters: Mapping[str, list[Any]], *, brief: bool) -> list[str]:
    """Write each candidate as "name=value, …". ``svc__C`` is ``C`` unless another step has one."""
    short_names = Counter(name.rpartition("__")[2] for name in parameters)
    columns = []
    for name, values in parameters.items():
        short_name = name.rpartition("__")[2]
        label = short_name if short_names[short_name] == 1 else name
        integers = {value for value in values if isinstance(value, Integral)}
        keep_point = bool(_COUNT_OR_SHARE.fullmatch(name)) or any(
            isinstance(value, float) and value in integers for value in values
        )
        texts = [_format_value(value, brief=brief, keep_point=keep_point) for value in values]
        columns.append([f"{label}={text}" if text is not None else "" for text in texts])
    return [", ".join(filter(None, pieces)) or "default" for pieces in zip(*columns, strict=True)]


def _format_value(value: Any, *, brief: bool, keep_point: bool) -> str | None:
    """Write one parameter's value.

    ``brief`` rounds a float to four digits and drops an estimator's arguments. ``keep_point``
    writes the float 1.0 as "1.0" and not as "1".
    """
    if value is None:
        return None
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(value)
        if number.is_integer():
            return f"{number:.1f}" if keep_point else f"{number:.15g}"
        return f"{number:.4g}" if brief else f"{number:.15g}"
    text = " ".join(str(value).split())
    return re.sub(r"^(\w+)\(.*\)$", r"\1", text) if brief else text
