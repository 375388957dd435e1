"""A name for each candidate of a search, from the parameters that vary."""

import re
from collections import Counter
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

# For these parameters a whole number is a count, and 1.0 is all of them.
_COUNT_OR_SHARE = re.compile(r"(.*__)?((max|min)_(features|samples\w*|df)|n_features_to_select)")


def candidate_names(table: Mapping[Any, Any], count: int, rounds: Any) -> list[str]:
    """As short as keeps them apart. Within a round, equal candidates are numbered."""
    settings = _settings(table, count)
    if not settings:
        return ["default"] if count == 1 else [f"candidate {number}" for number in range(count)]
    varying = {name: v for name, v in settings.items() if len(set(map(str, v))) > 1} or settings
    brief, full = (_spelled(varying, brief=brief) for brief in (True, False))
    seen: Counter[tuple[str, Any]] = Counter()
    names = []
    for name, at in zip(brief if len(set(brief)) == len(set(full)) else full, rounds, strict=True):
        seen[name, at] += 1
        names.append(name if seen[name, at] == 1 else f"{name} #{seen[name, at]}")
    return names


def _settings(table: Mapping[Any, Any], count: int) -> dict[str, list[Any]]:
    """Each parameter's values, with None where a candidate does not have it."""
    listed: list[Any] = list(table["params"]) if "params" in table else [""] * count
    if all(isinstance(params, Mapping) for params in listed):
        names = {name for params in listed for name in params}
        columns = {name: [params.get(name) for params in listed] for name in names}
    else:
        headed = {key: re.fullmatch(r"params?_(.+)", str(key)) for key in table}
        columns = {match[1]: list(table[key]) for key, match in headed.items() if match}
    written = list(map(str, listed))
    return {
        name: [_value(name, *pair) for pair in zip(columns[name], written, strict=True)]
        for name in sorted(columns)
    }


def _value(name: str, cell: Any, params: str) -> Any:
    """A column cannot tell None from no value, nor 1 from 1.0, but the text of ``params`` can."""
    if cell is np.ma.masked or (pd.api.types.is_scalar(cell) and pd.isna(cell)):
        return "None" if f"'{name}': None" in params else None
    if whole := re.search(rf"'{re.escape(name)}': (?:np\.\w+\()?(-?\d+)(\.0)?[,)}}]", params):
        return float(whole[1]) if whole[2] else int(whole[1])
    return cell


def _spelled(settings: Mapping[str, list[Any]], *, brief: bool) -> list[str]:
    ends = Counter(name.rpartition("__")[2] for name in settings)
    columns = []
    for name, values in settings.items():
        end = name.rpartition("__")[2]
        counts = {value for value in values if isinstance(value, Integral)}
        pointed = bool(_COUNT_OR_SHARE.fullmatch(name)) or any(
            isinstance(value, float) and value in counts for value in values
        )
        label = end if ends[end] == 1 else name
        texts = [_text(value, brief=brief, pointed=pointed) for value in values]
        columns.append([f"{label}={text}" if text is not None else "" for text in texts])
    return [", ".join(filter(None, pieces)) or "default" for pieces in zip(*columns, strict=True)]


def _text(value: Any, *, brief: bool, pointed: bool) -> str | None:
    """``pointed``: a float that is a whole number keeps its point."""
    if value is None:
        return None
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(value)
        if number.is_integer():
            return f"{number:.1f}" if pointed else f"{number:.15g}"
        return f"{number:.4g}" if brief else f"{number:.15g}"
    text = " ".join(str(value).split())
    return re.sub(r"^(\w+)\(.*\)$", r"\1", text) if brief else text
