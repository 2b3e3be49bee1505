"""Playing a hand: what the table shows, allows and refuses."""

import threading
from collections import Counter

import pygame
import pytest
from window_driver import (
    FINISHES,
    MELDS,
    OWN_PILE,
    SCATTERED,
    SOURCE,
    dealt,
    draw_and_throw,
    short_win,
    slot,
)

from agents.coach import hint
from agents.trained import expert_path
from agents.wording import say_hint
from okey_env import DECLARE, DRAW, TAKE, Deal, Game, analyse, is_meld
from play.assets import theme
from play.assets.wording import Words
from play.games.classic.layout import LAYOUT as CLASSIC
from play.table.motion import BLANK, Motion


@pytest.fixture
def player(sit):
    return sit(game=dealt(SCATTERED), language="tr")


def frame_colour(player, chair):
    box = CLASSIC.piles[chair]
    return player.picture().get_at(player.pixel((box.x + 2, box.centre[1])))[:3]


def labelled_pile(player):
    [label] = [label for label in player.labels() if label.text == "Son Atılan"]
    centre = player.app.canvas.viewport.to_stage(label.rect.center)
    return CLASSIC.place_at(centre).number


def pixels(player):
    return pygame.image.tobytes(player.picture(), "RGB")


def test_the_player_opens_against_three_normal_bots_with_no_menu(sit):
    player = sit()
    assert player.screen == "TableScreen"
    assert (player.session.chair_to_move, len(player.session.view.hand)) == (0, 15)
    assert player.session.opponents == ("normal",) * 3


@pytest.mark.parametrize("pile", [SOURCE, OWN_PILE])
def test_both_lower_boxes_light_up_and_take_a_discard(player, pile):
    player.lift(player.at("K7"))
    assert frame_colour(player, 0) == frame_colour(player, 3) == theme.GOLD
    player.release(pile)
    assert player.session.view.piles[0] == ("K7",)


def test_the_label_follows_the_discards_and_is_green_while_one_may_take(player):
    assert labelled_pile(player) == 3
    player.click(player.at("K7"), times=2)
    for chair in range(3):
        assert labelled_pile(player) == chair
        assert frame_colour(player, 3) != theme.TAKE_FRAME
        while player.session.chair_to_move == chair + 1:
            player.wait(1)
    assert (labelled_pile(player), frame_colour(player, 3)) == (3, theme.TAKE_FRAME)
    player.push("draw")
    assert labelled_pile(player) == 3
    assert frame_colour(player, 3) != theme.TAKE_FRAME


def test_an_okey_lies_white_and_a_false_joker_does_not(player):
    faces = {s.key[1].tile: s.face for s in player.table.scene().sprites if s.key[0] == 0}
    assert (faces["R9"], faces["J"]) == (BLANK, "J")
    face = pygame.Rect(0, 0, 30, 40)
    face.center = player.pixel(player.at("R9"))
    assert pygame.surfarray.array3d(player.picture().subsurface(face)).min() > 245


def test_hidden_tiles_change_no_pixel(sit):
    deals = [Deal.around(SCATTERED, indicator="R8", seed=seed) for seed in (1, 2)]
    assert deals[0].stock != deals[1].stock
    pictures = []
    for deal in deals:
        player = sit(game=Game(deal=deal))
        player.push("sort_melds", "hint")
        player.wait(1)
        pictures.append(pixels(player))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("melds", "Normal bitiş · 2 puan"),
        ("okey", "Okey ile bitti · 4 puan"),
        ("pairs", "Çiftten bitti · 4 puan"),
        ("pairs_okey", "Okey ile bitti, hem de çiftten · 8 puan"),
    ],
)
def test_bitti_needs_no_arranging_and_the_end_names_the_finish(sit, kind, message):
    player = sit(game=dealt(FINISHES[kind]), language="tr")
    assert player.button("finish").enabled
    player.push("finish")
    player.wait(2)
    assert {"Kazandın!", message} <= set(player.text().splitlines())


def test_the_hand_ends_when_an_opponent_finishes(sit):
    player = sit(game=dealt(MELDS, seat=1))
    player.to_second_turn()
    assert f"{player.app.player_names()[1]} wins" in player.text()


def test_the_hand_ends_when_the_stock_runs_out(sit):
    player = sit(game=Game(1), opponents=("window_driver:draw_and_throw",) * 3, language="tr")
    player.play_out(draw_and_throw)
    assert "Berabere\nDeste bitti" in player.text()


def test_a_move_that_is_not_allowed_says_why(sit):
    player = sit(game=dealt(SCATTERED))

    def refusal(attempt, *arguments):
        before = player.game.moves
        attempt(*arguments)
        assert player.game.moves == before
        return player.table.status()

    assert not player.button("finish").enabled
    assert refusal(player.push, "draw") == "You hold 15 tiles: throw one first."
    assert refusal(player.push, "finish").startswith("Not yet: you need ")
    assert refusal(player.keys, "return") == "Choose a tile with the arrow keys first."
    player.click(player.at("K7"), times=2)
    assert refusal(player.click, SOURCE) == "It is not your turn yet."
    player.let_bots_play()
    assert refusal(player.drag, player.at("K1"), OWN_PILE) == "Draw or take a tile first."
    assert "on your left" in refusal(player.drag, CLASSIC.piles[1].centre, slot(27))


@pytest.mark.parametrize(("button", "kind"), [("sort_melds", "melds"), ("sort_pairs", "pairs")])
def test_sorting_sets_each_meld_apart_and_marks_it(sit, button, kind):
    player = sit(game=dealt(FINISHES[kind]))
    player.push(button)
    *melds, loose = player.session.rack.groups()
    assert [player.rack[number] for number in loose] == ["K2"]
    for meld in ([player.rack[number] for number in slots] for slots in melds):
        assert is_meld(meld, indicator="R8") if kind == "melds" else meld == [meld[0]] * 2
    assert [mark.slots for mark in player.table.scene().marks] == melds


