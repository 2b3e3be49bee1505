"""Staged hands under the indicator K13, so that K1 is the okey. The referee's test has the rest."""

import pickle

import numpy as np
import pytest
from window_101 import LOOSE, OKEY, OPENING, PAIRS, second_turn, staged

from okey_env import DRAW, TAKE, IllegalMoveError, make_agent
from okey_env.okey101 import ACTION_ROWS, ACTIONS, Game, RefusedMove, read_meld

RACK = f"{OPENING} {LOOSE}"
OPEN = f"lay {OPENING}"


def action(game, row, tile):
    return ACTION_ROWS[row][game.view().discard_action(tile)]


@pytest.mark.parametrize(
    ("moves", "move", "cause"),
    [
        ([], "draw", "has_drawn"),
        ([], "B13", "not_held"),
        ([], "lay R11 R12 R13", "few_points"),
        ([], "lay Y11 Y11", "few_pairs"),
        ([], "lay R11 R12 R13, Y11 Y11", "mixed"),
        ([], "lay R11 R12 R13, R11 B11 K11", "one_held"),
        ([], "lay R2 *R3 R4", "no_okey"),
        ([], "lay K1 K3 K5", "unstarred"),
        ([], "lay R13 R12 R11", "no_meld"),
        ([], "add 0 R10", "closed"),
        ([], ACTION_ROWS["run_of_3"][1], "cannot_make"),
        ([], ACTION_ROWS["pair"][23], "dead_end"),
        ([], ACTION_ROWS["swap"][52], "closed"),
        ([ACTION_ROWS["run_of_3"][10]], "R2", "laying"),
        ([OPEN], "add 3 R10", "no_such_meld"),
        ([OPEN], "add 0 R9", "no_fit"),
        ([OPEN], "add 0 R10 R9", "no_fit"),
        ([OPEN], "swap 0 R10", "no_swap"),
        ([OPEN], ACTION_ROWS["add_low"][8], "fits_nowhere"),
        ([OPEN, "R2"], "R4", "must_draw"),
        *[
            ([], text, "unreadable")
            for text in ("", "lay", "lay R1,", "add R10", "R2 R4", "x" * 5000)
        ],
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(moves, move, cause):
    game = staged(RACK, moves=moves)
    before = game.packed.tobytes()
    with pytest.raises(RefusedMove, match=r"The game is unchanged\.$") as caught:
        game.play(move)
    assert caught.value.cause == cause
    assert len(str(caught.value)) < 400
    assert game.packed.tobytes() == before


def test_a_refusal_has_its_numbers_in_both_languages():
    with pytest.raises(IllegalMoveError, match="these melds make 69; you need 101") as caught:
        staged(RACK).play("lay R11 R12 R13, Y10 Y11 Y12")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.details == {"value": 69, "minimum": 101}
    assert error.worded("en") == "These melds make 69; you need 101."
    assert error.worded("tr") == "Bu perler 69 ediyor; en az 101 gerekli."


@pytest.mark.parametrize(
    ("move", "english", "turkish"),
    [
        ("lay R13 R12 R11 R10, Y10 Y11 Y12", "R13 R12 R11 R10 runs downward", "R13 R12 R11 R10"),
        (OPEN.replace(",", ""), "put a comma between melds", "virgül"),
        ("lay R11 R12 Y12", "is not a run, a group or a pair", "R11 R12 Y12"),
    ],
)
def test_a_lay_that_is_written_wrongly_is_told_the_true_cause(move, english, turkish):
    with pytest.raises(RefusedMove, match=english) as caught:
        staged(RACK).play(move)
    assert turkish in caught.value.worded("tr")


@pytest.mark.parametrize(
    ("tiles", "read", "value"),
    [
        ("R12 R13 B7", "*R11 R12 R13", 36),
        ("B7 R13 R12", "*R11 R12 R13", 36),
        ("B7 R1 R2", "R1 R2 *R3", 6),
        ("K12 K13 B7 B7", "*K10 *K11 K12 K13", 46),
        ("B7 Y1 Y2 B7", "Y1 Y2 *Y3 *Y4", 10),
    ],
)
def test_an_okey_that_would_fall_off_a_run_stands_at_its_other_end(tiles, read, value):
    meld = read_meld(tiles, "B6")
    assert (str(meld), meld.value) == (read, value)


def test_every_masked_action_is_refused_with_a_reason():
    game, rng = second_turn(), np.random.default_rng(0)
    for _ in range(8):
        for masked in set(range(-1, ACTIONS + 1)) - set(game.legal_actions):
            with pytest.raises(IllegalMoveError, match=r"cannot play .+: \w|is not an action"):
                game.play(masked)
        game.play(rng.choice(game.legal_actions[-2:]))


def test_moves_may_be_typed_loosely():
    game = staged(RACK, moves=[" LAY r11 r12  r13,y10 y11 y12 ,\tk11 b11 y11\n", "Add 0 r9 r10"])
    assert game.transcript == ("lay R11 R12 R13, Y10 Y11 Y12, Y11 B11 K11", "add 0 R9 R10")


def test_an_opening_by_actions_enters_the_transcript_as_one_move():
    game = staged(RACK, moves=[ACTION_ROWS["run_of_3"][10]])
    assert (game.transcript, game.view().laying) == ((), "melds")
    assert min(game.legal_actions) > TAKE
    game.play(action(game, "run_of_3", "Y10"))
    game.play("lay Y11 B11 K11")
    assert game.transcript == ("lay R11 R12 R13, Y10 Y11 Y12, Y11 B11 K11",)
    assert game.view().opened == ("melds", None, None, None)


def opened_beside(offered, extra):
    """Seat 0 has laid OPENING, holds `extra`, and is offered a tile."""
    loose = f"B2 {extra} Y1 Y1 Y3 Y3 B4 B4 K3 K3 K5 K5 B13".split()[:13]
    moves = [OPEN, "B2", "draw", "Y6", "draw", "Y7", "draw", offered]
    return staged(" ".join([OPENING, *loose]), "Y6", "Y7", offered, moves=moves)


@pytest.mark.parametrize(("between", "text"), [("R9 R10", "R8 R9 R10"), ("*R9 R10", "R8 *R9 R10")])
def test_a_taken_tile_brings_along_those_between_it_and_a_run(between, text):
    game = opened_beside("R8", between)
    game.play(TAKE)
    game.play(action(game, "add_low", "R8"))
    assert game.transcript[-1] == f"add 0 {text}"


def test_a_tile_that_cannot_reach_the_table_cannot_be_taken():
    game = opened_beside("R8", "R10")
    assert (game.legal_actions, game.view().offered) == ([DRAW], None)
    with pytest.raises(RefusedMove, match="put it on the table at once"):
        game.play("take")


def test_a_taken_okey_goes_into_the_opening_even_if_no_tile_is_lacking():
    moves = ["K7", "draw", "Y6", "draw", "Y7", "draw", OKEY, "take"]
    game = staged(RACK, "Y6", "Y7", OKEY, moves=moves)
    view = game.view()
    assert all("*" in view.text_of(each) for each in view.legal_actions)
    assert action(game, "run_of_3", "R11") in view.legal_actions


def test_the_view_says_what_fits_and_what_costs():
    game = second_turn()
    view = game.view()
    assert [meld.owner for meld in view.melds] == [3, 3, 3, 3]
    assert view.melds[0].printed == ("B6", OKEY, "B8", "B9")
    assert [(fit.move, fit.way) for fit in view.fits("B7")] == [("swap 0 B7", "swap")]
    assert [fit.move for fit in view.fits(OKEY)][:2] == ["add 0 *B5", "add 0 *B10"]
    assert view.costly == ("B5", "B7", "K3")
    assert (view.penalties, view.history[-1].penalty) == ((0, 0, 0, 101), 101)
    assert view.rack_sizes == (21, 21, 21, 7)


@pytest.mark.parametrize(("partners", "pairs"), [(False, 6), (True, 5)])
def test_rising_raises_the_minimum_for_opponents(partners, pairs):
    game = staged(PAIRS, moves=[f"lay {PAIRS}"], rising=True, partners=partners)
    assert (game.view(1).minimum, game.view(2).minimum) == ((101, 6), (101, pairs))


def test_the_outcome_explains_each_score():
    game = second_turn()
    while game.outcome is None:
        game.play(make_agent("normal", game="101").choose(game.view()))
    outcome = game.outcome
    assert (3, "B10") in outcome.fined
    parts = zip(outcome.base, outcome.penalties, strict=True)
    assert outcome.scores == tuple(base * outcome.factor + fine for base, fine in parts)


def test_actions_and_text_make_the_same_moves():
    for seed in range(6):
        game, rng = Game(seed), np.random.default_rng(seed)
        while game.outcome is None:
            table_moves = [each for each in game.legal_actions if each >= TAKE]
            game.play(rng.choice(table_moves or game.legal_actions))
        by_text, by_actions = game.as_dealt(), game.as_dealt()
        for move in game.transcript:
            for each in by_text.actions_for(move):
                by_actions.play(each)
            by_text.play(move)
        assert by_text.packed.tobytes() == by_actions.packed.tobytes() == game.packed.tobytes()
    assert staged(RACK, moves=[OPEN]).actions_for("add 0 R9 R10") is None
