"""Every screen at once: how its text fits, and what random input does to it."""

import pkgutil
import threading
import weakref
from importlib import import_module
from itertools import chain, combinations, product
from random import Random

import pygame
import pytest
import window_tour
import window_tour_pages
from window_driver import FINISHES, OWN_PILE, SOURCE, STOCK, coached, dealt, slot

import play.ui.screens
from okey_env.records import write_records
from okey_env.util.words import LANGUAGES
from play.assets import theme
from play.assets.wording import Words
from play.table.geometry import MIN_WINDOW_SIZE, STAGE, Box
from play.ui.app import App, Screen
from play.ui.paint.canvas import Canvas
from play.ui.paint.shapes import load_font
from play.ui.screens.loading import LoadingScreen
from play.ui.screens.table import TableScreen

KEYS = "left right up down shift+left shift+down tab shift+tab return space escape d t s p b h v n"
KEYS += " m l c y u f r backspace 1 2 f1 f2 f3 home end"


pytestmark = pytest.mark.usefixtures("short_reviews")


def all_screens():
    modules = pkgutil.iter_modules(play.ui.screens.__path__, "play.ui.screens.")
    found = (
        thing
        for module in modules
        if module.name not in ("play.ui.screens.base", "play.ui.screens.hand")
        for thing in vars(import_module(module.name)).values()
        if isinstance(thing, type) and thing.__module__ == module.name
    )
    return {thing.__name__ for thing in found if issubclass(thing, Screen)}


def check_text(canvas, stop):
    labels, window = [label for label in canvas.labels if label.text], canvas.surface.get_rect()
    cut = [label.text for label in labels if label.clipped or not window.contains(label.rect)]
    assert cut == [], stop
    for one, other in combinations(labels, 2):
        # A line's box is taller than its letters.
        assert not one.rect.inflate(0, -4).colliderect(other.rect), (stop, one, other)


def test_no_text_is_cut_or_overlaps_on_any_screen(sit, tmp_path):
    visited = set()
    canvases = [Canvas(pygame.Surface(size, depth=32)) for size in (MIN_WINDOW_SIZE, (1920, 1080))]
    tours = (walk.tour(sit, tmp_path / walk.__name__) for walk in (window_tour, window_tour_pages))
    for stop, player in chain.from_iterable(tours):
        visited.add(player.screen)
        app, own = player.app, (player.app.canvas, player.app.words)
        for app.words, app.canvas in product(map(Words, LANGUAGES), canvases):
            App.paint(app, app.canvas.surface)
            check_text(app.canvas, (stop, app.words.language, app.canvas.surface.size))
        app.canvas, app.words = own
        for one, other in combinations(player.app.screen.buttons(), 2):
            assert one.name != other.name
            assert not pygame.FRect(one.box).colliderect(other.box), (stop, one.name, other.name)
    assert visited == all_screens()


def act_at_random(player, chance):
    def point():
        buttons = [button.box.centre for button in player.app.screen.buttons()]
        anywhere = chance.uniform(-50, STAGE.w + 50), chance.uniform(-50, STAGE.h + 50)
        places = [anywhere, slot(chance.randrange(28)), chance.choice([STOCK, SOURCE, OWN_PILE])]
        return chance.choices([*places, chance.choice(buttons or places)], [2, 5, 3, 2])[0]

    def skip_to_the_end():
        if isinstance(player.app.screen, TableScreen):
            player.keys("escape")
            player.play_out()
        if player.screen == "ResultDialog":  # Most keys would leave it before its pages are seen.
            player.keys("escape" if player.app.notice else "tab")
            player.push("study", chance.choice(["review", "luck", "all_tiles", "replay"]))

    choices = {
        lambda: player.press(point(), chance.choice([1, 1, 1, 3, 4])): 40,
        lambda: player.release(point(), chance.choice([1, 1, 1, 3, 4])): 40,
        lambda: player.move(point()): 40,
        lambda: player.click(point(), chance.randint(1, 3)): 70,
        lambda: player.drag(point(), point()): 30,
        lambda: player.keys(chance.choice(KEYS.split())): 90,
        lambda: player.wait(chance.choice([0.05, 0.7, 3])): 60,
        lambda: player.post(chance.choice([pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED])): 6,
        lambda: player.resize((chance.randint(1, 1000), chance.randint(1, 700))): 1,
        skip_to_the_end: 2,
    }
    chance.choices(list(choices), list(choices.values()))[0]()


