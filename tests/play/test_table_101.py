"""Okey 101 at the table, through the real event loop."""

from collections import Counter
from functools import partial
from random import Random

import pygame
import pytest
from window_101 import (
    LOOSE,
    OKEY,
    OPENING,
    PAIRS,
    arrange,
    board_melds,
    meld_boxes,
    most_pairs,
    second_turn,
    staged,
)

from agents import coach
from agents.wording import say_hint
from okey_env.okey101 import Game, Match, best_opening
from okey_env.util.files.formats import FormatError
from play.games import begin, presenter_of
from play.games.okey101.layout import LAYOUT as OKEY101
from play.games.okey101.melds import melds_on_rack
from play.session.bots import Bots
from play.storage.save_format import Save

SOURCE, OWN_PILE = OKEY101.piles[3].centre, OKEY101.piles[0].centre
OKEY_RACK = f"{OPENING} {OKEY} {LOOSE.replace('K5 ', '')}"
STOCK = OKEY101.stock.box.centre


def meld(player, number):
    return meld_boxes(player.session.view)[number].centre


@pytest.fixture
def opener(sit, tmp_path):
    return sit(tmp_path, game=staged(f"{OPENING} {LOOSE}"))


@pytest.fixture
def opened(sit, tmp_path):
    """Has drawn and opened beside the melds of the player on the left, and is still to throw."""
    player = sit(tmp_path, game=second_turn(rack=OKEY_RACK))
    player.push("draw")
    arrange(player, OPENING)
    player.arranged = player.rack
    player.push("open_melds")
    return player


def test_the_rack_counts_as_it_is_arranged_and_opens_with_exactly_that(opener):
    arrange(opener, OPENING)
    opener.drag(opener.at("K11"), opener.slot(15))
    assert {"69 / 101", "0 / 5"} <= opener.lines()
    assert not opener.button("open_melds").enabled
    before = opener.rack
    opener.push("open_melds")
    assert (opener.table.status(), opener.rack) == ("These melds make 69; you need 101.", before)
    opener.drag(opener.slot(15), opener.slot(9))
    assert "102 / 101" in opener.lines()
    assert opener.button("open_melds").enabled
    opener.push("open_melds")
    assert board_melds(opener) == ["R11 R12 R13", "Y10 Y11 Y12", "Y11 B11 K11"]
    opener.check_table()


def test_sorting_arranges_the_best_opening():
    for seed in range(150):
        view = Game(seed).view()
        best = best_opening(view.hand, view.indicator)
        melds = melds_on_rack(presenter_of("101").sorted_rack(view, "melds"), view.indicator)[
            "melds"
        ]
        pairs = melds_on_rack(presenter_of("101").sorted_rack(view, "pairs"), view.indicator)[
            "pairs"
        ]
        assert (sum(meld.value for _, meld in melds), len(pairs)) == (best.value, best.pairs), seed


def test_five_pairs_open(sit):
    player = sit(game=staged(f"{PAIRS} R1 R5 R9 Y1 Y7 Y10 B1 B4 B9 K2 K5 K11"), language="tr")
    player.push("sort_pairs")
    assert "5 / 5" in player.lines()
    player.push("open_pairs")
    assert player.session.view.opened[0] == "pairs"


def test_ten_pairs_fit_the_rack_with_their_gaps(sit):
    player = sit(game=most_pairs().as_dealt())
    player.push("sort_pairs")
    assert "10 / 5" in player.lines()


def test_a_tile_dragged_onto_a_meld_is_added_and_its_places_light_up(opened):
    opened.lift(opened.at("B5"))
    assert opened.table.scene().lit_places == meld_boxes(opened.session.view)[:1]
    opened.release(meld(opened, 0))
    assert board_melds(opened)[0] == "B5 B6 *B7 B8 B9"
    opened.click(opened.at("R10"))
    opened.click(meld(opened, 4))
    assert board_melds(opened)[4] == "R10 R11 R12 R13"
    opened.check_table()


@pytest.mark.parametrize(("end", "after"), [(0, "*B5 B6 *B7 B8 B9"), (1, "B6 *B7 B8 B9 *B10")])
def test_an_okey_goes_to_the_end_that_it_is_dropped_on(opened, end, after):
    box = meld_boxes(opened.session.view)[0]
    opened.drag(opened.at(OKEY), ((box.x + 5, box.right - 5)[end], box.centre[1]))
    assert board_melds(opened)[0] == after


