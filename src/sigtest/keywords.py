"""A method's ``**options`` spelled out as keywords, for completion, help() and mistakes."""

import inspect
import textwrap
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, get_args

from sigtest.options import Columns, Option, declared
from sigtest.phrases import suggestion

_P = ParamSpec("_P")
_R = TypeVar("_R")
_COLUMNS = declared(Columns)


def with_keywords(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """Show the keys of a method's ``**options`` as its own keywords, and refuse any other."""
    signature = inspect.signature(method)
    *named, rest = signature.parameters.values()
    options = declared(get_args(rest.annotation)[0])
    keywords = [
        inspect.Parameter(
            name, rest.KEYWORD_ONLY, default=name if name in _COLUMNS else option.default
        )
        for name, option in options.items()
    ]
    known = [parameter.name for parameter in [*named[1:], *keywords]]

    @wraps(method)
    def checked(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        for name in kwargs:
            if name not in known:
                hint = suggestion(name, known)
                if name in _COLUMNS:
                    hint = f" Name columns first: results.sigtest({name}=…)."
                raise TypeError(
                    f"{method.__name__}() has no keyword {name!r}.{hint} "
                    f"It takes: {', '.join(known)}."
                )
        return method(*args, **kwargs)

    checked.__signature__ = signature.replace(parameters=[*named, *keywords])  # type: ignore[attr-defined]
    entries = "\n".join(_entry(name, option) for name, option in options.items())
    checked.__doc__ = inspect.cleandoc(method.__doc__ or "").replace("**options", entries)
    return checked


def _entry(name: str, option: Option) -> str:
    return f"{name} : {option.kind}\n" + textwrap.indent(textwrap.fill(option.help, 84), "    ")
