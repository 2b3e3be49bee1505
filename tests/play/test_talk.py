"""What is said at the table: the opponents' talk, and the room for a hint."""

import re
import tomllib
from importlib.resources import files
from itertools import product

import pygame
import pytest
from window_101 import most_melds, second_turn
from window_driver import SCATTERED, coached, dealt

from agents.coach import hint
from agents.wording import say_hint
from okey_env import Deal, Game, Games, Match
from okey_env.records import positions
from okey_env.util.words import LANGUAGES
from play.assets.wording import Words
from play.games import GAMES, presenter_of
from play.session.talk import Talk
from play.storage.settings import PORTRAITS
from play.table.geometry import MIN_WINDOW_SIZE
from play.table.scene import Advice, Speech
from play.ui.paint.canvas import Canvas
from play.ui.paint.speech import paint_advice, paint_speech
from play.ui.paint.widgets import paint_pill

each_game = pytest.mark.parametrize("game_name", GAMES)
ENDINGS = ("finish", "you_finished", "okey_finish", "partner_finished", "drawn", "quote")


def smallest_canvas():
    return Canvas(pygame.Surface(MIN_WINDOW_SIZE, depth=32))


@each_game
def test_talk_is_seldom_and_varied_and_never_the_players(game_name):
    games, words, said = Games(30, seed=0, game=game_name), Words("tr"), []
    games.play_out("normal", 0)
    for number in range(len(games)):
        first, *later = (at.view(0) for at in positions(games[number]))
        talk = Talk(first, words)
        said += filter(None, (talk.after_move(view, PORTRAITS[:4]) for view in later))
    assert 10 <= len(said) <= 4 * len(games)
    assert {line.chair for line in said} == {1, 2, 3}
    assert len({line.text(words) for line in said}) >= 8


def test_hidden_tiles_change_no_word(sit):
    heard = []
    for seed in (1, 2):
        player = sit(game=Game(deal=Deal.around(SCATTERED, indicator="R8", seed=seed)))
        player.throw("R9")
        heard.append(player.table.scene().speech)
    assert heard[0] == heard[1]
    assert heard[0].text in Words("en")("talk_okey_thrown").split("|")


@pytest.mark.parametrize("switch", ["on", "off"])
def test_a_long_wait_and_the_end_get_a_word_unless_talk_is_off(sit, switch):
    player = sit(game=dealt(SCATTERED))
    if switch == "off":
        player.push("settings", "table_talk:off", "back")
    player.to_second_turn()
    player.wait(10)
    assert player.table.scene().speech is None
    player.wait(20)
    assert (player.table.scene().speech is not None) == (switch == "on")
    player.play_out()
    assert ("“" in player.text()) == (switch == "on")


def test_talk_delays_no_move(sit):
    times = []
    for is_on in (True, False):
        player = sit(game=dealt(SCATTERED))
        player.app.change_settings(table_talk=is_on)
        player.throw("R9")
        while player.session.chair_to_move:
            player.wait(0.1)
        times.append(player.now)
    assert times[0] == times[1]


@each_game
def test_every_line_fits_every_bubble(game_name):
    canvas, layout = smallest_canvas(), presenter_of(game_name).layout
    endings = tuple(f"talk_{ending}" for ending in ENDINGS)  # The result shows these.
    for language, chair in product(LANGUAGES, layout.bubbles):
        for key, line in Words(language).lines.items():
            if key.startswith("talk_") and not key.startswith(endings):
                for text in line.split("|"):
                    paint_speech(canvas, layout, Speech(chair, text))
    assert len(canvas.labels) > 300
    assert [label.text for label in canvas.labels if label.clipped] == []


@pytest.mark.parametrize("game", [lambda: coached(3), most_melds, second_turn])
def test_no_bubble_and_no_hint_covers_a_tile_or_a_button(sit, game):
    player = sit(game=game().as_dealt() if game().outcome else game())
    layout = player.layout
    sprites = player.table.controller.sprites((0, 0))
    taken = [sprite.pose.box for sprite in sprites] + [b.box for b in player.table.buttons()]
    taken += [*layout.racks, *layout.piles, *layout.meld_areas, layout.tray]
    for box in (*layout.bubbles.values(), layout.advice):
        assert pygame.FRect(box).collidelistall([pygame.FRect(other) for other in taken]) == []


@each_game
def test_every_hint_and_any_four_lines_fit_the_card_of_the_smallest_window(game_name):
    canvas, games = smallest_canvas(), Games(2, seed=0, game=game_name)
    games.play_out("normal", 0)
    views = [at.view() for n in range(2) for at in positions(games[n]) if not at.outcome]
    texts = [say_hint(advice, language) for advice in map(hint, views) for language in LANGUAGES]
    texts.append("Siyah 12'yi at. Siyah 10'u atarsan siyah 8 ve 9'u bekleyemezsin. " * 4)
    for text in texts:
        advice = Advice(text, [("R1", 2)] * 30)
        paint_advice(canvas, Words("tr"), presenter_of(game_name).layout.advice, advice)
    assert [label.text for label in canvas.labels if label.clipped] == []


def test_a_hint_shows_the_tiles_that_the_rack_waits_for_with_their_unseen_copies(sit):
    player = sit(game=dealt("R1 R2 R3 Y5 Y6 Y7 B9 B10 B11 B12 R13 Y13 K13 K4 K7"))
    player.push("hint")
    view = player.session.view
    waiting = {face.lstrip("*"): n for face, n in player.table.scene().advice.waiting_for}
    assert waiting == {tile: view.unseen[tile] for tile in hint(view).prospect.useful} != {}
    assert "Waiting for" in player.lines()


def test_the_tiles_that_a_hint_names_come_first_among_those_it_waits_for(sit):
    player = sit(game=Match(seed=1).game)
    player.push("hint")
    named = {tile for ground in hint(player.session.view).grounds for tile in ground.wanted}
    faces = [face for face, _ in player.table.scene().advice.waiting_for]
    assert set(faces[: len(named)]) == named != set()


@each_game
def test_every_line_of_the_table_fits_the_status_line(game_name):
    canvas, room = smallest_canvas(), presenter_of(game_name).layout.status
    for language in LANGUAGES:
        catalog = files("play").joinpath(f"assets/{language}/table.toml").read_text("utf-8")
        for line in tomllib.loads(catalog).values():
            paint_pill(canvas, re.sub(r"\{\w+\}", "Abdurrahman", line), room, 18, (0, 0, 0))
    assert [label.text for label in canvas.labels if label.clipped] == []
