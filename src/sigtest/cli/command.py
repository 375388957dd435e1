"""One call of the command, and how its keywords are spelled as flags."""

import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

from sigtest.errors import Keyword
from sigtest.options import ROLES, declared

_ADDED_TO = ("by", "where", "ignore")  # a remedy keeps what these hold already


class Command(NamedTuple):
    files: list[str]  # none for the example
    outputs: list[str]
    keywords: dict[str, Any]  # those that were given, as Python would give them

    def chosen(self, *groups: Any) -> dict[str, Any]:
        names = {name for group in groups for name in declared(group)}
        return {name: value for name, value in self.keywords.items() if name in names}

    def mended(self, remedy: Mapping[str, object]) -> "Command":
        keywords = dict(self.keywords)
        # One direction was stated for the old scores, and may reverse some of the new.
        if ("score" in remedy and "score" in keywords) or "across_metrics" in remedy:
            keywords.pop("higher_better", None)
        for name, value in remedy.items():
            old = keywords.get(name)
            if name in _ADDED_TO and old:
                value = list(dict.fromkeys([*_listed(old), *_listed(value)]))
            elif isinstance(old, Mapping) and isinstance(value, Mapping):
                value = {**old, **value}
            keywords[name] = value
        return self._replace(keywords=keywords)

    def spell(self, keyword: Keyword) -> str:
        """A keyword within a message."""
        name, value = keyword.name, keyword.value
        if name == "higher_better" and value is ...:
            stated = self.keywords.get(name)
            if isinstance(stated, Mapping):
                return " or ".join(dict.fromkeys(_words(name, stated)[::2]))
            return "--higher-better or --lower-better"
        if value is ...:
            return flag(name)
        return shlex.join(_words(name, value)) or f"no {flag(name)}"

    def __str__(self) -> str:
        files = [f"./{file}" if file.startswith("-") else file for file in self.files]
        flags = [word for name, value in self.keywords.items() for word in _words(name, value)]
        outputs = [word for output in self.outputs for word in _pair("--output", output)]
        return shlex.join(["sigtest", *(files or ["--example"]), *flags, *outputs])


def flag(name: str) -> str:
    return "--section" if name == "sections" else "--" + name.replace("_", "-")


def _words(name: str, value: Any) -> list[str]:
    if name == "higher_better":
        ways = {True: "--higher-better", False: "--lower-better"}
        if isinstance(value, Mapping):
            return [
                word for metric, up in value.items() for word in (f"{ways[up]}-for", str(metric))
            ]
        return [ways[value]]
    if value is None:
        return ["--ignore", name] if name in ROLES else []
    if name == "tie_correction":
        return [] if value else ["--no-tie-correction"]
    if name == "normalize" and value is False:
        return [flag(name), "never"]
    if isinstance(value, bool):
        return [flag(name)] if value else []
    return [word for each in _listed(value) for word in _pair(flag(name), str(each))]


def _pair(option: str, value: str) -> list[str]:
    return [f"{option}={value}"] if value.startswith("-") else [option, value]


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]
