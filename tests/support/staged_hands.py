"""Games brought to a chosen moment, for the tests of records, matches and the coach."""

from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from okey_env import Deal, Game, make_agent

SAMPLES = Path(__file__).parent.parent / "samples"

# Under indicator R8. Eleven tiles in melds: one more meld of three finishes the hand.
ELEVEN = "R1 R2 R3 R4 Y5 Y6 Y7 B1 B2 B3 B4"
FINISHED = f"{ELEVEN} K10 K11 K12"

fuzz = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)


def played(game, agent="normal", moves=1_000):
    """The game, after an agent has made so many moves for all seats or ended the hand."""
    agent, rng = make_agent(agent), np.random.default_rng(0)
    for _ in range(moves):
        if game.outcome is None:
            game.play(agent.choose(game.view(), rng))
    return game


def opening(rack, indicator="R8"):
    """Seat 0 is about to discard from these 15 tiles."""
    return Game(deal=Deal.around(rack, indicator))


def placed(deal, tile, seat, spare):
    """The deal with a tile swapped onto a seat's rack (4 is the stock), never from seat `spare`."""
    places = [list(tiles) for tiles in (*deal.hands, deal.stock)]
    source = next(tiles for index, tiles in enumerate(places) if tile in tiles and index != spare)
    source[source.index(tile)], places[seat][0] = places[seat][0], tile
    return Deal(deal.indicator, places[:4], places[4])


def offering(rack, tile):
    """Seat 1 holds these 14 tiles, and seat 0 has just thrown the tile."""
    return throw(Game(deal=placed(Deal.around(rack, "R8", seat=1), tile, 0, spare=1)), tile)


def throw(game, tile):
    game.play(game.view().discard_action(tile))
    return game


def members_of(data):
    """Every (container, key) inside JSON data."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from members_of(data[key])


def damage(data, draw):
    """Replace or delete one member of JSON data, as a Hypothesis `draw` chooses."""
    members = list(members_of(data))
    container, key = members[draw(st.integers(0, len(members) - 1))]
    if draw(st.booleans()):
        del container[key]
    else:
        container[key] = draw(json_values)
    return data


def at_newest_version(match):
    """A stored match as it is written today: the same but for its versions, and naming its game."""
    hands = [hand | {"version": 2} for hand in match["hands"]]
    return {"rules": "classic"} | match | {"version": 3, "hands": hands}
