"""The command's flags: how they become the library's keywords, and how keywords become flags.

The flags and their help are generated from the declarations in ``sigtest.options``.
"""

import argparse
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from sigtest import __version__
from sigtest.errors import Keyword
from sigtest.options import (
    ROLES,
    Columns,
    Contents,
    Layout,
    Option,
    ReportOptions,
    Sizes,
    Typesetting,
    declared,
)

_EXAMPLES = """examples:
  sigtest --example -o report.xlsx
  sigtest results.csv -o report.html --focus ours
  sigtest runs.xlsx --sheet final --algorithm model --dataset task --score rmse
  sigtest runs/*.csv --algorithm file --where split=test
  sigtest runs.csv --describe
  sigtest table.csv --rows dataset --lower-better --section datasets -o table.tex
"""
_HELP_SECTIONS = {
    "columns": (Columns, Sizes),
    "layout": (Layout,),
    "analysis": (ReportOptions,),
    "report": (Contents, Typesetting),
}


class Command(NamedTuple):
    """One call of the command, with its flags turned into the library's keywords."""

    files: list[str]  # empty for --example
    outputs: list[str]
    keywords: dict[str, Any]  # only those that the user gave
    describe: bool  # show how the columns are read, and make no report

    def keywords_in(self, *groups: Any) -> dict[str, Any]:
        """The keywords that belong to some groups of options, such as ``Typesetting``."""
        names = {name for group in groups for name in declared(group)}
        return {name: value for name, value in self.keywords.items() if name in names}

    def as_flag(self, keyword: Keyword) -> str:
        """Write a keyword that an error message mentions as the flag that the user would type."""
        name = keyword.name
        if name == "higher_better" and keyword.value is ...:
            stated = self.keywords.get(name)
            if isinstance(stated, Mapping):
                flags_used = _arguments(name, stated)[::2]  # each is followed by its metric
                return " or ".join(dict.fromkeys(flags_used))
            return "--higher-better or --lower-better"
        if keyword.value is ...:
            return flag(name)
        return shlex.join(_arguments(name, keyword.value)) or self._no_flag(name)

    def _no_flag(self, name: str) -> str:
        given = self.keywords.get(name)
        return f"no {flag(name) if given is None else _arguments(name, given)[0]}"


def flag(name: str) -> str:
    """The flag for a keyword: ``n_train`` is ``--n-train``."""
    return "--section" if name == "sections" else "--" + name.replace("_", "-")


def _arguments(name: str, value: Any) -> list[str]:
    """The command-line arguments that ``parse`` would turn into the keyword ``name=value``."""
    if value is None:
        return ["--ignore", name] if name in ROLES else []
    if name == "higher_better":
        flags = {True: "--higher-better", False: "--lower-better"}
        if isinstance(value, Mapping):
            pairs = [(f"{flags[higher]}-for", str(metric)) for metric, higher in value.items()]
            return [word for pair in pairs for word in pair]
        return [flags[value]]
    if name == "tie_correction":
        return [] if value else ["--no-tie-correction"]
    if name == "normalize" and value is False:
        return [flag(name), "never"]
    if isinstance(value, bool):
        return [flag(name)] if value else []
    return [word for each in _listed(value) for word in _flag_and_value(flag(name), str(each))]


def _flag_and_value(option: str, value: str) -> list[str]:
    # Standing alone, a value that starts with a dash would be taken for a flag.
    return [f"{option}={value}"] if value.startswith("-") else [option, value]


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _number_or_column(text: str) -> float | str:
    if not re.fullmatch(r"[+-]?\d*\.?\d+(e[+-]?\d+)?", text):
        return text
    return int(text) if text.isdecimal() else float(text)


# These flags need their own parser or help, because their keywords take Python objects.
_FLAG_OVERRIDES: dict[str, dict[str, Any]] = {
    "n_train": {"parse": _number_or_column, "metavar": "N|COLUMN"},
    "n_test": {"parse": _number_or_column, "metavar": "N|COLUMN"},
    "ignore": {"help": "Leave out a column, or a role such as metric."},
    "normalize": {
        "help": "Put datasets on one scale: relative, minmax, never, or a file with each dataset "
        "and the scores that become 0 and 1.",
        "parse": lambda text: False if text.lower() in ("never", "none", "false", "no") else text,
        "metavar": "HOW",
    },
    "decimal": {"metavar": "MARK"},
    "tie_correction": {"help": "Give the omnibus rank test as the papers print it."},
}


