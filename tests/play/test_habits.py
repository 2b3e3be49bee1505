"""What a player of the phone apps does at the classic table, through the real event loop."""

from itertools import pairwise

import pytest
from window_driver import (
    FINISHES,
    MELDS,
    OWN_PILE,
    SCATTERED,
    SOURCE,
    STOCK,
    dealt,
    draw_and_throw,
    slot,
)

from okey_env import DRAW, TAKE, Deal, Game, Match, is_meld
from okey_env.records import positions
from play.games import begin, presenter_of
from play.games.classic.layout import LAYOUT as CLASSIC
from play.table.motion import BACK, BLANK
from play.table.rack import Rack

INDICATOR = CLASSIC.indicator.box.centre


@pytest.fixture
def sounds(monkeypatch):
    heard = []
    monkeypatch.setattr("play.ui.app.App.play_sound", lambda _, name: heard.append(name))
    return heard


@pytest.fixture
def taker(sit, tmp_path):
    """Has just taken the last discard, into the last slot."""
    player = sit(tmp_path, game=dealt(SCATTERED))
    player.to_second_turn()
    player.before = player.game.moves, player.rack, player.session.view.offered
    player.drag(SOURCE, slot(27))
    return player


def resting(player):
    return player.table.motion.sprites(player.now + 60)


@pytest.mark.parametrize("centre", [STOCK, INDICATOR])
def test_the_spare_tile_thrown_to_the_centre_finishes_and_lies_face_down(sit, centre):
    player = sit(game=dealt(FINISHES["melds"]))
    player.lift(player.at("K2"))
    assert player.table.scene().lit_places == [CLASSIC.tray]
    player.release(centre)
    assert player.game.outcome.winner == 0
    [spare] = [sprite for sprite in resting(player) if sprite.key == ("spare",)]
    assert spare.face == BACK
    assert CLASSIC.tray.holds(spare.pose.box.centre)
    assert sorted(s.face for s in resting(player) if s.key[0] == 0) == sorted(MELDS.split())


def test_of_several_spare_tiles_the_chosen_one_goes(sit):
    for tile in ("R1", "R4"):
        player = sit(game=dealt(f"{MELDS} R4"))
        player.drag(player.at(tile), STOCK)
        assert tile not in [sprite.face for sprite in resting(player) if sprite.key[0] == 0]


def test_an_okey_lands_with_a_slam(sit, sounds):
    player = sit(game=dealt(FINISHES["okey"]))
    player.drag(player.at("R9"), INDICATOR)
    widths = []
    while "slam" not in sounds:
        [spare] = [s for s in player.table.scene().sprites if s.key == ("spare",)]
        widths.append(spare.pose.width)
        player.wait()
    assert spare.face == BLANK
    assert max(widths) > 2 * CLASSIC.tile_width
    assert player.game.outcome.okey_finish


@pytest.mark.parametrize(
    ("tiles", "reason"), [(FINISHES["melds"], "need that tile"), (SCATTERED, "Not yet")]
)
def test_the_centre_takes_no_other_tile(sit, tiles, reason):
    player = sit(game=dealt(tiles))
    player.drag(player.at("R1"), STOCK)
    assert player.game.moves == ()
    assert reason in player.table.status()


@pytest.mark.parametrize(
    ("keys", "moves"), [("return", ("declare",)), ("escape", ()), ("left return", ("K2",))]
)
def test_throwing_a_win_away_asks_first(sit, keys, moves):
    player = sit(game=dealt(FINISHES["melds"]))
    player.click(player.at("K2"), times=3)
    assert (player.screen, player.session.moves) == ("ThrowDialog", ())
    player.keys(*keys.split())
    assert (player.screen, player.session.moves) == ("TableScreen", moves)


def test_throwing_an_okey_asks_first_unless_that_is_turned_off(sit):
    player = sit(game=dealt(SCATTERED))
    player.drag(player.at("R9"), OWN_PILE)
    assert "That is the okey" in player.text()
    player.keys("return")
    assert player.session.moves == ()
    player.app.change_settings(confirm=False)
    player.drag(player.at("R9"), OWN_PILE)
    assert player.session.moves == ("R9",)


@pytest.mark.parametrize("how", ["drag", "click", "button", "key"])
def test_a_taken_tile_is_put_back_and_the_player_draws(taker, how):
    if how == "drag":
        taker.drag(slot(27), SOURCE)
    elif how == "click":
        taker.click(slot(27))
        taker.click(SOURCE)
    else:
        button = taker.button("put_back").box.centre
        taker.click(button, times=2) if how == "button" else taker.keys("backspace")
    assert (taker.game.moves, taker.rack, taker.session.view.offered) == taker.before
    taker.check_table()
    taker.push("draw")
    assert taker.game.moves == (*taker.before[0], DRAW)


def test_a_taken_tile_can_still_be_put_back_after_a_restart(taker, sit, tmp_path):
    taker.close()
    player = sit(tmp_path)
    player.drag(slot(27), SOURCE)
    assert (player.game.moves, player.rack, player.session.view.offered) == taker.before


@pytest.mark.parametrize("how", ["double click", "own pile", "another tile"])
def test_a_take_is_followed_by_a_discard_as_ever(taker, how):
    thrown = "K7" if how == "another tile" else taker.before[2]
    if how == "double click":
        taker.click(slot(27), times=2)
    else:
        taker.drag(*((slot(27), OWN_PILE) if how == "own pile" else (taker.at("K7"), SOURCE)))
    assert taker.session.game.transcript[-2:] == ("take", thrown)


