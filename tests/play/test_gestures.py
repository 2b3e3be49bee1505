"""Gestures that go wrong in other games, each through the real event loop."""

import pygame
import pytest
from window_driver import (
    FELT,
    OWN_PILE,
    SCATTERED,
    SOURCE,
    STOCK,
    dealt,
    short_win,
    slot,
)

from okey_env import DRAW, TAKE, Game
from play.games.classic.layout import LAYOUT as CLASSIC
from play.table.geometry import MIN_WINDOW_SIZE


@pytest.fixture
def player(sit):
    """About to discard."""
    return sit(game=dealt(SCATTERED))


@pytest.fixture
def drawer(player):
    """About to draw or take."""
    player.to_second_turn()
    return player


def state(player):
    return player.game.moves, player.rack


def discard_of(player, tile):
    return (player.game.view(0).discard_action(tile),)


def assert_tile_returned(player, before):
    player.wait(1)
    assert state(player) == before
    resting = {sprite.key: sprite for sprite in player.table.motion.sprites(player.now)}
    assert not any(sprite.held for sprite in resting.values())
    for number, piece in player.session.rack.placed():
        assert resting[0, piece].pose == CLASSIC.slot_pose(number)


def test_a_press_with_jitter_is_still_a_click(player):
    point = player.at("K7")
    for _ in range(2):
        player.press(point)
        player.move(point, shift=(4, -3))
        player.release(point, shift=(4, -3))
    assert player.game.moves == discard_of(player, "K7")


def test_quick_clicks_on_neighbours_discard_nothing(player):
    left, right = [number for number, tile in enumerate(player.rack) if tile == "Y5"]
    border = (slot(left)[0] + slot(right)[0]) / 2
    player.click((border - 3, slot(left)[1]))
    player.click((border + 3, slot(left)[1]))
    assert player.game.moves == ()


def test_two_slow_clicks_discard_nothing(player):
    player.click(player.at("K7"))
    player.wait(1)
    player.click(player.at("K7"))
    assert player.game.moves == ()


def test_a_click_and_then_a_drag_is_a_drag(player):
    player.click(player.at("K7"))
    player.drag(player.at("K7"), slot(27))
    assert player.game.moves == ()
    assert player.rack[27] == "K7"


def test_a_triple_click_discards_once(player):
    player.click(player.at("Y5"), times=3)
    assert player.game.moves == discard_of(player, "Y5")
    assert player.rack.count("Y5") == 1


@pytest.mark.parametrize(
    ("point", "action"), [(STOCK, DRAW), (SOURCE, TAKE), (CLASSIC.main_button.centre, DRAW)]
)
def test_a_double_click_takes_one_tile_and_throws_none(drawer, point, action):
    before = drawer.game.moves
    drawer.click(point, times=2)
    assert drawer.game.moves == (*before, action)
    drawer.check_table()


def test_a_drag_from_the_pile_back_onto_it_does_nothing(drawer):
    before = state(drawer)
    drawer.drag(SOURCE, SOURCE)
    assert_tile_returned(drawer, before)


def test_a_touch_that_arrives_twice_is_one_tap(player):
    def touch(point):
        x, y = (at / side for at, side in zip(player.pixel(point), player.window.size, strict=True))
        player.post(pygame.FINGERDOWN, x=x, y=y, finger_id=0, touch_id=0)
        player.press(point, touch=True)
        player.post(pygame.FINGERUP, x=x, y=y, finger_id=0, touch_id=0)
        player.release(point, touch=True)

    touch(player.at("K7"))
    assert player.game.moves == ()
    touch(player.at("K7"))
    assert player.game.moves == discard_of(player, "K7")


@pytest.mark.parametrize("button", [2, 3, 4, 5])
def test_other_buttons_and_the_wheel_leave_a_drag_alone(player, button):
    player.lift(player.at("K7"), OWN_PILE)
    player.press(OWN_PILE, button)
    player.post(pygame.MOUSEWHEEL, x=0, y=1)
    player.release(OWN_PILE, button)
    player.release(slot(27))
    assert player.game.moves == ()
    assert player.rack[27] == "K7"


@pytest.mark.parametrize("point", [(-60, -60), (-200, 620), (640, 2000), FELT])
def test_a_tile_released_outside_or_on_felt_returns(player, point):
    before = state(player)
    player.drag(player.at("K7"), point)
    assert_tile_returned(player, before)


@pytest.mark.parametrize("event", [pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED])
def test_a_tile_returns_when_the_window_is_left(player, event):
    before = state(player)
    player.lift(player.at("K7"), OWN_PILE)
    player.post(event)
    assert_tile_returned(player, before)
    player.release(OWN_PILE)
    assert_tile_returned(player, before)


def test_bots_move_during_a_drag(player):
    player.click(player.at("R1"), times=2)
    player.lift(player.at("K7"))
    player.let_bots_play()
    assert len(player.game.moves) == 7
    player.release(slot(27))
    assert player.rack[27] == "K7"
    player.check_table()


def test_the_hand_ends_during_a_drag(sit):
    position = Game(deal=dealt(SCATTERED).deal)
    player = sit(game=position, opponents=("hard",) * 3)
    while not player.session.over:
        player.keys("escape", "d", "right", "return")
        player.lift(slot(next(player.session.rack.placed())[0]), OWN_PILE)
        player.let_bots_play()
    before = state(player)
    player.release(OWN_PILE)
    assert player.screen == "ResultDialog"
    assert player.game.outcome.winner in (1, 2, 3)
    assert_tile_returned(player, before)


def test_the_window_is_resized_during_a_drag(player):
    player.lift(player.at("K7"))
    player.resize((1400, 700))
    player.release(slot(27))
    assert player.app.canvas.viewport.size == (1400, 700)
    assert player.rack[27] == "K7"
    player.check_table()


@pytest.mark.parametrize("interruption", ["grab", "sort", "new game"])
def test_no_tile_is_lost_or_doubled_during_an_animation(drawer, interruption):
    drawer.keys("d", "p")
    assert drawer.table.motion.moving(drawer.now)
    before = state(drawer)
    if interruption == "grab":
        drawer.drag(drawer.at("K7"), slot(13))
    else:
        drawer.keys(*(["s"] if interruption == "sort" else ["n", "return"]))
    assert state(drawer) != before
    drawer.check_table()


@pytest.mark.parametrize("size", [MIN_WINDOW_SIZE, (1366, 768), (900, 1200), (1920, 1080)])
def test_a_drop_lands_on_each_slot(sit, size):
    player = sit(game=dealt(SCATTERED), size=size)
    for number in range(28):
        player.drag(player.at("K7"), slot(number))
        assert player.rack[number] == "K7"
    player.check_table()


@pytest.mark.parametrize(("source", "action"), [(STOCK, DRAW), (SOURCE, TAKE)])
def test_a_dragged_tile_lands_where_it_is_dropped(drawer, source, action):
    tile = drawer.game.stock[0] if action == DRAW else drawer.session.view.offered
    drawer.drag(source, slot(3))
    assert drawer.game.moves[-1] == action
    assert drawer.rack[3] == tile
    drawer.check_table()


def test_a_double_click_that_changes_the_screen_does_not_press_what_comes_next(sit):
    player = sit(game=Game(short_win().seed))
    player.play_out()
    player.click(player.button("study").box.centre)
    player.wait()
    player.now += 1
    player.click(player.button("back").box.centre, times=2)  # The result's ✕ lies beneath.
    assert player.screen == "ResultDialog"
