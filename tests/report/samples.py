import os
import shutil
import subprocess

import pandas as pd
import pytest

from tests.frames import random_results

LATIN = ["=1+1", "{=A1}", "<script>", "a_b & 5%", "[12] x", "depth<4", "$x$", "a|b", "001"]
LATIN += ["_under", "$a^$", "*b* \\n", "<r>x</r>", "https://a.test/x", "- 1. x"]
NAMES = [*LATIN, "随机森林"]


def awkward(names=NAMES):
    """Results whose algorithms, datasets and metric are all named to trip a format."""
    frame = random_results(len(names), len(names), 3)
    for column in ("algorithm", "dataset"):
        frame[column] = frame[column].map(dict(zip(sorted(set(frame[column])), names, strict=True)))
    return frame.assign(metric="accuracy (<i>$m_1$)")


def sheets_of(report, folder):
    return pd.read_excel(report.save(folder / "report.xlsx"), None, engine="openpyxl")


def run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    environment = os.environ | {"HOME": str(folder)}
    command = [program, *map(str, arguments)]
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        capture_output=True,
        timeout=150,
        encoding="utf-8",
        errors="replace",
    )
