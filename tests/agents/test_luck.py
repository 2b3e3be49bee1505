import numpy as np
import pytest

from agents.luck import luck, timeline
from agents.values import evaluate
from okey_env import DRAW, Deal, Game, Games, okey101
from okey_env.records import positions

HOUSE_RULES = {"opening": 71, "unopened": 400, "feeding_fine": True, "swaps": "any", "add_limit": 1}
TABLES = [
    {},
    {"partners": True},
    {"game": "101"},
    {"game": "101", "partners": True, "rising": True, **HOUSE_RULES},
]
every_table = pytest.mark.parametrize("options", TABLES, ids=lambda options: "-".join(options))


def played(count, agents="hard", **options):
    games = Games(count, seed=0, **options)
    games.play_out(agents, 0)
    return games


def redealt(game, hands, stock):
    deal = type(game.deal)(game.deal.indicator, hands, stock)
    return type(game)(deal=deal, **game.options)


@every_table
def test_luck_averages_zero_for_poor_and_good_players(options):
    lucks = luck(played(40, ["hard", "random", "hard", "easy"], **options))
    assert (abs(lucks.mean(0)) < 3 * lucks.std(0) / 40**0.5).all()
    assert lucks.sum(1) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("options", TABLES[::2], ids=["classic", "101"])
def test_luck_is_most_of_what_parts_equal_players(options):
    games = played(24, **options)
    assert (games.payoffs() - luck(games)).var() < games.payoffs().var() / 2


@every_table
def test_a_draws_luck_is_its_value_less_the_mean_over_the_stock(options):
    """Worked out slowly, by dealing each other tile and replaying the hand as text."""
    game = played(1, **options)[0]
    story, last = timeline(game), len(game.transcript) - game.transcript[::-1].index("draw")
    stock, top = list(game.deal.stock), game.transcript.count("draw") - 1
    others = []
    for place in range(top, len(stock)):
        other = redealt(game, game.deal.hands, [*stock[:top], *np.roll(stock[top:], top - place)])
        for move in game.transcript[:last]:
            other.play(move)
        others.append(other)
    values = evaluate(Games.of(others))
    if game.rules == "101":
        values *= 101
    elif game.partners:
        values += np.roll(values, 2, 1)
    assert story.values[-2] == pytest.approx(values[0], abs=1e-3)
    assert story.draws[-1].luck == pytest.approx(values[0] - values.mean(0), abs=1e-3)


@pytest.mark.parametrize("options", TABLES[::2], ids=["classic", "101"])
def test_a_deals_luck_is_its_value_less_the_mean_over_passing_the_racks_round(options):
    game = played(1, **options)[0]
    (*first, extra), *others = game.deal.hands

    def deal_luck(racks, extra):
        games = Games.of([redealt(game, [[*racks[0], extra], *racks[1:]], game.deal.stock)])
        games.play_out("hard", 0)
        return timeline(games[0]).deal_luck

    def value(racks, extra):
        dealt = redealt(game, [[*racks[0], extra], *racks[1:]], game.deal.stock)
        return evaluate(Games.of([dealt]))[0] * (101 if game.rules == "101" else 1)

    opener = [*first, extra]
    every = [
        value(np.roll([opener[:kept] + opener[kept + 1 :], *others], seats, 0).tolist(), tile)
        for kept, tile in enumerate(opener)
        for seats in range(4)
    ]
    found = deal_luck([first, *others], extra)
    assert found == pytest.approx(every[0] - np.mean(every, 0), abs=1e-3)
    assert found == pytest.approx(deal_luck([opener[1:], *others], opener[0]), abs=1e-3)


@every_table
def test_a_timeline_tells_each_draw_and_adds_up_to_the_hands_luck(options):
    games = played(10, **options)
    game, story = games[9], timeline(games[9])
    moves = zip(positions(game), game.transcript, strict=False)
    drawn = [(position.seat, position.stock[0]) for position, move in moves if move == "draw"]
    assert [(draw.seat, draw.tile) for draw in story.draws] == drawn
    assert story.values.shape == (len(drawn) + 2, 4)
    total = story.deal_luck + sum(draw.luck for draw in story.draws)
    for values, expected in ((story.values[-1], games.payoffs()[9]), (total, luck(games)[9])):
        if game.rules == "101":
            paid = values / 101
        else:
            paid = values - (np.roll(values, 1) if game.partners else (values.sum() - values) / 3)
        assert paid == pytest.approx(expected, abs=1e-4)
    assert luck(game) == pytest.approx(luck(games)[9], abs=1e-4)


def test_moves_that_only_text_can_make_are_followed():
    rack = "R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 Y11 Y12 Y13 K1 K3 K5 K7 B2 B9"
    tiles = [f"{colour}{number}" for colour in "RYBK" for number in range(1, 14)] * 2 + ["J", "J"]
    for tile in ("B12", *rack.split()):
        tiles.remove(tile)
    hands = [rack, tiles[0:63:3], tiles[1:63:3], tiles[2:63:3]]
    game = okey101.Game(deal=okey101.Deal("B12", hands, tiles[63:]))
    game.play("lay R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11, Y11 Y12 Y13")
    game.play("add 0 R12 R13")
    game.play("K7")
    game.play(DRAW)
    after_the_draw, games = Games.of([game]), Games.of([game])
    games.play_out("easy", 0)
    assert timeline(games[0]).values[1] == pytest.approx(
        101 * evaluate(after_the_draw)[0], abs=1e-3
    )


@pytest.mark.parametrize("options", TABLES[::2], ids=["classic", "101"])
def test_the_value_never_reads_the_order_of_the_stock(options):
    game = played(1, **options)[0]
    turned = redealt(game, game.deal.hands, game.deal.stock[::-1])
    first, second = evaluate(Games.of([game.as_dealt(), turned]))
    assert first == pytest.approx(second, abs=1e-6)


def test_a_hand_that_ends_before_any_draw_is_all_the_deals_luck():
    game = Game(deal=Deal.at_distance(0, 1, seat=0))
    game.play("declare")
    story = timeline(game)
    assert (story.draws, story.values.tolist()) == ((), [[1, 0, 0, 0]] * 2)
    assert luck(game)[0] > 0.4


def test_an_unfinished_hand_is_refused_and_no_hand_is_changed():
    games = played(2)
    before = games.packed.tobytes()
    assert luck(games).shape == (2, 4)
    assert games.packed.tobytes() == before
    assert luck([]).shape == (0, 4)
    with pytest.raises(ValueError, match="hand 1 is not over"):
        luck([games[0], Game(seed=1)])
    with pytest.raises(ValueError, match="not over"):
        timeline(Game(seed=1))
