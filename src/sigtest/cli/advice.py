"""The commands that work where one was refused, found by trying its remedies on the data."""

import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from sigtest.cli.command import Command
from sigtest.cli.reporting import inputs, report
from sigtest.errors import Keyword, ResultsError

_MOST_COMMANDS = 6
_MOST_STEPS = 4  # remedies in one command
_SECONDS = 20  # after which no further remedy is tried


def working_commands(command: Command, error: ResultsError) -> list[Command]:
    """The likeliest first."""
    if not all(file.is_file() for file in inputs(command)):
        return []  # a pipe can be read only once
    trials = _Trials(time.monotonic() + _SECONDS, command)
    return list(islice(trials.working(command, error.remedies, _MOST_STEPS), _MOST_COMMANDS))


class _Trials:
    def __init__(self, deadline: float, refused: Command) -> None:
        self._deadline = deadline
        self._tried = [refused.keywords]

    def working(
        self, command: Command, remedies: Sequence[Mapping[str, object]], steps: int
    ) -> Iterator[Command]:
        for remedy in remedies if steps else ():
            trial = command.mended(remedy)
            if trial.keywords in self._tried or time.monotonic() > self._deadline:
                continue
            self._tried.append(trial.keywords)
            try:
                report(trial)
            except ResultsError as error:
                if Keyword("n_train") in error.args:
                    # These may be folds, which need their sizes. Any rasher reading would run.
                    self._deadline = 0
                yield from self.working(trial, error.remedies, steps - 1)
            else:
                yield trial
