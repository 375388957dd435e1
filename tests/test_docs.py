"""Every example in the manual and the docstrings runs, and prints what it shows."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

import sigtest
from sigtest.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = ["sigtest", *(m.name for m in pkgutil.walk_packages(sigtest.__path__, "sigtest."))]
FLAGS = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(line):
    program, *arguments = shlex.split(line)
    if program == "sigtest":
        try:
            status = main(arguments)
        except SystemExit as stop:  # argparse leaves this way, after --help as after a bad flag
            status = stop.code
        assert status == 0
    elif program == "python":
        assert importlib.import_module(arguments[1]).main
    else:
        assert program in ("pip", "pytest")  # .ci/run runs these


@each_page
def test_code_blocks_run(page, capsys):
    names = {}
    for kind, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert (
                not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            ), capsys.readouterr().out
            names = test.globs
        elif kind == "python":
            exec(code, names)
        else:
            assert kind == "sh"
            for line in re.split(r"\n|&&", code.strip()):
                run_command(line)
            assert capsys.readouterr().err == ""


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_calls_that_replace_other_tools_run():
    calls = re.findall(r"`((?:print\()?s\.[^`]*)`", (ROOT / "docs/api.md").read_text("utf-8"))
    assert len(calls) > 15
    for call in calls:
        eval(call, {"s": sigtest.load_example().sigtest})


def test_the_manual_names_everything_public():
    api, results = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "results.md"))
    methods = [name for name in dir(sigtest.SigtestAccessor) if not name.startswith("_")]
    assert [name for name in [*sigtest.__all__, *methods] if name not in api] == []
    assert [name for name in sigtest.PAIRS_SCHEMA.columns if f"`{name}`" not in results] == []


def test_docstring_examples_run():
    done = [doctest.testmod(importlib.import_module(name), optionflags=FLAGS) for name in MODULES]
    assert sum(result.failed for result in done) == 0
    assert sum(result.attempted for result in done) > 60
