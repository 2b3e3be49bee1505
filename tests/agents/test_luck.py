import numpy as np
import pytest

from agents.luck import gains_over_hard, luck, result_and_luck, timeline
from agents.luck.replay import turn_parts_of
from agents.luck.values import DISPLAY, departs_from_hard, values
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


@pytest.mark.parametrize("options", TABLES[::2], ids=["classic", "101"])
def test_a_poor_players_loss_is_put_down_to_its_play(options):
    games = played(60, ["random", "hard", "hard", "hard"], **options)
    gains, payoffs = gains_over_hard(games)[:, 0], games.payoffs()[:, 0]
    assert gains.mean() + 3 * gains.std() / 60**0.5 < 0
    assert gains.mean() == pytest.approx(payoffs.mean(), abs=3 * (payoffs - gains).std() / 60**0.5)


@pytest.mark.parametrize("options", TABLES[2:], ids=["usual", "house rules"])
def test_in_101_only_the_seat_that_is_not_hard_departs_from_it(options):
    parts = turn_parts_of(played(12, ["hard", "hard", "normal", "hard"], **options))
    assert set(parts.before.seat[departs_from_hard(parts)]) == {2}


@every_table
def test_a_hand_has_the_same_luck_alone_and_in_any_batch(options):
    games = played(3, "normal", **options)
    assert luck(games)[1].tolist() == luck(games[1]).tolist() == luck(games[[1, 0]])[0].tolist()


@every_table
def test_a_timeline_tells_each_draw_and_adds_up_to_the_hands_luck(options):
    games = played(2, ["normal", "hard", "easy", "hard"], **options)
    game, story = games[1], timeline(games[1])
    moves = zip(positions(game), game.transcript, strict=False)
    drawn = [(position.seat, position.stock[0]) for position, move in moves if move == "draw"]
    assert [(draw.seat, draw.tile) for draw in story.draws] == drawn
    assert story.values.shape == (len(drawn) + 2, 4)
    total = story.deal_luck + sum(draw.luck for draw in story.draws)
    assert np.allclose(result_and_luck(game), (story.values[-1], total))
    for shown, expected in ((story.values[-1], games.payoffs()[1]), (total, luck(games)[1])):
        if game.game_name == "101":
            paid = shown / 101
        else:
            paid = shown - (np.roll(shown, 1) if game.partners else (shown.sum() - shown) / 3)
        assert paid == pytest.approx(expected, abs=1e-4)
    assert luck(game) == pytest.approx(luck(games)[1], abs=1e-4)


@pytest.mark.parametrize("options", TABLES[2:], ids=["alone", "partners"])
def test_in_scores_a_hand_of_101_gives_the_same_lead(options):
    game = played(1, "normal", **options)[0]
    scores, score_luck = result_and_luck(game, scores=True)
    own = np.array(game.outcome.scores)
    assert scores.tolist() == (own + np.roll(own, 2) if game.partners else own).tolist()
    if game.partners:
        lead_luck = (np.roll(score_luck, 1) - score_luck) / 2
    else:
        lead_luck = (score_luck.sum() - score_luck) / 3 - score_luck
    assert result_and_luck(game)[1] == pytest.approx(lead_luck, abs=1e-3)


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
    assert timeline(games[0]).values[1] == pytest.approx(values(after_the_draw, 512)[0, DISPLAY])


@pytest.mark.parametrize("options", TABLES[::2], ids=["classic", "101"])
def test_the_order_of_the_stock_moves_a_value_only_by_noise(options):
    game = played(1, **options)[0]
    turned = redealt(game, game.deal.hands, game.deal.stock[::-1])
    first, second = values(Games.of([game.as_dealt(), turned]), 512)[:, 0]
    spread = played(100, **options).payoffs().std()
    assert first == pytest.approx(second, abs=4 * spread * (2 / 512) ** 0.5)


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
