"""Programs keep working: a pinned name may gain parameters, and may never lose or change one."""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

import pytest

EXTRAS = {"okey_env.sb3": "stable_baselines3", "okey_env.aec": "pettingzoo"}
PINNED = [
    pytest.param(name, pinned.split(), id=f"{sample.stem}-{name}")
    for sample in sorted((Path(__file__).parent / "samples").glob("public_surface*.json"))
    for name, pinned in json.loads(sample.read_text())["names"].items()
]


def parameters(thing):
    """As they are written, without spaces or annotations: seed=None, **options."""
    listed = inspect.signature(thing).parameters.values() if callable(thing) else []
    return [str(p.replace(annotation=p.empty)).replace(" ", "") for p in listed]


@pytest.mark.parametrize(("name", "pinned"), PINNED)
def test_parameters_keep_their_names_order_and_defaults(name, pinned):
    if extra := EXTRAS.get(name.partition(":")[0]):
        pytest.importorskip(extra)
    assert parameters(resolve_name(name))[: len(pinned)] == pinned
