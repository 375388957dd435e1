"""The commands that work where one was refused, found by trying its remedies on the data."""

import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from sigtest.cli.flags import Command
from sigtest.cli.reporting import input_files, make_report
from sigtest.errors import Keyword, ResultsError

_MOST_COMMANDS = 6
_MOST_STEPS = 4  # remedies in one command
_SECONDS = 20  # after which no further remedy is tried


def working_commands(command: Command, error: ResultsError) -> list[Command]:
    """The commands that run once some of the error's remedies are added, the likeliest first."""
    if not all(file.is_file() for file in input_files(command)):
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
            trial = command.with_remedy(remedy)
            if trial.keywords in self._tried or time.monotonic() > self._deadline:
                continue
            self._tried.append(trial.keywords)
            try:
                make_report(trial)
            except ResultsError as error:
                if Keyword("n_train") in error.args:
                    # The rows may be folds, whose test needs their sizes. Stop, since reading
                    # them as anything else would run, but with a less cautious test.
                    self._deadline = 0
                yield from self.working(trial, error.remedies, steps - 1)
            else:
                yield trial