def test_a_swap_puts_the_okey_where_the_tile_stood(opened):
    slot = opened.rack.index("B7")
    opened.drag(opened.slot(slot), meld(opened, 0))
    assert (board_melds(opened)[0], opened.rack[slot]) == ("B6 B7 B8 B9", OKEY)
    opened.check_table()


def test_a_refused_tile_returns_with_the_reason(opened, sit):
    before = opened.rack, opened.session.moves
    opened.drag(opened.at("R2"), meld(opened, 0))
    assert (opened.rack, opened.session.moves) == before
    assert opened.table.status() == "That tile does not fit this meld."
    closed = sit(game=second_turn())
    closed.push("draw")
    closed.drag(closed.at("B5"), meld(closed, 0))
    assert closed.table.status().startswith("Open first")


def test_add_all_adds_chains_and_keeps_the_okey(opened):
    opened.push("add_all")
    assert {"R9 R10 R11 R12 R13", "Y9 Y10 Y11 Y12", "R3 Y3 B3 K3"} <= set(board_melds(opened))
    assert OKEY in opened.rack
    assert not opened.button("add_all").enabled
    opened.check_table()


@pytest.mark.parametrize("killed", [False, True])
def test_take_back_undoes_the_turns_table_moves_one_at_a_time(opened, sit, tmp_path, killed):
    player, as_arranged = opened, opened.arranged
    player.push("add_all")
    assert player.session.pending[1] == "swap 0 B7"
    before = player.rack, board_melds(player)
    if killed:
        player.close()
        player = sit(tmp_path, flags="--game 101")
        assert (player.rack, board_melds(player)) == before
    while player.session.pending:
        made = player.session.pending
        player.push("take_back")
        assert player.session.pending == made[:-1]
        player.check_table()
    assert (player.rack, len(board_melds(player))) == (as_arranged, 4)
    assert player.session.view.opened[0] is None
    player.check_table()


def test_a_tile_that_cannot_be_used_is_tried_and_put_back(sit, tmp_path):
    player = sit(tmp_path, game=second_turn("K4", rack=f"R12 R13 {LOOSE} Y12 B12 Y5 K2 B1 R6 B4"))
    before = player.rack, player.session.view
    player.click(SOURCE)
    player.check_table()
    assert "K4" in player.rack
    assert "Put it back" in player.table.status()
    player.push("sort_melds", "open_melds")
    assert "you need 101" in player.table.status()
    player.throw("R2")
    player.close()
    player = sit(tmp_path, flags="--game 101")
    player.drag(player.at("K4"), SOURCE)
    assert sorted(player.rack, key=str) == sorted(before[0], key=str)
    assert player.session.view == before[1]


def test_a_taken_tile_must_be_in_the_opening(sit):
    player = sit(game=second_turn("Y13"))
    player.click(SOURCE)
    arrange(player, OPENING)
    player.push("open_melds")
    assert player.table.status() == "The tile that you took must go on the table first."
    player.push("sort_melds", "open_melds")
    assert player.session.moves[-2] == "take"
    assert "Y13" in player.session.moves[-1]


def test_a_taken_tile_brings_along_those_between_it_and_a_run(sit):
    moves = [f"lay {OPENING}", "R2", "draw", "Y6", "draw", "Y7", "draw", "R8"]
    player = sit(game=staged(f"{OPENING} {LOOSE}", "Y6", "Y7", "R8", moves=moves))
    player.drag(SOURCE, meld(player, 0))
    assert player.session.moves[-2:] == ("take", "add 0 R8 R9 R10")
    player.check_table()


def test_a_tile_that_costs_a_penalty_is_marked_and_asked_about(opened):
    opened.wait(1)
    marked = {
        opened.rack[OKEY101.place_at(box.centre).number] for box in opened.table.scene().costly
    }
    assert marked == set(opened.session.view.costly) >= {OKEY, "B5", "B7"}
    opened.drag(opened.at("B5"), OWN_PILE)
    assert "That tile fits a meld" in opened.lines()
    opened.push("throw_anyway")
    assert {"+101", "That throw costs you a penalty of 101."} <= opened.lines()


