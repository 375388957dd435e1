"""The ``sigtest`` command: a file in, a report out."""

import argparse
import io
import os
import re
import shlex
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NoReturn

import pandas as pd

from sigtest.accessor import SigtestAccessor
from sigtest.analysis.catalogue import CORRECTION_NAMES, OMNIBUS_TESTS, PAIR_TESTS
from sigtest.data.columns import LABELS, ROLES, SIZES, plain
from sigtest.errors import MissingResultsWarning, ResultsError
from sigtest.io.example import load_example
from sigtest.io.files import read_results
from sigtest.io.paths import expanded
from sigtest.keywords import HELP
from sigtest.present.saving import check_destination

_EXAMPLES = """examples:
  sigtest --example -o report.xlsx
  sigtest results.csv -o report.xlsx -o report.html --baseline rf
  sigtest runs.xlsx --sheet final --algorithm model --dataset task --score rmse
  sigtest folds.csv --by dataset --n-train 9 --n-test 1
  sigtest table.csv --wide --lower-better -o results.tex
"""
_OPTIONS = ("test", "correction", "significance_level", "family", "draws", "seed")
_KEYWORDS = "|".join([*ROLES, *_OPTIONS, "by", "sheet", "decimal", "wide", "higher_better"])


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sigtest: {message}. See sigtest --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="sigtest",
        usage="sigtest FILE... [-o OUT]... [options]\n       sigtest --example [-o OUT]...",
        description="Tell whether the differences between learning algorithms are real.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=expanded,
        metavar="FILE",
        help="CSV, TSV, workbook, Parquet or JSON Lines; several are joined",
    )
    add("--example", action="store_true", help="use the results that come with sigtest")
    add(
        "-o",
        "--output",
        action="append",
        default=[],
        type=expanded,
        metavar="OUT",
        help="save as .xlsx, .html, .tex or .md; may be repeated",
    )
    add("--version", action="version", version=f"sigtest {version('sigtest')}")

    add = parser.add_argument_group("input").add_argument
    for role in (*LABELS, "score"):
        add(f"--{role}", metavar="COLUMN", help=HELP[role][1])
    for role in SIZES:
        add(_flag(role), metavar="N", help=f"{HELP[role][1]} A number or a column.")
    add(
        "--ignore",
        action="append",
        default=[],
        choices=("dataset", "repeat", "fold", "metric", *SIZES),
        metavar="ROLE",
        help="Leave out a column such as metric or repeat.",
    )
    add("--wide", action="store_true", help="Each algorithm has its own column.")
    add("--sheet", help="A workbook's sheet, by name or from 0.")
    add("--decimal", metavar="MARK", help="'.' or ',', where numbers could be read two ways.")

    analysis = parser.add_argument_group("analysis")
    add, direction = analysis.add_argument, analysis.add_mutually_exclusive_group().add_argument
    add(
        "--baseline",
        metavar="NAME",
        help="What each dataset's verdicts compare with (default: the best ranked).",
    )
    add("--by", action="append", metavar="COLUMN", help=f"{HELP['by'][1]} May be repeated.")
    add("--test", help=f"auto (default), {', '.join(PAIR_TESTS | OMNIBUS_TESTS)}.")
    add("--correction", metavar="NAME", help=f"{', '.join(CORRECTION_NAMES)} (default: holm).")
    add("--significance-level", type=float, metavar="LEVEL", help="Default: 0.05.")
    add("--family", help=HELP["family"][1])
    direction(
        "--lower-better",
        dest="higher_better",
        action="store_const",
        const=False,
        help="Lower scores are better (default: by the measure's name).",
    )
    direction(
        "--higher-better",
        dest="higher_better",
        action="store_const",
        const=True,
        help="Higher scores are better.",
    )
    direction(
        "--lower-better-for",
        action="append",
        default=[],
        metavar="METRIC",
        help="Lower is better for this metric. May be repeated.",
    )
    add(
        "--no-tie-correction",
        dest="tie_correction",
        action="store_false",
        help="Give the omnibus rank test as the papers print it.",
    )
    for name in ("draws", "seed"):
        add(f"--{name}", type=int, metavar="N", help=HELP[name][1])
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_intermixed_args(argv)
    if bool(arguments.files) == arguments.example:
        parser.error("name a results file, or use --example, but not both")
    if arguments.example and (arguments.wide or arguments.sheet or arguments.decimal):
        parser.error("--wide, --sheet and --decimal describe a file, so they do not fit --example")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(arguments)
    except ResultsError as error:
        print(f"sigtest: {_in_flags(str(error))}", file=sys.stderr)
    except BrokenPipeError:
        # The reader, such as head, has seen enough, and the files are saved.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"sigtest: {error.filename}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 2