class _Parser(argparse.ArgumentParser):
    """A parser that reports a mistake in one line, without the usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sigtest: {message}. See sigtest --help.\n")


class _StoreOnce(argparse.Action):
    """Store a flag's value, and refuse a second one where argparse would keep the last."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: str | None = None) -> None:
        if self.dest in namespace and getattr(namespace, self.dest) != value:
            parser.error(f"{option} takes one value, but is given twice")
        setattr(namespace, self.dest, value)


def parse(argv: Sequence[str] | None) -> Command:
    """Parse the arguments. As usual with argparse, ``--help`` and mistakes raise ``SystemExit``."""
    parser = _parser()
    given = vars(parser.parse_intermixed_args(argv))
    files = given.pop("files", [])
    outputs = given.pop("output", [])
    describe = given.pop("describe", False)
    if describe and outputs:
        parser.error("--describe makes no report, so there is nothing for -o to save")
    if bool(files) == given.pop("example", False):
        parser.error("name a results file, or use --example, but not both")
    if not files and given.keys() & {"wide", "rows", "columns", "sheet", "decimal", "encoding"}:
        parser.error("--example is a long table, so flags that describe a file do not fit it")

    lower = given.pop("lower_better_for", [])
    higher = given.pop("higher_better_for", [])
    if (lower or higher) and "higher_better" in given:
        parser.error("a direction for all metrics is not allowed with one for a single metric")
    if set(lower) & set(higher):
        parser.error("a metric is given both directions")
    if lower or higher:
        given["higher_better"] = dict.fromkeys(lower, False) | dict.fromkeys(higher, True)

    for role in [name for name in given.get("ignore", []) if name in ROLES]:
        if given.get(role) is not None:
            parser.error(f"{flag(role)} is not allowed with --ignore {role}")
        given[role] = None
        given["ignore"].remove(role)
    for role in ROLES:
        if isinstance(given.get(role), list) and len(given[role]) == 1:
            [given[role]] = given[role]
    return Command(files, outputs, given, describe)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="sigtest",
        usage="sigtest FILE... [-o OUT]... [options]\n       sigtest --example [-o OUT]...",
        description="Tell whether the differences between learning algorithms are real.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    kinds = "CSV, TSV, workbook, Parquet, JSON or ARFF. Several are joined, with a column 'file'."
    add("files", nargs="*", metavar="FILE", help=kinds)
    add("--example", action="store_true", help="Use the results that come with sigtest.")
    formats = "Save as .xlsx, .html, .tex, .md or .bib. May be repeated."
    add("-o", "--output", action="append", metavar="OUT", help=formats)
    add("--describe", action="store_true", help="Show how each column is read, and stop.")
    add("--version", action="version", version=f"sigtest {__version__}", help="Show the version.")

    added: set[str] = set()  # n_train and n_test are declared in two groups
    for title, groups in _HELP_SECTIONS.items():
        section = parser.add_argument_group(title)
        options = {name: option for group in groups for name, option in declared(group).items()}
        for name, option in options.items():
            if name == "higher_better":
                _add_direction_flags(section)
            elif name not in added:
                _add_flag(section, name, option._replace(**_FLAG_OVERRIDES.get(name, {})))
        added |= options.keys()
    return parser


def _add_flag(section: Any, name: str, option: Option) -> None:
    """Add the flag for one keyword to a section of the help."""
    if option.parse is bool:
        switch = flag(f"no_{name}" if option.default else name)
        action = "store_false" if option.default else "store_true"
        section.add_argument(switch, dest=name, action=action, help=option.help)
        return
    sentences = [option.help]
    if option.choices:
        sentences.append(f"One of: {' '.join(option.choices)}")
        sentences[-1] += "" if option.default is None else f" (default: {option.default})"
    elif option.default is not None:
        sentences.append(f"Default: {option.default}.")
    if option.repeats:
        sentences.insert(1, "May be repeated.")
    metavars: dict[Any, str] = {int: "N", float: "X"}
    section.add_argument(
        flag(name),
        dest=name,
        action="append" if option.repeats else _StoreOnce,
        type=option.parse,
        metavar=option.metavar or metavars.get(option.parse, "NAME"),
        help=" ".join(sentences).replace("%", "%%"),
    )


def _add_direction_flags(section: Any) -> None:
    """Add the four flags that stand for the keyword ``higher_better``."""
    either = section.add_mutually_exclusive_group()
    for way, higher in (("lower", False), ("higher", True)):
        either.add_argument(
            f"--{way}-better",
            dest="higher_better",
            action="store_const",
            const=higher,
            help=f"{way.capitalize()} scores are better. Unset, the measure's name decides.",
        )
    for way in ("lower", "higher"):
        section.add_argument(
            f"--{way}-better-for",
            action="append",
            metavar="METRIC",
            help=f"{way.capitalize()} is better for this metric. May be repeated.",
        )
