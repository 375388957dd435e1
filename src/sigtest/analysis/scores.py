"""The scores themselves as tables: checked, pivoted, listed and counted."""

from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.pairs import Pairs
from sigtest.analysis.study import Study
from sigtest.columns.measures import Doubted
from sigtest.data import gaps, tables
from sigtest.data.design import Design, Preparation
from sigtest.data.experiment import read_experiment
from sigtest.data.preparation import WORST_IF_FAILED
from sigtest.data.shapes import shapes_of_pairs
from sigtest.errors import check_choice
from sigtest.stats.differences import subtract

_LEVELS = ("dataset", "fold", "run", "item")
_UNKNOWN = "unknown"  # a metric whose direction will be asked about again


def validated(study: Study) -> pd.DataFrame:
    """The frame under the standard names; only the role columns, if the scores were prepared."""
    experiment = study.experiment
    if (
        experiment.prepared.record._replace(missing="auto") == Preparation()
        and not experiment.filled.any()
    ):
        return experiment.results.standardised(study.options.get("by"))
    frame, measured = cells(study).drop(columns="filled", errors="ignore"), experiment.measured
    names = [_UNKNOWN if isinstance(name, Doubted) else name for name in measured.names]
    metrics = measured.labels["metric"].tolist() if "metric" in measured.labels else names
    if (upward := experiment.prepared.higher_better) is not None:
        # Rescaled scores may not point as their measure does, so its name must not speak for them.
        names = ["normalized_gain" if upward else "normalized_loss"] * len(names)
        if upward and not measured.labels:
            return frame.reset_index(drop=True)
    if names != metrics or ("metric" not in frame and set(names) != {"score"}):
        stated = [a if a == b else f"{a} ({b})" for a, b in zip(names, metrics, strict=True)]
        frame["metric"] = pd.Index(stated).take(frame.index.to_numpy())
    return frame.reset_index(drop=True)


def cells(study: Study) -> pd.DataFrame:
    """The prepared scores in long form, in key order, with ``filled`` where runs may have been."""
    part, columns = tables.long_scores(study.experiment)
    labels = study.experiment.measured.labels
    return study.frame(
        part, {name: values for name, values in columns.items() if name not in labels}
    )


def prepared_anew(study: Study, **changes: Any) -> Study:
    """The same results, with other options of preparing their scores."""
    options = study.asking(**changes).options
    return Study(read_experiment(study.experiment.results, options), options)


def with_failures_as_worst(study: Study) -> Study:
    """Under ``missing="auto"``: failed runs take the worst score on their key."""
    if study.options["missing"] != "auto" or not gaps.has_failed_runs(study.experiment).any():
        return study
    return prepared_anew(study, missing=WORST_IF_FAILED)


def pivot(study: Study, level: str) -> pd.DataFrame:
    check_choice("level", level, _LEVELS)
    experiment = study.experiment
    wide = (tables.wide_means if level == "dataset" else tables.wide_scores)(experiment)
    keys = wide.keys or ({} if experiment.measured.labels else {"dataset": experiment.datasets})
    return pd.DataFrame(
        wide.scores, study.index(wide.part, keys), experiment.algorithms.rename("algorithm")
    )


def coverage(study: Study) -> pd.DataFrame:
    experiment = study.experiment
    counts, filled = gaps.coverage(experiment)
    columns = {
        "algorithm": experiment.algorithms.take(experiment.lineup.algorithm),
        **counts._asdict(),
    }
    if experiment.prepared.rows.filled is not None:
        columns["filled"] = filled
    return study.frame(experiment.lineup.part, columns)


def matched_scores(study: Study, pairs: Pairs) -> pd.DataFrame:
    """One pair's scores on the units that both have, and the sign of x − y on each.

    Independent runs have no partners, so each row holds one run, and NaN for the other side.
    """
    experiment = study.experiment
    lone = shapes_of_pairs(experiment, pairs.part, pairs.x, pairs.y).lone
    units, group = (experiment.means, pairs.part) if lone[0] < 0 else (experiment.replicates, lone)
    x, y, x_noise, y_noise, _ = units.match(group, pairs.x, pairs.y)
    if lone[0] >= 0 and experiment.within is Design.RUNS:
        runs = pd.concat([pd.DataFrame({"x": x[0]}), pd.DataFrame({"y": y[0]})], ignore_index=True)
        return runs.dropna(how="all").assign(sign=np.nan)
    signs = np.sign(subtract(x, y, x_noise + y_noise).values[0])
    return pd.DataFrame({"x": x[0], "y": y[0], "sign": signs}).dropna()
