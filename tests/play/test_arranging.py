"""A rack and a table that follow the hand, through the real event loop."""

from itertools import combinations, pairwise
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
    second_turn,
    staged,
)
from window_driver import FELT, SCATTERED, dealt

from agents.coach import hint
from okey_env import okey101
from okey_env.records import positions
from play.games import begin
from play.games.okey101.board import lay_out_board
from play.games.okey101.melds import rack_cost
from play.table.motion import BLANK

HAND = "R10 R11 R12 R13 Y11 B11 K11 B1 B2 B3 Y5 K2 K7 Y1 B8"
TWO_MELDS = "R10 R11 R12 _ Y11 B11 K11"
RIGHT = pygame.BUTTON_RIGHT


@pytest.fixture(params=["classic", "101"])
def player(request, sit):
    classic = request.param == "classic"
    return sit(game=dealt(HAND) if classic else staged(f"{HAND} R4 R6 Y8 K4 K9 B6 Y3"))


def marked(player):
    return [" ".join(player.rack[s] for s in mark.slots) for mark in player.table.scene().marks]


def bar(player, slot):
    box = player.layout.slot_pose(slot).box
    return box.centre[0], box.bottom + 7


@pytest.mark.parametrize("slot", range(4))
def test_a_tile_dropped_in_the_gap_or_inside_the_run_moves_the_next_meld_along(player, slot):
    player.stand(TWO_MELDS)
    player.drag(player.at("R13"), player.slot(slot))
    assert player.row() == "R10 R11 R12 R13 _ Y11 B11 K11"
    assert marked(player)[:2] == ["R10 R11 R12 R13", "Y11 B11 K11"]


@pytest.mark.parametrize(
    ("before", "tile", "slot", "after"),
    [
        ("R10 R11 _ R13", "R12", 2, "R10 R11 R12 R13"),
        ("Y5 K2 _ K7 Y1", "B8", 2, "Y5 K2 B8 K7 Y1"),
        ("B1 B2 B3", "B8", 3, "B1 B2 B3 B8"),
        ("B1 B2 B3 _ Y11 B11 K11", "R11", 3, "B1 B2 B3 _ R11 Y11 B11 K11"),
        ("B1 B2 B3 _ Y11 B11 K11", "B8", 3, "B1 B2 B3 _ B8 _ Y11 B11 K11"),
        ("R10 R12 _ Y11 B11 K11", "R11", 1, "R10 R11 R12 _ Y11 B11 K11"),
        ("R10 R11 R12 R13", "R13", 1, "R10 R13 R11 R12"),
    ],
)
def test_other_drops_spoil_no_meld_that_they_need_not(player, before, tile, slot, after):
    player.stand(before)
    player.drag(player.at(tile), player.slot(slot))
    assert player.row() == after


def test_a_meld_that_has_no_room_to_move_along_changes_rows(sit):
    player = sit(game=dealt(HAND))
    player.stand("Y5 K2 _ B1 B2 B3 _ R10 R11 R12 _ Y11 B11 K11")
    player.drag(player.at("R13"), player.slot(10))
    assert sorted(marked(player)) == ["B1 B2 B3", "R10 R11 R12 R13", "Y11 B11 K11"]


def test_a_taken_tile_dropped_in_the_gap_moves_the_next_meld_along(sit):
    player = sit(game=second_turn("Y13"))
    player.stand("Y10 Y11 Y12 _ R11 R12 R13")
    player.drag(player.layout.piles[3].centre, player.slot(3))
    assert player.row().startswith("Y10 Y11 Y12 Y13 _ R11 R12 R13")


@pytest.mark.parametrize("by", ["bar", "right button"])
def test_a_whole_meld_is_dragged(player, by):
    player.stand(TWO_MELDS)
    start, button = (bar(player, 5), 1) if by == "bar" else (player.slot(5), RIGHT)
    before = player.rack
    player.lift(start, button=button)
    assert sum(sprite.held for sprite in player.table.scene().sprites) == 3
    player.release(FELT, button)
    assert player.rack == before
    player.drag(start, player.slot(0), button)
    assert player.row() == "Y11 B11 K11 _ R10 R11 R12"
    player.check_table()


