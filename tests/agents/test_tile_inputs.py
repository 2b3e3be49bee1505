"""The `tile` network's inputs skip most of their work, so each is compared with the whole job."""

import numpy as np
import pytest
from plain_players import positions

from agents.classic.expert.choices import FORECASTS, cells_to_forecast, describe_decisions
from agents.classic.expert.faces import FACE_WIDTH, describe_faces, weigh_cells
from agents.classic.expert.sparse import Matrix
from okey_env import Views
from okey_env.observation import SLICES, observe

KINDS = 53


@pytest.fixture(scope="module")
def observations():
    views = [game.view() for seed in range(3) for game in list(positions(seed))[:-1]]
    return observe(Views.of(views), "analysis")


def test_a_face_is_described_by_its_own_sightings_and_its_mates(observations):
    names = ("unseen", "hand", "piles", "recency", "shown")
    rows = np.concatenate([observations[:, SLICES[name]] for name in names], axis=1)
    sightings = rows.reshape(len(rows), -1, KINDS).swapaxes(1, 2)
    red_seven = 6
    in_group = sightings[:, [red_seven + 13, red_seven + 26, red_seven + 39]].sum(axis=1)
    in_run = [sightings[:, red_seven + step] for step in (-2, -1, 1, 2)]
    expected = np.concatenate([sightings[:, red_seven], in_group, *in_run], axis=1)
    described = describe_faces(observations)[:, red_seven, : expected.shape[1]]
    np.testing.assert_allclose(described, expected, atol=1e-6)


@pytest.mark.parametrize("outputs", [2, 48, 64, 65, 200])
def test_weighing_cells_is_a_matrix_product_of_any_width(observations, outputs):
    weight = np.random.default_rng(0).standard_normal((FACE_WIDTH, outputs), np.float32)
    cells = cells_to_forecast(observations)
    expected = describe_faces(observations).reshape(-1, FACE_WIDTH)[cells] @ weight
    products = weigh_cells(observations, cells, Matrix.of(weight))
    np.testing.assert_allclose(products, expected, atol=1e-4)


def test_a_description_reads_only_the_listed_forecasts(observations):
    shape = (len(observations), KINDS, len(FORECASTS))
    forecasts = np.random.default_rng(0).random(shape, np.float32)
    listed = np.unravel_index(cells_to_forecast(observations), shape[:2])
    only_listed = np.full(shape, np.nan, np.float32)
    only_listed[listed] = forecasts[listed]
    assert np.isnan(only_listed).any()
    expected = describe_decisions(observations, forecasts)
    assert np.array_equal(describe_decisions(observations, only_listed), expected)
