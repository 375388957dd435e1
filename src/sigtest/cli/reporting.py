"""From a command's files and keywords to its report."""

import re
import warnings
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from sigtest.accessor import SigtestAccessor
from sigtest.cli.flags import Command
from sigtest.columns.collisions import RepeatedKeysError
from sigtest.columns.measures import direction_of
from sigtest.columns.refusals import MissingColumnsError
from sigtest.errors import Keyword, MissingResultsWarning, ResultsError
from sigtest.io.anchors import read_anchors
from sigtest.io.example import example_file
from sigtest.io.joining import stem
from sigtest.io.long_table import may_be_runs
from sigtest.io.raw_table import canonical
from sigtest.io.reading import Loaded, load
from sigtest.io.request import is_stated_size, requested
from sigtest.options import Columns, Contents, Layout, ReportOptions, Sizes
from sigtest.paths import expanded
from sigtest.phrases import listing
from sigtest.report.report import Report

_SCALES = ("relative", "minmax", False, None)
_ONE_ALGORITHM = ("baseline", "focus", "fallback")


def input_files(command: Command) -> list[Path]:
    """Every file that the command reads."""
    anchors = command.keywords.get("normalize")
    return [expanded(name) for name in command.files + ([] if anchors in _SCALES else [anchors])]


def make_report(command: Command) -> Report:
    loaded = _read(command)
    try:
        return _report(command, loaded)
    except ResultsError as error:
        _add_ways_to_read(error, loaded)
        raise


def _add_ways_to_read(error: ResultsError, loaded: Loaded) -> None:
    """The remedies that only a file has, after those of a frame."""
    unkeyed = isinstance(error, RepeatedKeysError | MissingColumnsError)
    if unkeyed and not error.remedies and may_be_runs(loaded.frame, loaded.named):
        error.args += (" If they are independent runs, use ", Keyword("rows", "run"), ".")
        error.remedies = [{"rows": "run"}]
    if loaded.other_sheets and isinstance(error, MissingColumnsError):
        error.args += (f" Other sheets hold tables too: {listing(loaded.other_sheets, 12)}.",)
    if isinstance(error, MissingColumnsError) or not error.remedies:
        error.remedies = [*error.remedies, *({"sheet": name} for name in loaded.other_sheets)]


def _read(command: Command) -> Loaded:
    sizes = {
        name: v for name, v in command.keywords_in(Sizes).items() if not is_stated_size(name, v)
    }
    request = requested(command.keywords_in(Columns, Layout) | sizes, by=command.keywords.get("by"))
    files = list(map(expanded, command.files)) or [example_file()]
    loaded = load(files, request)
    unmeasured = "score" in loaded.frame and "metric" not in loaded.frame
    if (
        request.maybe_wide
        and unmeasured
        and not command.keywords.keys() & {"score", "higher_better"}
    ):
        _refuse_a_loss_in_the_name(files[0])
    return loaded


def _refuse_a_loss_in_the_name(file: Path) -> None:
    """A wide table does not name its measure, but its file may, as with rocket_rmse.csv."""
    word = re.split(r"[_ .-]", stem(file))[-1]
    if direction_of(word) is False:
        raise ResultsError(
            f"The name {file.name!r} suggests that lower scores are better, but the table does not "
            "say so. Name its measure, as with ",
            *(Keyword("score", word), ", or use ", Keyword("higher_better", True), "."),
            remedies=[{"score": word}, {"higher_better": True}],
        )


def _report(command: Command, loaded: Loaded) -> Report:
    options = command.keywords_in(ReportOptions, Contents)
    # These say how rows are keyed and sized, so they go with the columns.
    keyed = {name: options.pop(name) for name in ("by", "n_train", "n_test") if name in options}
    if options.keys() & {*_ONE_ALGORITHM, "algorithms", "normalize"}:
        options |= _with_the_labels_types(options, loaded)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MissingResultsWarning)  # the report says what is missing
        return SigtestAccessor(loaded.frame)(**loaded.named | keyed).report(**options)


def _with_the_labels_types(options: dict[str, Any], loaded: Loaded) -> dict[str, Any]:
    """A flag's value is text, while Parquet and JSON may store labels as numbers."""
    results = loaded.standardised()
    algorithms = results["algorithm"].dropna().unique()
    typed = {
        name: _typed([options[name]], algorithms)[0] for name in _ONE_ALGORITHM if name in options
    }
    if "algorithms" in options:
        typed["algorithms"] = _typed(options["algorithms"], algorithms)
    if options.get("normalize") not in _SCALES:
        anchors = _anchors(options["normalize"])
        datasets = results["dataset"].dropna().unique() if "dataset" in results else []
        typed["normalize"] = anchors.set_axis(pd.Index(_typed(anchors.index, datasets)))
    return typed


def _anchors(name: str) -> pd.DataFrame:
    if not expanded(name).exists():
        raise ResultsError(
            Keyword("normalize", name), " is not relative, minmax or never, nor a file that exists."
        )
    return read_anchors(expanded(name))


def _typed(texts: Iterable[str], labels: Iterable[Hashable]) -> list[Any]:
    known = {str(label): label for label in labels}
    known = {
        text.removesuffix(".0"): v for text, v in known.items() if isinstance(v, float)
    } | known
    return [known.get(canonical(text), text) for text in texts]