def test_no_meld_is_marked_before_its_tiles_have_been_dealt(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.push("sort_melds")
    player.table.motion = Motion(player.layout.stock)
    player.table.motion.follow(player.table.controller.sprites(slot(0)), player.now)
    assert not player.table.scene().marks
    player.wait(2)
    assert len(player.table.scene().marks) == 4


def test_the_rack_never_sorts_itself(player):
    player.drag(player.at("R1"), slot(27))
    player.click(player.at("K7"), times=2)
    before = player.rack
    player.let_bots_play()
    player.push("draw")
    assert sum(old != new for old, new in zip(before, player.rack, strict=True)) == 1


def test_a_selected_twin_survives_sorting(player):
    player.click(player.at("Y5"), times=2)
    player.wait(0.5)
    player.click(player.at("Y5"))
    player.keys("s", "shift+right")
    player.let_bots_play()
    player.check_table()
    assert player.table.controller.selected in player.session.rack.slots


def test_tiles_glide(player):
    player.click(player.at("K7"), times=2)
    path = []
    for _ in range(24):
        path += [s.pose.x for s in player.table.scene().sprites if s.key == ("pile", 0, 0)]
        player.wait()
    assert path == sorted(path)
    assert len(set(path)) > 10
    assert path[-1] == OWN_PILE[0]


@pytest.mark.parametrize(("speed", "moves"), [("slow", 1), ("normal", 3), ("fast", 6)])
def test_bots_keep_to_the_chosen_pace(player, speed, moves):
    player.app.change_settings(speed=speed)
    player.click(player.at("K7"), times=2)
    for _ in range(105):
        player.wait()
    assert len(player.game.moves) == 1 + moves


def test_an_idle_table_is_not_painted(player, monkeypatch):
    player.wait(5)
    player.wait()
    frames = []
    monkeypatch.setattr(player.app, "paint", frames.append)
    for _ in range(10):
        player.wait()
    assert frames == []


def test_a_whole_hand_is_won_by_keyboard(sit):
    won = short_win()
    player = sit(game=Game(won.seed))
    while not player.session.over:
        action = hint(player.session.view).action
        if key := {DRAW: "space", TAKE: "t", DECLARE: "b"}.get(action):
            player.keys(key)
        else:
            player.keys("left")
            while player.table.controller.selected.tile != player.session.view.tile_of(action):
                player.keys("right")
            player.keys("return")
        player.let_bots_play()
    assert player.game.moves == won.moves
    assert "You win!" in player.text()
    player.keys("tab", "tab", "return")
    assert player.screen == "StudyPage"


def test_shift_and_the_arrows_move_a_tile(player):
    first = player.rack[0]
    player.keys("right", "shift+left", "shift+up")
    assert player.rack[13] == first


def test_a_hint_gives_the_coachs_move_and_reason(player):
    advice = hint(player.session.view)
    player.push("hint")
    assert say_hint(advice, "tr") in player.text()
    assert len(player.table.scene().pointers) == 1
    player.keys("return")
    assert player.game.moves == (advice.action,)
    assert not player.table.scene().pointers


def test_the_racks_are_opened_only_after_the_hand(sit):
    player = sit(game=dealt(FINISHES["melds"]))

    def tiles_shown(chair):
        sprites = player.table.motion.sprites(player.now + 60)
        return sorted(sprite.key[1].tile for sprite in sprites if sprite.key[0] == chair)

    assert tiles_shown(2) == []
    player.push("finish")
    assert tiles_shown(2) == sorted(player.game.view(2).hand)
    assert analyse(tiles_shown(0), indicator="R8").distance == 0


def test_the_table_works_while_a_bot_thinks(player, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(player.table.host.bots, "choose", lambda *_: released.wait(30) and DRAW)
    player.click(player.at("K7"), times=2)
    player.now += 10
    player.drag(player.at("R1"), slot(27))
    assert (player.rack[27], len(player.game.moves)) == ("R1", 1)
    assert "hâlâ düşünüyor" in player.table.status()
    released.set()
    player.wait()
    assert player.game.moves[1:] == (DRAW,)


@pytest.mark.parametrize("spec", ["sys:exit", "builtins:id", "builtins:divmod"])
def test_a_failing_agent_is_replaced_with_a_notice(sit, spec):
    player = sit(game=Game(1), opponents=(spec, "easy", "easy"))
    player.to_second_turn()
    assert player.session.opponents == ("normal", "easy", "easy")
    assert f"{player.app.player_names()[1]} could not move" in player.text()
    assert player.session.may_draw


def test_expert_plays_by_name_and_from_a_weights_file(sit):
    weights = str(expert_path())
    player = sit(seed=1, opponents=("expert", weights, "expert"))
    player.play_out()
    assert player.session.opponents == ("expert", weights, "expert")
    assert player.app.notice is None


@pytest.mark.parametrize("spec", ["runs/long/best.safetensors", r"C:\runs\best.safetensors"])
def test_a_weights_file_is_named_by_its_stem(spec):
    assert Words("en").agent_label(spec) == "best"


def test_a_loser_with_complete_tiles_is_not_told_that_none_were_needed(sit):
    player = sit(game=dealt(FINISHES["melds"]))
    player.play_out(lambda view: DRAW if DRAW in view.legal_actions else spare(view))
    assert "Your 14 tiles were complete too" in player.text()


def spare(view):
    [tile] = Counter(view.hand) - Counter(MELDS.split())
    return view.discard_action(tile)
