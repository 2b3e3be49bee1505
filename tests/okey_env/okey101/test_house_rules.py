"""Each house rule, on the engine and on the referee. The indicator is K13, so K1 is the okey."""

import random

import gymnasium as gym
import pytest
from comparison101 import Comparison, mixture, staged_deal
from window_101 import LOOSE, OKEY, OPENING, PAIRS, staged

from okey_env import DRAW, TAKE
from okey_env.okey101 import ACTION_ROWS, ACTIONS, Game, RefusedMove
from okey_env.selfplay import SelfPlayEnv

FIFTY_ONE = "R7 R8 R9, Y8 Y9 Y10"
# Twenty-one tiles that are worth 75.
LOW = "R1 R2 R3, Y1 Y2 Y3, B1 B2 B3, K2 K3 K4, R4 R5 R6, Y4 Y5 Y6, B5 B6 B7"


def table(*racks, stock="", moves=(), **options):
    deal = staged(*racks, stock=stock).deal
    hand = Comparison(deal.indicator, deal.hands, deal.stock, **options)
    for move in moves:
        assert hand.attempt(move), move
    return hand


def refusal(hand, move):
    assert isinstance(move, int) or not hand.attempt(move)
    with pytest.raises(RefusedMove) as caught:
        hand.game.play(move)
    return caught.value


def action(hand, row, tile):
    return ACTION_ROWS[row][hand.game.view().discard_action(tile)]


def test_an_opening_must_reach_the_table_s_own_minimum():
    assert table(FIFTY_ONE, opening=51).attempt(f"lay {FIFTY_ONE}")
    error = refusal(table(FIFTY_ONE, opening=52), f"lay {FIFTY_ONE}")
    assert error.worded("en") == "These melds make 51; you need 52."
    assert max(table(f"{OPENING} {LOOSE}", opening=201).game.legal_actions) < DRAW


def test_rising_starts_from_the_minimum_and_five_pairs_still_open():
    hand = table(FIFTY_ONE, opening=51, rising=True)
    assert hand.game.view(1).minimum == (51, 5)
    assert hand.attempt(f"lay {FIFTY_ONE}")
    assert hand.game.view(1).minimum == (52, 5)
    assert table(PAIRS, opening=201).attempt(f"lay {PAIRS}")


@pytest.mark.parametrize("unopened", [0, 150, 999])
def test_who_is_not_open_scores_the_table_s_number_times_the_factor(unopened):
    hand = table(f"{LOW} {OKEY}", moves=[f"lay {LOW}", OKEY], opening=51, unopened=unopened)
    hand.check_ending()
    assert hand.game.outcome.scores == (-404, *[4 * unopened] * 3)


@pytest.mark.parametrize(("unopened", "score"), [(0, 404), (202, 404), (203, 406), (999, 1998)])
def test_a_masked_action_scores_404_or_twice_unopened(unopened, score):
    env = gym.make("okey_env:Okey101-v0", unopened=unopened)
    _, info = env.reset(seed=0)
    _, reward, terminated, _, _ = env.step(int(info["action_mask"].argmin()))
    assert terminated
    assert reward == pytest.approx(-score / 101) == table(unopened=unopened).plain.forfeit()


@pytest.mark.parametrize(("partners", "losers"), [(False, [0]), (True, [0, 2])])
def test_a_masked_action_pays_the_other_side_nothing(partners, losers):
    envs = SelfPlayEnv(1, game="101", partners=partners)
    _, info = envs.reset(seed=0)
    rewards = envs.step(info["action_mask"].argmin(axis=1))[1]
    assert rewards[0].tolist() == [-4 * (seat in losers) for seat in range(4)]


@pytest.mark.parametrize(
    ("thrown", "rack", "lay", "fine"),
    [
        ("R13", OPENING.replace("R13", ""), OPENING, 130),
        ("R7", PAIRS.removesuffix("R7"), PAIRS, 140),
        ("J", f"{OPENING} R1 Y1", f"{OPENING}, R1 Y1 J", 10),
        (OKEY, OPENING.replace("R13", ""), OPENING.replace("R13", "*R13"), 0),
    ],
    ids=["ten times", "twenty for pairs", "a false joker", "an okey"],
)
@pytest.mark.parametrize("is_on", [True, False])
def test_a_discard_that_opens_the_next_player_is_fined(thrown, rack, lay, fine, is_on):
    hand = table(thrown, rack, moves=[thrown, "take", f"lay {lay}"], feeding_fine=is_on)
    view = hand.game.view()
    assert view.feeding_fines == (fine * is_on, 0, 0, 0)
    assert view.penalties == (fine * is_on + 101 * (thrown == OKEY), 0, 0, 0)


