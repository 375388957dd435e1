"""The progress bar of Monte Carlo work."""

from collections.abc import Iterator
from contextlib import contextmanager

from sigtest.stats.arrays import Tick

SHOWN_AFTER_SECONDS = 2.0


@contextmanager
def progress(rows: int, *, sampling: bool = True) -> Iterator[Tick]:
    """A bar that shows itself only once the work has run for a while."""
    if not sampling:
        yield lambda _: None
        return
    from tqdm import tqdm

    shape = "Sampling: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=rows, delay=SHOWN_AFTER_SECONDS, leave=False, bar_format=shape) as bar:
        yield lambda done: bar.update(min(done, rows - bar.n))