def test_the_keyboard_opens_adds_chooses_an_end_and_throws(opened):
    def select(tile):
        opened.keys("right")
        while opened.table.controller.selected.tile != tile:
            opened.keys("right")

    opened.keys("u", "o")
    select("B5")
    opened.keys("a")
    select(OKEY)
    opened.keys("a", "right", "return")
    assert board_melds(opened)[0] == "B5 B6 *B7 B8 B9 *B10"
    select("R2")
    opened.keys("return")
    assert opened.session.game.transcript[-1] == "R2"


@pytest.mark.parametrize("goal", [OWN_PILE, STOCK])
def test_the_last_tile_finishes_and_the_result_shows_the_scores(sit, goal):
    melds = f"{OPENING}, R1 R2 R3, Y1 Y2 Y3, B1 B2 B3, K5 K6 K7"
    player = sit(game=staged(f"{melds} {OKEY}"))
    arrange(player, melds)
    player.push("open_melds")
    player.drag(player.at(OKEY), goal)
    player.wait(2)
    player.wait(2)
    assert {
        "You finished!",
        "Finished with the okey, in one turn · ×4",
        "−404",
        "808",
    } <= player.lines()


def test_the_others_table_moves_come_one_by_one_and_survive_a_kill(sit, tmp_path):
    game, bots = Game(3), Bots()
    while not game.outcome:
        game.play(bots.move("normal", game))
    history = game.view().history
    first = next(
        number
        for number, event in enumerate(history)
        if event.seat and event.kind == "lay" and history[number + 1].kind == "add"
    )
    position = game.as_dealt()
    for move in game.transcript[:first]:
        position.play(move)
    player = sit(tmp_path, game=position)
    while len(player.session.moves) == first:
        player.wait(0.1)
    for _ in range(12):
        player.wait(0.1)
    assert len(player.session.moves) == first + 1
    player.close()
    player = sit(tmp_path, flags="--game 101")
    player.wait(2)
    assert player.session.moves == game.transcript[: first + 2]


def test_a_rising_match_raises_the_count(sit):
    player = sit(seed=1, flags="--game 101")
    player.sit_at(Match(hands=3, rising=True, game=second_turn(rising=True)))
    assert "Hand 1 of 3 · rising" in player.lines()
    assert any(line.endswith(" / 106") for line in player.lines())


@pytest.mark.parametrize("language", ["en", "tr"])
def test_hints_fit_point_at_their_move_and_are_followed_by_keyboard(sit, language, monkeypatch):
    hint = partial(coach.hint, adviser="hard")  # Its moves stay the same, and are of every kind.
    monkeypatch.setattr("play.session.hints.hint", hint)
    player, made = sit(game=second_turn(rack=OKEY_RACK), language=language), set()
    player.app.change_settings(confirm=False)
    while not player.session.over:
        advice, before = hint(player.session.view), len(player.session.moves)
        player.keys("h")
        player.wait(1)
        [line] = [label for label in player.labels() if label.text == say_hint(advice, language)]
        assert not line.clipped
        assert len(player.table.scene().pointers) >= max(1, len(advice.tiles))
        player.keys({"draw": "d", "take": "t"}.get(advice.move, "return"))
        assert player.session.moves[before] == advice.move
        made.add(advice.move.split()[0])
        player.check_table()
        player.let_bots_play()
    assert {"lay", "add", "swap"} <= made


def act_at_random(player, chance):
    def point():
        melds = range(len(player.session.view.melds))
        places = [
            (chance.uniform(-50, 1330), chance.uniform(-50, 850)),
            player.slot(chance.choice([slot for slot, _ in player.session.rack.placed()] or [0])),
            player.slot(chance.randrange(32)),
            chance.choice([STOCK, SOURCE, OWN_PILE]),
            meld(player, chance.choice(melds)) if melds else STOCK,
            chance.choice(player.app.screen.buttons()[:8]).box.centre,
        ]
        return chance.choices(places, [1, 5, 1, 2, 3, 3])[0]

    def drag_a_marked_tile():
        if marked := player.table.scene().costly:
            player.lift(chance.choice(marked).centre)
            player.release(chance.choice([*player.table.scene().lit_places, marked[0]]).centre)

    keys = "left right down shift+left return return escape d t t s s p o o c i a a u h"
    choices = {
        lambda: player.press(point()): 2,
        lambda: player.release(point()): 2,
        lambda: player.click(point(), chance.randint(1, 3)): 6,
        lambda: player.drag(point(), point()): 6,
        lambda: player.keys(chance.choice(keys.split())): 14,
        lambda: player.keys("s", "o"): 2,
        lambda: player.post(pygame.WINDOWFOCUSLOST): 1,
        drag_a_marked_tile: 3,
        player.let_bots_play: 4,
    }
    chance.choices(list(choices), list(choices.values()))[0]()


