"""What the records and notes of pairs and of whole parts have in common."""

import math
from typing import Any

from sigtest.analysis.kinds import Error
from sigtest.analysis.plan import Plan
from sigtest.analysis.records import Method, Note
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.stats.arrays import Bools


def method_record(
    study: Study, plan: Plan, choice: int, design: Design, filled: int, ratio: float, **more: Any
) -> Method:
    experiment, test = study.experiment, plan.test(choice)
    own_items = experiment.within is Design.ITEMS and test.error is Error.OWN
    return Method(
        design=design,
        replicate=experiment.replicate,
        level=study.level,
        preparation=experiment.preparation(filled),
        ratio=ratio if ratio or math.isnan(ratio) else None,
        clustered=own_items and experiment.items.clustered,
        over_runs=own_items and experiment.runs is not None,
        on_ranks=test.on_ranks,
        draws=study.options["draws"] if test.random else None,
        seed=study.options["seed"] if test.random else None,
        **{"test": test.named(plan.names[choice]), **more},
    )


def dependence_notes(experiment: Experiment, plan: Plan, tested: Bools) -> dict[Note, Bools]:
    """Where a named test takes for independent what may not be."""
    if plan.automatic:
        return {}
    plain = tested & plan.has(
        lambda test: test.error in (Error.PLAIN, Error.UNPAIRED) and not test.five_by_two
    )
    dependent = experiment.within is Design.ITEMS and (
        experiment.items.clustered or experiment.runs is not None
    )
    return {
        Note.UNCORRECTED: plain & (plan.design == Design.FOLDS),
        Note.DEPENDENT_ITEMS: plain & (plan.design == Design.ITEMS) & dependent,
    }
