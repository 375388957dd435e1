"""A report's methods paragraph, to paste into a paper."""

from importlib.metadata import version

from sigtest.analysis.catalogue import OMNIBUS_TESTS
from sigtest.analysis.findings import Section
from sigtest.analysis.options import Options
from sigtest.analysis.standings import Standing
from sigtest.phrases import counted
from sigtest.present import prose
from sigtest.present.values import label

_VERSION = version("sigtest")


def methods(section: Section, options: Options) -> str:
    standing, table = section.standing, section.table
    part = standing.part
    sentences = [
        f"We compared {counted(len(standing.codes), 'algorithm')} by {prose.measure(part)} on "
        f"{counted(part.units, part.unit)}{' of one dataset' * part.on_folds}."
    ]
    sentences += _pairs(standing, options) if standing.tested else ["No pair could be tested."]
    if section.has_omnibus:
        test = OMNIBUS_TESTS[section.omnibus["test"]]
        untied = test.corrects_ties and not options.tie_correction
        sentences.append(
            f"The omnibus test was the {test.title} ({test.source}) on "
            f"{counted(section.omnibus['n'], part.unit)}{', with no tie correction' * untied}; "
            "the pairwise tests did not depend on it."
        )
    if table and table.tests:
        sentences.append(
            f"Within each dataset, algorithms were compared with {label(table.baseline)} by the "
            f"{prose.table_test(table)}."
        )
    return " ".join([*sentences, f"We used sigtest {_VERSION}."])


def _pairs(standing: Standing, options: Options) -> list[str]:
    part, test = standing.part, standing.test
    sharing = "every algorithm" if test.locate else "both algorithms of a pair"
    units = f"Each {part.unit} that {sharing} completed was one observation."
    if part.averaged:
        units = (
            f"Each dataset was one observation: the mean over the runs that {sharing} completed."
        )
    details = f", with a test/train ratio of {standing.ratio:.4g}" * (standing.ratio > 0)
    if test.random:
        details = f", with {options.draws:,} draws where it was not exact (seed {options.seed})"
    family = counted(standing.family_size, "comparison")
    family += " of all parts" * (options.family == "all")
    return [
        units,
        f"Pairs were compared with the two-sided {test.title} ({test.source}){details}.",
        f"The test adjusts for all {family}."
        if test.own_adjustment
        else f"The p-values of the family of {family} had {prose.correction(options.correction)}.",
        f"A difference was significant where the adjusted p was below {part.level:g}.",
    ]