def test_only_a_take_that_opens_brings_the_fine():
    moves = ["R2", "draw", f"lay {OPENING}", "Y6", "draw", "Y7", "draw", "B2", "draw", "K7"]
    moves += ["take", "lay K5 K6 K7"]
    hand = table("R2 K7", f"{OPENING} K5 K6 Y6", "Y7", "B2", moves=moves, feeding_fine=True)
    assert hand.game.view().feeding_fines == (0, 0, 0, 0)


def test_the_fine_comes_on_top_of_a_penalty_and_counts_when_four_pairs_end_the_hand():
    lays = [", ".join(f"{c}{n} {c}{n}" for n in range(2, 7)) for c in "RYBK"]
    lays[0] = lays[0].replace("R6 R6", "K6 *K6")
    lays[3] = lays[3].replace("K6 K6", "K6 *K6")
    racks = [f"{lays[0]} R9", f"{lays[1]} Y9", f"{lays[2]} K6", lays[3].replace("K6 *", "*")]
    moves = [f"lay {lays[0]}", "R9", "draw", f"lay {lays[1]}", "Y9", "draw", f"lay {lays[2]}"]
    moves += ["K6", "take", f"lay {lays[3]}"]
    hand = table(*racks, moves=moves, feeding_fine=True, swaps="any")
    hand.check_ending()
    outcome = hand.game.outcome
    assert (outcome.ending, outcome.scores) == ("pairs", (0, 0, 101 + 120, 0))
    assert (outcome.fined, outcome.feeding_fines) == (((2, "K6"),), (0, 0, 120, 0))


SWAPS = [
    ("B4 *B5 B6", "B5", {"full", "any"}),
    ("R5 Y5 K5 *B5", "B5", {"full", "any"}),
    ("R5 Y5 *B5", "B5", {"any"}),
    ("R5 Y5 *B5", "K5", {"any"}),
    ("R5 *Y5 *B5", "K5", {"any"}),
    ("R5 Y5 *B5", "R5", set()),
    ("B5 *B5", "B5", {"any"}),
    ("*B5 *B5", "B5", set()),
    ("*K1 *K1", "J", set()),
]


@pytest.mark.parametrize("swaps", ["full", "any", "none"])
@pytest.mark.parametrize(("meld", "tile", "frees"), SWAPS)
def test_which_okeys_may_be_swapped_and_what_follows_from_it(meld, tile, frees, swaps):
    is_pair, may = len(meld.split()) == 2, swaps in frees
    lay = f"{meld}, {PAIRS if is_pair else OPENING}"
    opened = {"moves": [f"lay {lay}"], "swaps": swaps}
    hand = table(f"{lay} {tile}", **opened)
    assert (action(hand, "swap", tile) in hand.game.legal_actions) == may
    assert hand.attempt(f"swap 0 {tile}") == may
    is_fourth = meld.startswith("R5") and len(meld.split()) == 3 and tile != "R5"
    opened["moves"] += ["Y2", "draw", "Y6", "draw", "Y7", "draw", tile]
    hand = table(f"{lay} Y2", "Y6", "Y7", tile, **opened)
    assert hand.game.view().penalties[3] == 101 * (may or is_fourth)
    assert (TAKE in hand.game.legal_actions) == hand.plain.may_take()


@pytest.mark.parametrize(("swaps", "may"), [("full", True), ("none", False)])
def test_a_tile_may_be_taken_for_a_swap_only_where_swaps_are_played(swaps, may):
    lay, rest = f"B4 *B5 B6, {OPENING}", "Y2 Y1 Y1 Y3 Y3 K3 K3 R2 R2 K8"
    moves = [f"lay {lay}", "Y2", "draw", "Y6", "draw", "Y7", "draw", "B5"]
    assert table(f"{lay} {rest}", "Y6", "Y7", "B5", moves=moves, swaps=swaps).attempt("take") == may


def test_a_refused_swap_tells_the_rule_in_force():
    lay = f"R5 Y5 *B5, {OPENING}"
    said = [
        refusal(table(f"{lay} B5", moves=[f"lay {lay}"], swaps=swaps), "swap 0 B5").worded("en")
        for swaps in ("full", "none")
    ]
    assert said == [
        "At this table, an okey leaves a group only once it has four tiles.",
        "At this table, no okey may be taken from a meld.",
    ]


RUN = f"B5 B6 B7, {OPENING}"
AROUND = "B2 B3 B4 B8 B9 B10"


