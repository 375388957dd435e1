"""How fast is sigtest? Run ``python -m tests.benchmarks.speed [--publish | --sweep]``."""

import argparse
import tempfile
import warnings
from pathlib import Path

from matplotlib.figure import Figure

from sigtest.display.palette import BLUE, GREY, VERMILION
from tests.benchmarks import sweep
from tests.benchmarks.peers import races
from tests.benchmarks.timing import DOCS, duration, machine, medians, publish, table


def run_races(folder):
    rows, ratios = [], {}
    for race in races(folder):
        race.agree(race.ours(), race.theirs())
        ours, theirs = medians(race.ours, race.theirs, seconds=3)
        ratio = theirs / ours
        floor = (
            "" if race.floor is None else f"{race.floor:.2g}×" + " (missed)" * (ratio < race.floor)
        )
        rows.append([race.job, race.peer, duration(ours), duration(theirs), f"{ratio:.3g}×", floor])
        ratios[race.job.replace("`", "")] = ratio
    return table(["Job", "Beside", "sigtest", "Peer", "Speed-up", "Floor"], rows), ratios


def plot(ratios):
    figure = Figure(figsize=(8, 0.24 * len(ratios) + 0.7), layout="constrained")
    ax = figure.subplots()
    colours = [BLUE if ratio >= 1 else VERMILION for ratio in ratios.values()]
    bars = ax.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], left=1, color=colours)
    ax.bar_label(bars, [f"{ratio:.3g}×" for ratio in ratios.values()], padding=3, fontsize=8)
    ax.axvline(1, color=GREY, lw=1)
    ax.set(xscale="log", xlim=(0.06, 200), xlabel="Times as fast as the peer", ymargin=0.01)
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
    ax.tick_params(labelsize=8)
    ax.invert_yaxis()
    figure.savefig(DOCS / "performance.png", dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--publish", action="store_true", help="rewrite docs/performance.md")
    parser.add_argument("--sweep", action="store_true", help="time every method alone instead")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        if arguments.sweep:
            print(sweep.single_jobs(Path(name)), sweep.methods(), sep="\n\n")
            return
        raced, ratios = run_races(Path(name))
        parts = {
            "machine": machine("pandera", "scikit-posthocs", "pingouin", "baycomp", "statsmodels"),
            "peers": raced,
            "growth": sweep.growth(),
        }
    print(*parts.values(), sep="\n\n")
    if arguments.publish:
        for name, text in parts.items():
            publish("performance.md", name, text)
        plot(ratios)


if __name__ == "__main__":
    main()
