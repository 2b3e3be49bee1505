from importlib.util import find_spec

import pytest


@pytest.fixture(scope="module", autouse=True)
def no_charts():
    """A chart takes longer than a tiny run, so only the tests that ask for `charts` draw them."""
    with pytest.MonkeyPatch.context() as patch:
        if find_spec("torch"):
            patch.setattr("train.common.run.draw_curve", lambda *_: None)
        yield


@pytest.fixture
def charts(monkeypatch):
    from train.common.curve import draw_curve

    monkeypatch.setattr("train.common.run.draw_curve", draw_curve)