def test_pressing_and_holding_still_lifts_one_tile(player):
    player.stand(TWO_MELDS)
    player.press(player.slot(5))
    player.wait(2)
    player.move(player.slot(9))
    player.release(player.slot(9))
    assert player.row() == "R10 R11 R12 _ Y11 _ K11 _ _ B11"


def test_no_drop_of_a_tile_or_a_meld_loses_a_tile_and_no_meld_that_moves_spoils_another():
    chance = Random(0)
    for seed in range(12):
        session = begin(okey101.Game(seed), ("easy",) * 3)
        session.sort("melds")
        tiles = sorted(session.rack.pieces_at(range(32)))
        for _ in range(40):
            rack, slot = session.rack, chance.randrange(32)
            melds = {rack.pieces_at(mark.slots) for mark in session.marks(rack) if mark.value}
            moved = (
                session.rack_with_group(rack.pieces_at(chance.choice([*rack.groups()])), slot)
                or rack
            )
            assert melds <= {moved.pieces_at(slots) for slots in moved.groups()}
            session.rack = moved
            session.rack = session.rack_with_tile(chance.choice(tiles), chance.randrange(32))
            assert (sorted(session.rack.pieces_at(range(32))), len(session.rack.slots)) == (
                tiles,
                32,
            )


@pytest.mark.parametrize("how", ["button", "u", "ctrl+z"])
def test_sorts_are_undone_one_by_one(player, how):
    player.stand("B8 Y1 _ K7")
    racks = []
    for sort in ("sort_melds", "sort_pairs"):
        racks.append(player.rack)
        player.push(sort)
    while racks:
        if how == "button":
            player.push(next(b.name for b in player.table.buttons() if b.label == "Undo"))
        elif how == "u":
            player.keys("u")
        else:
            player.post(pygame.KEYDOWN, key=pygame.K_z, mod=pygame.KMOD_LCTRL)
            player.post(pygame.KEYUP, key=pygame.K_z)
        assert player.rack == racks.pop()
    assert "Undo" not in player.lines()


def test_a_right_click_turns_the_okey_over_and_back(sit):
    player, faces = sit(game=dealt(SCATTERED)), []
    for tile in ("K7", "R9", "R9"):
        player.press(player.at(tile), RIGHT)
        player.release(player.at(tile), RIGHT)
        faces += [s.face for s in player.table.scene().sprites if s.key == (0, ("R9", 0))]
    assert (faces, player.session.moves) == ([BLANK, "R9", BLANK], ())


def test_the_sort_of_101_stands_near_melds_apart(sit):
    loose = "R1 R2 Y5 B5 K7 K9 Y1 B8 R4 B2 K12 Y7 R8"
    player = sit(game=staged(f"{OPENING} {loose}"))
    player.push("sort_melds")
    groups = [{player.rack[s] for s in slots} for slots in player.session.rack.groups()]
    assert {"Y5", "B5"} in groups
    assert {"B8", "R8"} in groups


@pytest.fixture
def opened(sit):
    player = sit(game=second_turn())
    player.push("draw")
    arrange(player, OPENING)
    assert {"36", "33"} <= player.lines()
    player.push("open_melds")
    return player


def test_once_open_the_counter_shows_the_racks_cost_and_badges_count_the_others_tiles(opened):
    assert {
        f"Left {sum(int(tile[1:]) for tile in opened.session.hand)}",
        "21",
        "7",
    } <= opened.lines()


def test_the_racks_cost_is_what_the_rules_score():
    games, seen = okey101.Games(60, seed=0), set()
    games.play_out(["hard", "random"] * 2, 0)
    for game in (games[number] for number in range(60)):
        for view in map(game.view, range(4)):
            if view.opened[view.seat] and view.hand and game.outcome.ending != "pairs":
                assert rack_cost(view) == game.outcome.base[view.seat]
                seen |= {view.opened[view.seat], view.okey in view.hand}
    assert seen == {"melds", "pairs", True, False}