@pytest.mark.parametrize("goal", [OWN_PILE, CLASSIC.pile_label(0).centre])
def test_a_click_on_a_tile_and_one_on_the_pile_throw_it(sit, goal):
    player = sit(game=dealt(SCATTERED))
    player.to_second_turn()
    drawn = player.game.stock[0]
    player.push("draw")
    player.click(slot(player.session.rack.slot_of(player.session.newest_piece)))
    player.click(goal)
    assert (player.screen, player.session.moves[-1]) == ("TableScreen", drawn)


def test_a_click_on_a_tile_and_one_on_an_empty_slot_move_it(sit):
    player = sit(game=dealt(SCATTERED))
    player.click(player.at("K7"))
    player.click(slot(27))
    player.click(slot(26))
    assert player.rack[26:] == [None, "K7"]


def test_what_the_others_took_stays_face_up_on_their_racks(sit):
    player, most = sit(seed=3), 0
    for _ in range(6):
        player.to_second_turn()
        for chair in (1, 2, 3):
            faces = [s.face for s in resting(player) if s.key[:2] == ("hidden", chair)]
            taken = player.session.view.taken[chair]
            assert faces == [BACK] * (14 - len(taken)) + list(taken)
            most = max(most, len(taken))
    assert most > 0


@pytest.mark.parametrize("kind", FINISHES)
def test_a_winners_rack_shows_whole_melds_with_gaps_and_no_spare_tile(sit, kind):
    game = dealt(FINISHES[kind])
    game.play("declare")
    player = sit(seed=1)
    player.app.return_to_table(lambda: player.table.host.set_session(begin(game, ("easy",) * 3, 2)))
    tiles = sorted(
        (s.pose.y, s.pose.x, s.pose.width, s.key[1].tile) for s in resting(player) if s.key[0] == 2
    )
    groups = [[tiles[0][3]]]
    for (y, x, width, _), (next_y, next_x, _, tile) in pairwise(tiles):
        if next_y != y or next_x - x > 1.2 * width:
            groups.append([])
        groups[-1].append(tile)
    assert len(tiles) == 14
    for group in groups:
        assert group == group[:1] * 2 if "pairs" in kind else is_meld(group, indicator="R8")


def test_a_shown_indicator_that_ends_the_match_says_so(sit):
    player = sit()
    player.sit_at(Match(start=1, game=dealt(SCATTERED.replace("R7", "R8"))))
    player.wait(2)
    lines = {"The match is over", "Shown indicator: You. It took the last point.", "Match result"}
    assert lines <= set(player.text().splitlines())
    player.keys("return")
    assert player.screen == "ScoreSheet"


@pytest.mark.parametrize(
    ("rack", "marks"),
    [
        ("R1 R1 . Y3 Y3 . B5 B5 . K7 K7 . . . R11 R11 . Y13 Y13 . K2 R9", 7),
        ("R2 R9 R3 R5", 0),
        ("R2 R3 R9 R5", 1),
        ("R5 R9 R3 R2", 1),
        ("R9 R1 R2", 0),
        ("R12 R9 R1", 1),
        ("R13 R1 R9", 0),
        ("R1 R13 R12", 1),
        ("K5 R9 B5 . R7 R8 J", 2),
    ],
)
def test_marks_follow_the_order_on_the_rack(rack, marks):
    tiles = [None if tile == "." else tile for tile in rack.split()]
    rack = Rack.of(tiles + [None] * (28 - len(tiles)))
    assert len(presenter_of("classic").marks(rack, dealt(SCATTERED).view())) == marks


def test_practice_starts_from_the_players_own_arrangement(sit):
    player = sit(game=dealt(SCATTERED))
    player.to_second_turn()
    player.drag(player.at("K7"), slot(27))
    rack, made = player.rack, len(player.game.moves)
    player.push("draw", "sort_melds")
    player.play_out()
    position = list(positions(player.game))[made]
    player.app.return_to_table(lambda: player.table.host.start_practice(player.session, position))
    assert player.rack == rack


def test_the_players_own_replay_calls_them_by_name(sit):
    player = sit(seed=5, language="tr")
    player.play_out()
    player.push("study", "replay", "next")
    assert set(player.app.player_names()) <= set(player.text().splitlines())
    assert "Güney" not in player.text()
    assert " attın." in player.text()


def test_the_last_throw_is_announced(sit):
    player = sit(game=Game(1), opponents=("window_driver:draw_and_throw",) * 3)
    while player.session.view.stock_size:
        assert "ends the hand" not in player.table.status()
        player.play(draw_and_throw(player.session.view))
        player.let_bots_play()
    assert "this throw ends the hand" in player.text()


def test_a_partners_finish_is_the_players_win(sit, sounds):
    deal = Deal.around(MELDS, indicator="R8", seed=0, seat=2)
    player = sit()
    player.sit_at(Match(partners=True, show_indicator=False, game=Game(deal=deal, partners=True)))
    assert "Partner" in player.text()
    player.to_second_turn()
    assert "Your partner wins!" in player.text()
    assert sounds[-1] == "win"
    assert player.session.match.scores[0] == 20 > player.session.match.scores[1]


def test_the_deal_a_take_and_a_finish_are_heard(sit, sounds):
    player = sit(game=dealt(FINISHES["melds"]))
    player.throw("K2")
    player.let_bots_play()
    player.play(TAKE)
    assert sounds[-1] == "take"
    player.push("finish")
    assert (sounds[0], sounds[-1]) == ("deal", "finish")


def test_no_screen_reaches_the_game_before_it_is_over(sit):
    with pytest.raises(RuntimeError, match="still being played"):
        _ = sit(seed=1).session.finished_game
