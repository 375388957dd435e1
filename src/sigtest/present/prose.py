"""Phrases that the summary, the methods paragraph, the tables and the plots share."""

import numpy as np

from sigtest.analysis.catalogue import CORRECTION_NAMES
from sigtest.analysis.dataset_tables import DatasetTable
from sigtest.analysis.standings import Part
from sigtest.analysis.text_columns import direction_phrase
from sigtest.phrases import counted
from sigtest.present.values import enumerated, label

UNKNOWN_RATIO = (
    "the test/train ratio is unknown: the runs could be repeated cross-validation, resamples or "
    "seeds. Give the sizes of one round with the options n_train and n_test (--n-train, --n-test), "
    "or name the column of repeats."
)
UNCORRECTED = (
    "This test treats the runs as independent. If they are folds, which share training data, it "
    "finds differences that are not there."
)


def measure(part: Part) -> str:
    return f"{label(part.measure).strip()} ({direction_phrase(part.higher_better)})"


def title(part: Part) -> str:
    """The labels that tell a part from the others."""
    return ", ".join(f"{label(name)}: {label(value)}" for name, value in part.labels.items())


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def correction(name: str) -> str:
    title, source = CORRECTION_NAMES[name]
    return f"the {title} correction ({source})" if source else "no correction"


def table_test(table: DatasetTable) -> str:
    ratios = " to ".join(dict.fromkeys(f"{r:.4g}" for r in table.ratios[:1] + table.ratios[-1:]))
    ratio = f" and a test/train ratio of {ratios}" if ratios else ""
    family = "over all datasets" if table.one_family else "for each dataset"
    return f"{enumerated(table.tests)}, with {correction(table.correction)} {family}{ratio}"


def no_table_verdicts(table: DatasetTable) -> str:
    datasets = counted(table.unknown_ratio, "dataset")
    return f"The per-dataset table has no verdicts for {datasets}, because {UNKNOWN_RATIO}"


def table_caption(table: DatasetTable) -> list[str]:
    part, baseline = table.standing.part, label(table.baseline)
    shown = f"The {measure(part)} of each algorithm"
    if np.isfinite(table.std).any():
        shown = f"Mean ± sd of {measure(part)} over each algorithm's own runs"
    sentences = [f"{shown}, the best in bold."]
    if table.baseline not in table.standing.algorithms:
        return [*sentences, f"There are no verdicts, because {baseline} has no runs here."]
    if table.tests:
        sentences.append(
            f"▲ significantly better and ▼ significantly worse than {baseline} at the "
            f"{percent(part.level)} level, by the {table_test(table)}."
        )
    if table.uncorrected:
        sentences.append(UNCORRECTED)
    if table.unknown_ratio:
        sentences.append(no_table_verdicts(table))
    elif not table.tests:
        sentences.append("There are no verdicts, as a test within a dataset takes two shared runs.")
    return [*sentences, f"W/T/L counts the wins, ties and losses against {baseline}."]
