"""Running a command: what it saves and prints, and its exit status."""

import os
import sys

from sigtest.cli.advice import working_commands
from sigtest.cli.command import Command
from sigtest.cli.reporting import inputs, report
from sigtest.display.saving import check_destination
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Typesetting
from sigtest.paths import expanded

_REFUSED, _INTERRUPTED = 2, 130


def run(command: Command) -> int:
    try:
        return _run(command)
    except BrokenPipeError:
        # The reader, such as head, has seen enough, and the files are saved.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _complain("There is not enough memory. Keep fewer rows or columns of the results.")
    except KeyboardInterrupt:
        return _INTERRUPTED
    return _REFUSED


def _run(command: Command) -> int:
    try:
        _check_outputs(command)
        _save_and_print(command)
    except ResultsError as error:
        _complain(error.worded(command.spell))
        # The traceback holds the table, which each trial reads anew.
        _advise(working_commands(command, error.with_traceback(None)))
        return _REFUSED
    return 0


def _check_outputs(command: Command) -> None:
    outputs = list(map(expanded, command.outputs))
    for output in outputs:
        if output.exists() and any(f.exists() and output.samefile(f) for f in inputs(command)):
            raise ResultsError(f"-o {output} would write over the results. Choose another name.")
        check_destination(output)
    for name in command.chosen(Typesetting):
        if not any(output.suffix.lower() == ".tex" for output in outputs):
            raise ResultsError(Keyword(name), " is for LaTeX. Add an output such as -o report.tex.")


def _save_and_print(command: Command) -> None:
    results = report(command)
    outputs = list(map(expanded, command.outputs))
    for output in outputs:
        latex = output.suffix.lower() == ".tex"
        results.save(output, **(command.chosen(Typesetting) if latex else {}))
    print(results.brief() if outputs else results, flush=True)
    for output in outputs:
        print(f"Saved {output}")


def _complain(message: str) -> None:
    print(f"sigtest: {message}", file=sys.stderr, flush=True)


def _advise(commands: list[Command]) -> None:
    if commands:
        several = "Each of these runs, and they mean different things. Choose the one that is true:"
        lines = [several if len(commands) > 1 else "This runs:", *map(str, reversed(commands))]
        print(*lines, sep="\n", file=sys.stderr)
