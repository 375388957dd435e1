"""What was measured in each part."""

import numpy as np

from sigtest.analysis.catalogue import PAIRS
from sigtest.analysis.plan import make_plan
from sigtest.analysis.records import Part
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.shapes import extents, shapes_of_parts
from sigtest.errors import ResultsError
from sigtest.phrases import listing


def describe_parts(study: Study) -> list[Part]:
    experiment = study.experiment
    shapes, sizes, numbers = (
        shapes_of_parts(experiment),
        extents(experiment),
        np.arange(experiment.parts),
    )
    study = study.asking(test=PAIRS.meaning(study.options["test"]))
    designs = make_plan(study, PAIRS, numbers, shapes, many=numbers < 0).design
    labels = {name: values.tolist() for name, values in experiment.measured.labels.items()}
    across = experiment.prepared.record.across_metrics
    return [
        Part(
            labels={name: values[part] for name, values in labels.items()},
            measure="score" if across else experiment.measured.names[part],
            higher_better=bool(experiment.higher_better[part]),
            design=Design(designs[part]),
            replicate=experiment.replicate,
            algorithms=int(experiment.lineup.sizes[part]),
            datasets=int(shapes.datasets[part]),
            replicates=tuple(sizes.replicates[part].tolist()),
            items=int(sizes.items[part]),
            clusters=int(sizes.clusters[part]),
            runs=tuple(sizes.runs[part].tolist()),
            shared_scale=bool(experiment.shared_scale[part]),
            preparation=experiment.preparation(int(experiment.filled[part])),
            level=study.level,
        )
        for part in numbers.tolist()
    ]


def require_one_part(study: Study) -> None:
    experiment = study.experiment
    if experiment.parts > 1:
        name, labels = max(experiment.measured.labels.items(), key=lambda item: item[1].nunique())
        raise ResultsError(
            f"This plot shows one part, but there are {experiment.parts} ({name} "
            f"{listing(labels.unique())}). Select one first, as in results[results[{name!r}] == "
            f"{listing(labels[:1])}], or use report(), which draws each."
        )