def _run(arguments: argparse.Namespace) -> None:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    for output in arguments.output:
        if output.exists() and any(
            file.exists() and output.samefile(file) for file in arguments.files
        ):
            raise ResultsError(f"-o {output} would write over the results. Choose another name.")
        check_destination(output)
    columns: dict[str, Any] = {
        role: given[role] for role in ROLES if role in given
    } | dict.fromkeys(arguments.ignore)
    options = {
        name: given[name]
        for name in (*_OPTIONS, "higher_better", "tie_correction")
        if name in given
    }
    for role in SIZES:
        if re.fullmatch(r"[+-]?\d*\.?\d+(e[+-]?\d+)?", columns.get(role) or ""):
            options[role] = float(columns.pop(role))
    if arguments.lower_better_for:
        options["higher_better"] = dict.fromkeys(arguments.lower_better_for, False)
    if arguments.by:
        # The reader has given the role columns their standard names.
        standard = {plain(name): role for role, name in columns.items()}
        options["by"] = [standard.get(plain(name), name) for name in arguments.by]

    results = _read(arguments, columns)
    known = {str(label): label for label in results["algorithm"].dropna().unique()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MissingResultsWarning)  # the report says what is missing
        report = SigtestAccessor(results).report(
            known.get(arguments.baseline, arguments.baseline), **options
        )
    for output in arguments.output:
        report.save(output)
    print(report, flush=True)
    for output in arguments.output:
        print(f"Saved {output}")


def _read(arguments: argparse.Namespace, columns: dict[str, Any]) -> pd.DataFrame:
    if arguments.example:
        return SigtestAccessor(load_example())(**columns).validate()
    layout = {name: getattr(arguments, name) for name in ("sheet", "wide", "decimal")}
    frames = [read_results(file, **layout, **columns) for file in arguments.files]
    if len(frames) == 1:
        return frames[0]
    for file, frame in zip(arguments.files, frames, strict=True):
        for role in LABELS:
            if role not in frame and any(role in other for other in frames):
                raise ResultsError(
                    f"{file} has no {role} column, but another file has. Add it, or leave it out "
                    f"of all with --ignore {role}."
                )
    # The column lets a message about repeated keys name the cause, and allows --by file.
    named = [
        frame if "file" in frame else frame.assign(file=str(file))
        for file, frame in zip(arguments.files, frames, strict=True)
    ]
    joined: pd.DataFrame = pd.concat(named, ignore_index=True)
    return joined


def _flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def _in_flags(message: str) -> str:
    """A message with its Python remedies as flags. Evidence such as ``fold=0`` stays as it is."""

    def flag(match: re.Match[str]) -> str:
        if not match["keyword"]:
            return match[0]
        value = match["value"] or ""
        name = (
            "--lower-better-for" if match["keyword"] == "higher_better" else _flag(match["keyword"])
        )
        return f"{name} {shlex.quote(value)}" if value.strip("…") else f"{name} {value}".rstrip()

    labels = r"(?<![\w=])'[^']*'(?!\w)"
    remedies = rf'\b(?P<keyword>{_KEYWORDS})=(?:"(?P<value>[^"]*)"|True|(?=[ ,.:]))'
    return re.sub(f"{labels}|{remedies}", flag, message)
