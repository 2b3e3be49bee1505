"""Every documented name is where the manual says. Its examples test how they are called."""

import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

NAMES = tomllib.loads(Path(__file__).with_name("documented.toml").read_text())["names"]
EXTRAS = {"okey_env.sb3": "sb3_contrib", "okey_env.aec": "pettingzoo", "train.export": "torch"}


@pytest.mark.parametrize("module", NAMES)
def test_a_module_has_its_documented_names(module):
    if extra := EXTRAS.get(module):
        pytest.importorskip(extra)
    for name in NAMES[module].split():
        owner, _, member = name.rpartition(".")
        holder = resolve_name(f"{module}:{owner}")
        assert hasattr(holder, member) or member in getattr(holder, "__annotations__", ()), name