def shake(player, chance, rounds):
    player.paints = lambda: chance.random() < 0.05
    for _ in range(rounds):
        act_at_random(player, chance)
        if isinstance(player.table, TableScreen):
            player.check_table()


@pytest.mark.slow
def test_thousands_of_random_events_keep_the_table_true(sit, tmp_path):
    for seed, options in enumerate(({"game": dealt(FINISHES["okey"])}, {"seed": 2})):
        player = sit(tmp_path, **options)
        shake(player, Random(seed), 600)
        player.close()
    assert sit(tmp_path).app.notice is None  # What they saved can be read again.


@pytest.mark.slow
def test_random_events_break_no_screen(sit, tmp_path):
    """Chance soon leaves a screen, so each gets several short bursts of its own."""
    write_records(tmp_path / "hands.jsonl", map(coached, range(3)))
    ended, daily = coached(0), sit(tmp_path / "daily")
    daily.keys("n", "d")
    daily.play_out()
    daily.close()
    starts = [({"seed": 1}, keys) for keys in ("", "n", "f1", "f2", "f3", "v")]
    starts += [({"game": ended}, keys) for keys in ("e", "e right", "e left")]
    starts += [({"flags": "--game 101"}, keys) for keys in ("y", "n return n return")]
    starts += [({"flags": "--game 101"}, keys) for keys in ("n r", "f1 shift+tab return")]
    starts += [({}, "f3 wait tab tab tab return"), ({"home": tmp_path / "daily"}, "n d wait")]
    starts += [({"game": dealt(FINISHES["okey"])}, "right return")]
    starts += [({"game": ended}, ""), ({"watch": True}, "")]
    starts += [({"replay": tmp_path / "hands.jsonl"}, "")]
    chance, shaken = Random(0), set()
    for options, keys in starts * 2:
        player = sit(**options)
        for key in keys.split():
            player.wait() if key == "wait" else player.keys(key)
        shaken.add(player.screen)
        shake(player, chance, 30)
        player.close()
    assert shaken == all_screens() - {"LoadingScreen", "WelcomeScreen"}


def test_the_progress_screen_answers_while_loading_and_then_gives_way(sit):
    player, loaded = sit(), threading.Event()
    table = player.table
    player.app.show(LoadingScreen(player.app, lambda: loaded.wait(30) and table, player.app.show))
    player.now += 5
    player.click(STOCK)
    player.keys("l")
    assert "Masa hazırlanıyor" in player.text()
    loaded.set()
    player.wait()
    assert player.app.screen is table


def test_a_dialog_dims_the_table_once_and_the_table_comes_back_as_it_was(sit):
    player = sit(seed=1)
    player.wait(5)

    def picture():
        player.labels()
        return pygame.image.tobytes(player.window.get_surface(), "RGB")

    table = picture()
    player.keys("n")
    dialog = picture()
    player.keys("escape", "f2", "escape")
    assert picture() == table
    player.keys("n")
    assert picture() == dialog != table


def test_the_pictures_kept_stay_within_a_few_windows(sit, monkeypatch):
    """A first run has little memory to spare after compiling."""
    made, surface = weakref.WeakSet(), pygame.Surface

    class Counted(surface):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            made.add(self)

    monkeypatch.setattr("play.ui.paint.shapes.Surface", Counted)
    player = sit(seed=1, size=(1920, 1080))
    for key in ("n", "v", "f1", "f2", "f3"):
        player.keys(key)
        player.picture()
        player.keys("escape")
    assert 0 < sum(image.width * image.height for image in made) <= 2 * 1920 * 1080


def test_what_hangs_below_a_line_is_painted_at_every_size():
    for size in range(8, 40):
        canvas = Canvas(pygame.Surface((1280, 800), depth=32))
        canvas.text("_ğşç", Box(0, 0, 300, 100), size, theme.WHITE)
        glyphs = load_font(size).render("_ğşç", True, theme.WHITE)
        assert canvas.labels[0].rect.height >= glyphs.height, size
