"""The ``sigtest`` command: a file in, a report out."""

from collections.abc import Sequence

from sigtest.cli.flags import parse

__all__ = ["main", "parse"]


def main(argv: Sequence[str] | None = None) -> int:
    command = parse(argv)
    # Help and usage errors have been answered by now, without waiting for pandas.
    from sigtest.cli.running import run

    return run(command)