def test_each_end_of_a_run_takes_only_so_many_tiles_in_a_turn():
    hand = table(f"{RUN} {AROUND} Y2", "Y6", "Y7", "K5", moves=[f"lay {RUN}"], add_limit=2)
    assert refusal(hand, "add 0 B8 B9 B10").details == {"limit": 2}
    assert all(map(hand.attempt, ["add 0 B8", "add 0 B3 B4", "add 0 B9"]))
    for row, tile in [("add_high", "B10"), ("add_low", "B2")]:
        assert refusal(hand, f"add 0 {tile}").cause == "add_limit"
        assert refusal(hand, action(hand, row, tile)).cause == "add_limit"
        assert hand.game.view().fits(tile) == ()
    assert all(map(hand.attempt, ["B2", "draw", "Y6", "draw", "Y7", "draw", "K5", "draw"]))
    assert hand.game.view().penalties[0] == 101
    assert hand.attempt("add 0 B10")


def test_an_add_action_goes_to_the_first_run_with_room():
    lay = f"B5 B6 B7, B6 B7 B8, {OPENING}"
    hand = table(f"{lay} B8 B9", moves=[f"lay {lay}", "add 0 B8"], add_limit=1)
    hand.follow(lambda _: action(hand, "add_high", "B9"))
    assert hand.game.transcript[-1] == "add 1 B9"


def test_a_swap_and_a_group_s_fourth_use_up_no_room():
    lay = f"B5 B6 *B7, {OPENING}"
    moves = [f"lay {lay}", "swap 0 B7", "add 3 R11", "add 0 *B8"]
    hand = table(f"{lay} B7 R11 B9", moves=moves, add_limit=1)
    assert not hand.attempt("add 0 B9")


@pytest.mark.parametrize(("limit", "may"), [(1, False), (2, True)])
def test_a_taken_tile_reaches_a_run_only_within_the_limit(limit, may):
    rack = f"{OPENING} B2 R10 B13 Y1 Y1 Y3 Y3 B4 B4 K3 K3 K5 K5"
    moves = [f"lay {OPENING}", "B2", "draw", "Y6", "draw", "Y7", "draw", "R9"]
    hand = table(rack, "Y6", "Y7", "R9", moves=moves, add_limit=limit)
    assert hand.attempt("take") == may
    assert [fit.move for fit, _ in hand.game.view().bridges()] == ["add 0 R9 R10"] * may


def test_an_elden_finish_in_one_lay_needs_no_minimum_but_no_mask_shows_it():
    hand = table(f"{LOW} K9")
    assert max(hand.game.legal_actions) < DRAW
    assert refusal(hand, f"lay {LOW.rpartition(',')[0]}").cause == "few_points"
    assert all(map(hand.attempt, [f"lay {LOW}", "K9"]))
    hand.check_ending()
    assert (hand.game.outcome.elden, hand.game.outcome.scores) == (True, (-202, 404, 404, 404))
    assert Game.from_data(hand.game.to_data()).outcome == hand.game.outcome


def test_the_waiver_ends_once_anyone_is_open_and_allows_no_take():
    hand = table(f"{OPENING} K9", LOW, moves=[f"lay {OPENING}", "K9", "draw"])
    assert refusal(hand, f"lay {LOW}").cause == "few_points"
    hand = table("B7", LOW.replace("B7", "K9"), moves=["B7"])
    assert not hand.attempt("take")


def accepts(game, text):
    """The game after a move made as text, or the cause of its refusal."""
    game = game.clone()
    try:
        game.play(text)
    except RefusedMove as error:
        return error.cause
    return game.packed.tobytes()


def test_actions_and_text_have_the_same_legality():
    """The mask is made in the core, and text is judged in `rules.okey101.checks`."""
    met = set()
    for seed in range(12):
        rng = random.Random(seed)
        game = Comparison(*staged_deal(rng), **mixture(seed)).game
        while game.outcome is None:
            view, legal = game.view(), game.legal_actions
            if view.must_discard and (view.opened[view.seat] or max(legal) > TAKE):
                met |= compare_forms(game, view, legal) if rng.random() < 0.3 else set()
            game.play(rng.choice([each for each in legal if each >= TAKE] or legal))
    assert met >= {"lay", "add", "swap", "few_points", "owed", "only_pairs", "no_pairs"}


def compare_forms(game, view, legal):
    met = set()
    for each in range(TAKE + 1, ACTIONS):
        if (text := view.text_of(each)).startswith("action"):
            assert each not in legal
            continue
        by_text = accepts(game, text)
        met.add(by_text if isinstance(by_text, str) else text.split()[0])
        if by_text not in ("few_points", "few_pairs"):  # An action may be a part of an opening.
            assert isinstance(by_text, bytes) == (each in legal), text
        if isinstance(by_text, bytes):
            by_action = game.clone()
            by_action.play(each)
            assert by_action.packed.tobytes() == by_text, text
    written = {view.text_of(each).split(maxsplit=2)[-1] for each in legal if each > TAKE}
    for tile in set(view.hand) - {view.okey}:
        for number in range(len(view.melds)):
            for verb in ("add", "swap"):
                assert isinstance(accepts(game, f"{verb} {number} {tile}"), str) or tile in written
    return met
