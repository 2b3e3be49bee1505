"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXTRAS = {"torch": r"\btorch\b", "sb3_contrib": r"sb3|stable_baselines3", "pettingzoo": r"\baec\b"}
EXTRAS["pyspiel"] = r"\bpyspiel\b"


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_in_order(page, tmp_path, monkeypatch):
    absent = [pattern for module, pattern in EXTRAS.items() if not find_spec(module)]
    runnable = [code for code in examples(page) if not any(re.search(p, code) for p in absent)]
    script = tmp_path / "example.py"
    # Real training would take minutes. One step of it still collects and learns from a rollout.
    code = re.sub(r"\.learn\([\d_]{6,}\)", ".learn(1)", "\n".join(runnable))
    script.write_text(f"{code}\nreached_the_end = True", "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [script.name])
    assert runpy.run_path(str(script), run_name="__main__")["reached_the_end"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
