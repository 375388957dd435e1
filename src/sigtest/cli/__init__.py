"""The ``sigtest`` command, which reads results files and prints or saves their report.

``flags`` turns the arguments into a ``Command``, and ``reporting`` makes that command's report.
This file prints, saves and sets the exit status.
"""

import io
import os
import sys
from collections.abc import Sequence

import pandas as pd

from sigtest.cli.flags import Command, parse
from sigtest.cli.reporting import describe_files, input_files, make_report
from sigtest.display.saving import check_destination
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Typesetting
from sigtest.paths import expanded

__all__ = ["main"]

_REFUSED = 2
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command on ``argv``, or on the program's arguments, and return its exit status."""
    # Help, reports and labels all hold characters that a terminal may lack.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command = parse(argv)
    try:
        return _run(command)
    except BrokenPipeError:
        # The program that reads the output, such as head, has seen enough. The files are saved.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        _print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _print_error("There is not enough memory. Keep fewer rows or columns of the results.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    return _REFUSED


def _run(command: Command) -> int:
    """Print and save the report, or explain why it was refused. Return the exit status."""
    try:
        if command.describe:
            _print_table(describe_files(command))
        else:
            _check_outputs(command)
            _save_and_print(command)
    except ResultsError as error:
        _print_error(error.worded(command.as_flag, " "))
        return _REFUSED
    return 0


def _check_outputs(command: Command) -> None:
    """Refuse outputs that cannot or must not be written, before any time is spent on analysis."""
    outputs = list(map(expanded, command.outputs))
    inputs = input_files(command)
    for output in outputs:
        if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
            raise ResultsError(f"-o {output} would write over the results. Choose another name.")
        check_destination(output)
    for name in command.keywords_in(Typesetting):
        if not any(output.suffix.lower() == ".tex" for output in outputs):
            raise ResultsError(Keyword(name), " is for LaTeX. Add an output such as -o report.tex.")


def _save_and_print(command: Command) -> None:
    report = make_report(command)
    outputs = list(map(expanded, command.outputs))
    for output in outputs:
        is_latex = output.suffix.lower() == ".tex"
        report.save(output, **(command.keywords_in(Typesetting) if is_latex else {}))
    print(report.brief() if outputs else report, flush=True)
    for output in outputs:
        print(f"Saved {output}")


def _print_table(frame: pd.DataFrame) -> None:
    rows = [frame.columns.tolist(), *frame.astype(str).to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip(), flush=True)


def _print_error(message: str) -> None:
    print(f"sigtest: {message}", file=sys.stderr, flush=True)