@pytest.mark.slow
def test_thousands_of_random_events_lose_and_double_no_tile(sit, tmp_path):
    player, chance, made = sit(tmp_path, game=second_turn()), Random(0), Counter()
    player.paints = lambda: chance.random() < 0.02
    for number in range(1, 8000):
        if number >= 1200 and len(made) == 4:  # A swap is rare, so it may take longer.
            break
        before = player.session.moves
        act_at_random(player, chance)
        player.check_table()
        session = player.session
        if session.pending and len(session.moves) > len(before):
            made[session.pending[-1].split()[0]] += 1
        if session.moves != before:
            again = Save.from_data(Save(session).to_data()).session
            assert (again.view, again.rack.tiles) == (session.view, session.rack.tiles)
        if number % 100 == 0:
            game = second_turn(chance.choice(["B10", "Y13", "K4"]), rack=OKEY_RACK)
            player.sit_at(Match(game=game))
    assert set(made) == {"take", "lay", "add", "swap"}


@pytest.mark.parametrize(
    "damage",
    [
        {"pending": "take"},
        {"pending": ["draw"]},
        {"pending": [54]},
        {"pending": ["take", "take"]},
        {"pending": ["take", "R2"]},
        {"pending": ["take", "lay R1 R2 R3"]},
        {"pending": ["take", "add 99 Q7"]},
        {"pending": [f"lay {OPENING}"]},
        {"pending": ["take"]},  # The rack lacks that tile.
        {"rack": [[]] * 32},
        {"rack": [None] * 28},
        {"earlier_racks": [[0]]},
        {"earlier_racks": [["0", [None] * 32]]},
        {"earlier_racks": [[0, [7] * 32]]},
    ],
)
def test_a_damaged_turn_in_a_save_is_refused_by_name(damage):
    session = begin(second_turn(), ("normal",) * 3)
    with pytest.raises(FormatError, match=r"pending|rack"):
        Save.from_data(Save(session).to_data() | damage)


def test_a_tile_carried_to_the_players_own_area_lays_what_is_arranged(sit):
    player = sit(game=staged(f"{OPENING} {LOOSE}"))
    arrange(player, OPENING)
    player.drag(OKEY101.slot_pose(0).box.centre, OKEY101.meld_areas[0].centre)
    assert len(board_melds(player)) == 3


def test_both_counters_show_what_the_rack_could_reach_however_it_is_arranged(sit):
    player = sit(game=staged(f"{PAIRS} R10 R11 R12 Y1 Y7 Y10 B1 B4 B9 K2 K5 K11"))
    best = best_opening(player.session.hand, "K13")
    for sort in ("sort_melds", "sort_pairs"):
        player.push(sort)
        assert {f"best {best.value}", "best 5"} <= player.lines()
    assert {"0 / 101", "5 / 5"} <= player.lines()


def test_throwing_the_okey_instead_of_finishing_names_the_penalty_and_shows_as_an_okey(sit):
    melds = "R10 R11 R12 R13 Y10 Y11 Y12 Y13 B10 B11 B12 B13 K2 K3 K4 K5 K6 K7"
    player = sit(game=staged(f"{melds} Y1 Y2 {OKEY} B5"))
    player.click(player.at(OKEY), times=2)
    assert {"You can finish now"} <= player.lines()
    assert "a penalty of 101" in player.text()
    player.push("throw_anyway")
    thrown = [s.face for s in player.table.scene().sprites if s.key == ("pile", 0, 0)]
    assert thrown == [f"*{OKEY}"]
