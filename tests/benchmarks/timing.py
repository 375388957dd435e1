"""Turn-by-turn timing, and the tables and machine line that the benchmarks print."""

import os
import platform
import re
import statistics
import time
import tracemalloc
from importlib.metadata import version
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def medians(*jobs, seconds=2.0):
    """Each job's median time. They take turns, so that a busy moment falls on all alike."""
    times = [[] for _ in jobs]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def peak_bytes(job):
    """The most that Python and numpy held at once. Arrow's own buffers are not traced."""
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def machine(*packages):
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", *packages)
    )
    processor = named[1] if named else platform.processor()
    return f"{processor}, {os.cpu_count()} cores; Python {platform.python_version()}, {versions}."


def publish(page, name, text):
    """Replace the text between a page's two comments with this name."""
    path, mark = DOCS / page, f"<!-- {name} -->"
    before, _, after = path.read_text("utf-8").split(mark)
    path.write_text(f"{before}{mark}\n{text}\n{mark}{after}", "utf-8")
