"""The command's flags, made from the declared options. Nothing here imports pandas."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from sigtest.cli.command import Command, flag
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
  sigtest runs/*.csv --algorithm file --where status=FINISHED
  sigtest table.csv --rows dataset --lower-better --section datasets -o table.tex
"""
_GROUPS = {
    "columns": (Columns, Sizes),
    "layout": (Layout,),
    "analysis": (ReportOptions,),
    "report": (Contents, Typesetting),
}


def _size(text: str) -> float | str:
    if not re.fullmatch(r"[+-]?\d*\.?\d+(e[+-]?\d+)?", text):
        return text
    return int(text) if text.isdecimal() else float(text)


# Where a flag cannot take what the keyword does.
_AS_FLAGS: dict[str, dict[str, Any]] = {
    "n_train": {"parse": _size, "metavar": "N|COLUMN"},
    "n_test": {"parse": _size, "metavar": "N|COLUMN"},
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
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sigtest: {message}. See sigtest --help.\n")


class _Once(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, option: str | None = None) -> None:
        if self.dest in namespace and getattr(namespace, self.dest) != value:
            parser.error(f"{option} takes one value, but is given twice")
        setattr(namespace, self.dest, value)


class _Version(argparse.Action):
    def __call__(self, parser: Any, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"sigtest {version('sigtest')}")
        parser.exit()


def parse(argv: Sequence[str] | None) -> Command:
    # Help, reports and labels all hold characters that a terminal may lack.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    given = vars(parser.parse_intermixed_args(argv))
    files, outputs = given.pop("files", []), given.pop("output", [])
    if bool(files) == given.pop("example", False):
        parser.error("name a results file, or use --example, but not both")
    if not files and given.keys() & {"wide", "rows", "columns", "sheet", "decimal"}:
        parser.error("--example is a long table, so flags that describe a file do not fit it")

    lower, higher = given.pop("lower_better_for", []), given.pop("higher_better_for", [])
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
    return Command(files, outputs, given)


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
    add("--version", action=_Version, nargs=0, help="Show the version.")

    added: set[str] = set()  # the sizes are both columns and options
    for title, groups in _GROUPS.items():
        section = parser.add_argument_group(title)
        options = {name: option for group in groups for name, option in declared(group).items()}
        for name, option in options.items():
            if name == "higher_better":
                _add_directions(section)
            elif name not in added:
                _add(section, name, option._replace(**_AS_FLAGS.get(name, {})))
        added |= options.keys()
    return parser


def _add(section: Any, name: str, option: Option) -> None:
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
        action="append" if option.repeats else _Once,
        type=option.parse,
        metavar=option.metavar or metavars.get(option.parse, "NAME"),
        help=" ".join(sentences).replace("%", "%%"),
    )


def _add_directions(section: Any) -> None:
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
