"""Reading a command's files, and making the report that its flags ask for."""

import re
import warnings
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from sigtest.accessor import SigtestAccessor
from sigtest.cli.flags import Command
from sigtest.columns.measures import direction_of
from sigtest.columns.names import columns_called, listed
from sigtest.columns.results import describe
from sigtest.columns.schema import MissingColumnsError
from sigtest.columns.table import Table
from sigtest.errors import Answer, Keyword, MissingResultsWarning, ResultsError
from sigtest.io.example import example_file
from sigtest.io.joining import file_stem
from sigtest.io.raw_table import clean_text
from sigtest.io.reading import LoadedResults, load_files, raw_columns, read_reference_scores
from sigtest.io.request import Request, is_numeric_size, make_request
from sigtest.options import Columns, Contents, Layout, ReportOptions, Sizes
from sigtest.paths import expanded, matching_files
from sigtest.phrases import shown
from sigtest.report.report import Report

_NORMALIZE_METHODS = ("relative", "minmax", False, None)  # any other value is the name of a file
_ALGORITHM_KEYWORDS = ("baseline", "focus", "fallback")  # each of these names one algorithm


def input_files(command: Command) -> list[Path]:
    """Every file that the command reads."""
    files = matching_files(command.files)
    if command.keywords.get("normalize") not in _NORMALIZE_METHODS:
        files.append(expanded(command.keywords["normalize"]))
    return files


def make_report(command: Command) -> Report:
    """Read the command's files and analyse them. Nothing is printed or saved."""
    loaded = _load(command)
    try:
        return _analyse(command, loaded)
    except MissingColumnsError as error:
        if loaded.other_sheets:
            sheets = [Answer(shown(name), {"sheet": name}) for name in loaded.other_sheets[:12]]
            others = ResultsError.asking("\nOr are the results on another sheet?", sheets)
            error.args += others.args
            error.remedies = [*error.remedies, *others.remedies]
        raise


def describe_files(command: Command) -> pd.DataFrame:
    """How each column is read. A table that cannot be loaded is described as its cells stand."""
    files, request = _files_and_request(command)
    try:
        loaded = load_files(files, request)
    except ResultsError:
        cells = raw_columns(files, request)
        names = cells.columns.tolist()
        named = {
            role: wanted
            for role, wanted in request.named.items()
            if all(columns_called(names, name) for name in listed(wanted))
        }
        loaded = LoadedResults(cells, named)
    return describe(Table(loaded.frame), loaded.named, request.by)


def _files_and_request(command: Command) -> tuple[list[Path], Request]:
    size_columns = {
        name: value
        for name, value in command.keywords_in(Sizes).items()
        if not is_numeric_size(name, value)
    }
    keywords = command.keywords_in(Columns, Layout) | size_columns
    request = make_request(keywords, by=command.keywords.get("by"))
    return matching_files(command.files) or [example_file()], request


def _load(command: Command) -> LoadedResults:
    files, request = _files_and_request(command)
    loaded = load_files(files, request)
    measure_is_unnamed = "score" in loaded.frame and "metric" not in loaded.frame
    direction_is_given = "score" in command.keywords or "higher_better" in command.keywords
    if (
        request.has_wide_keyword
        and "rows" not in loaded.named
        and measure_is_unnamed
        and not direction_is_given
    ):
        _refuse_loss_in_file_name(files[0])
    return loaded


def _refuse_loss_in_file_name(file: Path) -> None:
    """Ask for the direction if the file's name ends with a loss, as rocket_rmse.csv does."""
    word = re.split(r"[_ .-]", file_stem(file))[-1]
    if direction_of(word) is False:
        raise ResultsError.asking(
            f"The name {file.name!r} suggests that lower scores are better, but the table does not "
            "say so. What do its cells hold?",
            [
                Answer(word, {"score": word}),
                Answer("higher-is-better scores", {"higher_better": True}),
            ],
        )


def _analyse(command: Command, loaded: LoadedResults) -> Report:
    options = command.keywords_in(ReportOptions, Contents)
    # These can name columns, so they go to the accessor along with the other columns' names.
    columns = {name: options.pop(name) for name in ("by", "n_train", "n_test") if name in options}
    if options.keys() & {*_ALGORITHM_KEYWORDS, "algorithms", "normalize"}:
        options |= _options_with_stored_labels(options, loaded, command.keywords.get("encoding"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MissingResultsWarning)  # the report says what is missing
        return SigtestAccessor(loaded.frame)(**loaded.named | columns).report(**options)


def _options_with_stored_labels(
    options: dict[str, Any], loaded: LoadedResults, encoding: str | None
) -> dict[str, Any]:
    """The options that name algorithms or datasets, with the labels as the results store them.

    A flag's value is always text, while Parquet and JSON may store a label as a number.
    """
    results = loaded.standardised()
    algorithms = results["algorithm"].dropna().unique()
    converted = {
        name: _match_labels([options[name]], algorithms)[0]
        for name in _ALGORITHM_KEYWORDS
        if name in options
    }
    if "algorithms" in options:
        converted["algorithms"] = _match_labels(options["algorithms"], algorithms)
    if options.get("normalize") not in _NORMALIZE_METHODS:
        scores = _read_normalize_file(options["normalize"], encoding)
        datasets = results["dataset"].dropna().unique() if "dataset" in results else []
        converted["normalize"] = scores.set_axis(pd.Index(_match_labels(scores.index, datasets)))
    return converted


def _read_normalize_file(name: str, encoding: str | None) -> pd.DataFrame:
    if not expanded(name).exists():
        raise ResultsError(
            Keyword("normalize", name), " is not relative, minmax or never, nor a file that exists."
        )
    return read_reference_scores(expanded(name), encoding)


def _match_labels(texts: Iterable[str], labels: Iterable[Hashable]) -> list[Any]:
    """Replace each text by the label that it spells, if there is one. "3" matches 3 and 3.0."""
    by_text = {str(label): label for label in labels}
    whole_floats = {
        text.removesuffix(".0"): label
        for text, label in by_text.items()
        if isinstance(label, float)
    }
    known = whole_floats | by_text
    return [known.get(clean_text(text), text) for text in texts]
