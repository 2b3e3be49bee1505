import pytest
import referee
from staged_hands import ELEVEN, FINISHED, offering, opening, played, throw

from agents.coach import hint
from agents.wording import say_hint
from okey_env import DECLARE, DRAW, TAKE, Game, analyse, make_agent
from okey_env.records import positions

GAP = f"{ELEVEN} K4 K6 Y12"  # Waits for K5 or an okey.


def always(action):
    return lambda view: action


def throwing(tile):
    return lambda view: view.discard_action(tile)


def test_it_throws_the_tile_that_leaves_the_widest_wait():
    advice = hint(opening(f"{ELEVEN} K6 K7 K10 K12").view())
    assert (advice.reason, advice.tile in ("K10", "K12")) == ("discard", True)
    assert (advice.prospect.distance, advice.prospect.helping) == (1, 6)
    assert advice.prospect.useful == ("K5", "K8", "R9")


def test_a_tile_that_has_been_seen_does_not_help():
    assert hint(offering(GAP, "B10").view()).prospect.helping == 4
    assert hint(offering(GAP, "K5").view(), always(DRAW)).prospect.helping == 3


@pytest.mark.parametrize(
    ("rack", "tile", "action", "reason"),
    [
        (GAP, "K5", TAKE, "take_to_finish"),
        (GAP, "K7", TAKE, "take_wider"),
        (GAP, "B10", DRAW, "draw"),
        (f"{ELEVEN} K7 Y12 B10", "K8", TAKE, "take_closer"),
        (FINISHED, "Y12", DRAW, "draw_finished"),
        (FINISHED, "R9", TAKE, "take_to_finish"),
    ],
)
def test_it_takes_only_for_a_reason(rack, tile, action, reason):
    advice = hint(offering(rack, tile).view())
    assert (advice.action, advice.reason) == (action, reason)


def test_a_hint_finishes_if_it_can_and_else_is_experts_move():
    expert, finishes = make_agent("expert"), 0
    for seed in range(4):
        for moment in list(positions(played(Game(seed=seed))))[:-1]:
            view, advice = moment.view(), hint(moment.view())
            if analyse([*view.hand, *filter(None, [view.offered])], view.indicator).distance:
                assert advice.action == expert.choose(view)
            else:
                assert advice.reason in ("declare", "take_to_finish", "draw_finished")
                finishes += 1
    assert finishes >= 4


def test_passing_up_a_tile_that_helps_is_explained():
    text = say_hint(hint(offering(GAP, "K7").view(), always(DRAW)))
    assert "black 7 brings you no closer, and would only add black 8 to your wait" in text


@pytest.mark.parametrize(("spare", "okey_finish"), [("Y12", False), ("okey", True), ("J", False)])
def test_it_declares_and_names_the_finish(spare, okey_finish):
    advice = hint(opening(f"{FINISHED} {spare}").view())
    assert (advice.action, advice.pairs, advice.okey_finish) == (DECLARE, False, okey_finish)


def test_playing_on_is_explained_by_the_tiles_that_give_an_okey_finish():
    game = opening(f"{ELEVEN} K10 K11 okey Y12")
    advice = hint(game.view(), throwing("Y12"))
    rest = throw(game, "Y12").view(0).hand
    finishes = {tile: referee.best_finish([*rest, tile], "R8") for tile in referee.KINDS}
    assert advice.reason == "play_on"
    assert advice.prospect.useful == ("K9", "K12", "R9")
    assert {tile for tile, finish in finishes.items() if finish[1]} == set(advice.prospect.useful)
    assert advice.prospect.helping == 5


@pytest.mark.parametrize(
    ("rack", "tile"),
    [(f"{FINISHED} Y12", "K11"), (f"{FINISHED} okey", "R1")],
    ids=["broken", "won"],
)
def test_a_pointless_refusal_to_declare_is_not_called_playing_on(rack, tile):
    assert hint(opening(rack).view(), throwing(tile)).reason == "pass_finish"


def test_an_advisers_take_is_not_credited_with_a_gain_that_it_lacks():
    assert hint(offering(GAP, "B10").view(), always(TAKE)).reason == "take"


def test_the_last_discard_is_known_not_to_matter():
    *_, last, over = positions(played(Game(seed=1), "random"))
    assert hint(last.view()).reason == "last_discard"
    with pytest.raises(ValueError, match="no move to make"):
        hint(over.view())


def test_a_hint_needs_a_view_not_the_game():
    with pytest.raises(TypeError, match="expected a View"):
        hint(Game(seed=1))


@pytest.mark.parametrize("seed", range(3))
def test_following_hints_is_legal_and_finishes_the_hand(seed):
    game = Game(seed=seed)
    while game.outcome is None:
        game.play(hint(game.view()).action)
    assert game.outcome.winner is not None


def test_the_numbers_in_a_hint_are_the_referees():
    moments = [moment.view() for moment in positions(played(Game(seed=3)))]
    near = [view for view in moments[:-1] if len(view.hand) == 15]
    near = [view for view in near if hint(view).prospect.distance == 1][:3]
    assert near
    for view in near:
        advice = hint(view)
        rest = referee.without(view.hand, advice.tile)
        useful = {tile for tile in referee.useful(rest, view.indicator) if view.unseen[tile]}
        assert referee.distance(rest, view.indicator) == 1
        assert set(advice.prospect.useful) == useful
        assert advice.prospect.helping == sum(view.unseen[tile] for tile in useful)