def test_a_tile_dropped_just_outside_a_lit_meld_lands(opened):
    box = meld_boxes(opened.session.view)[0]
    opened.drag(opened.at("B5"), (box.centre[0], box.y - 25))
    assert board_melds(opened)[0] == "B5 B6 *B7 B8 B9"


@pytest.mark.parametrize("centre", [(640, 300), (640, 420), (280, 400), (640, 505)])
def test_the_last_tile_dragged_to_the_centre_finishes(sit, centre):
    melds = f"{OPENING}, R1 R2 R3, Y1 Y2 Y3, B1 B2 B3, K5 K6 K7"
    player = sit(game=staged(f"{melds} Y9", moves=[f"lay {melds}"]))
    player.drag(player.at("Y9"), centre)
    assert player.game.outcome.winner == 0


def test_add_all_wins_an_okey_before_it_lengthens_a_run(sit):
    melds = f"B7 B8 B9, B5 *B6 B7, {OPENING}"
    player = sit(game=staged(f"{melds} B6 R2 R4 Y1 K3 K5 Y3", moves=[f"lay {melds}"]))
    player.push("add_all")
    assert (board_melds(player)[:2], OKEY in player.rack) == (["B7 B8 B9", "B5 B6 B7"], True)


def test_a_meld_that_an_opener_of_pairs_cannot_lay_is_not_marked_or_counted(sit):
    player = sit(game=staged(f"{PAIRS} {OKEY} R13 Y13", moves=[f"lay {PAIRS}"]))
    player.stand(f"{OKEY} R13 Y13")
    assert (marked(player), "39" in player.lines()) == ([], False)


def test_the_button_that_a_hint_frames_makes_the_hinted_move(sit, monkeypatch):
    monkeypatch.setattr("play.session.hints.hint", lambda view: hint(view, "hard"))
    player = sit(game=staged(f"{OPENING} {LOOSE}"))
    player.stand("R9 R10 R11")
    player.push("hint")
    move = player.table.hints.hint.move
    assert player.button("open_melds").box in player.table.scene().pointers
    player.push("open_melds")
    assert player.session.moves == (move,)
    player.check_table()


def test_no_frame_is_left_where_a_dialog_hides_the_hinted_button(sit):
    player = sit(game=dealt("R1 R2 R3 Y5 Y6 Y7 B9 B10 B11 B12 R13 Y13 K13 B13 K2"))
    player.push("hint")
    assert player.table.scene().pointers == [player.button("finish").box]
    player.click(player.at("K2"), times=2)
    assert (player.screen, player.table.scene().pointers) == ("ThrowDialog", [])


def test_laid_tiles_seldom_move_never_overlap_and_lie_by_kind():
    games, moves, shifts = okey101.Games(12, seed=0), 0, 0
    games.play_out("hard", 0)
    for game in (games[number] for number in range(12)):
        for before, after in pairwise(lay_out_board(at.view(0)) for at in positions(game)):
            moves += before != after
            shifts += any(
                not {*old.poses} <= {*new.poses} for old, new in zip(before, after, strict=False)
            )
        boxes = [pygame.FRect(pose.box) for meld in after for pose in meld.poses]
        assert not any(one.colliderect(other) for one, other in combinations(boxes, 2))
    assert shifts < moves / 8
    run, other, group = meld_boxes(staged(OPENING, moves=[f"lay {OPENING}"]).view())
    assert run.x == other.x < group.x


def test_unassisted_play_has_no_hints_counters_marks_or_questions(opened):
    opened.push("settings", "assisted:off", "back")
    opened.lift(opened.at("B5"))
    scene = opened.table.scene()
    assert (scene.costly, scene.lit_places) == ([], ())
    assert not any(b.counter or b.name == "hint" for b in opened.table.buttons())
    opened.release(opened.layout.piles[0].centre)
    assert opened.session.view.penalties[0] == 101
