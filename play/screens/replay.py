"""The table with all four racks open: stepping through records, or watching agents play."""

from collections.abc import Iterator, Sequence
from functools import partial

from okey_env.records import Record
from okey_env.rules.variant import Variant
from play.app import App, Screen
from play.buttons import Button
from play.geometry import Box
from play.paint.canvas import Canvas
from play.paint.table import paint_table
from play.playback import Playback, Watching
from play.screens.settings import SettingsPage
from play.session.bots import Bots
from play.storage.settings import SECONDS_PER_MOVE
from play.table.motion import Motion
from play.table.narration import last_move_line, sound_of
from play.table.scene import Plate, Scene, by_chair, chair_names


class ReplayScreen(Screen):
    def __init__(self, app: App, hands: Iterator[Record] | Playback) -> None:
        super().__init__(app)
        self.playback = hands if isinstance(hands, Playback) else Playback(hands)
        self._shown = (-1, -1)
        self._follow()

    def _follow(self) -> bool:
        """True if the position has changed."""
        playback, (number, move) = self.playback, self._shown
        while playback.notices:
            self.app.notify(playback.notices.pop(0))
        self._shown = playback.number, playback.move
        if self._shown == (number, move):
            return False
        if playback.number != number:
            self.motion = Motion(playback.tableau.layout.stock)
        elif playback.playing:
            self.app.sound("finish" if playback.outcome else sound_of(playback.tableau.view))
        self.motion.follow(playback.tableau.sprites(), self.app.clock())
        return True

    def _step_to(self, move: int) -> None:
        self.playback.playing = False
        self.playback.go_to(move)

    def _toggle(self) -> None:
        self.playback.playing = not self.playback.playing

    def buttons(self) -> list[Button]:
        app, playback, layout = self.app, self.playback, self.playback.tableau.layout
        move, last = playback.move, playback.last_move
        main = layout.play_button
        label = app.words("pause" if playback.playing else "play")
        buttons = [Button("play", main, label, self._toggle, "primary", ("space",))]
        for name, x, sign, goal, key in (
            ("first", main.x - 124, "«", 0, "home"),
            ("previous", main.x - 62, "‹", move - 1, "left"),
            ("next", main.right + 8, "›", move + 1, "right"),
            ("last", main.right + 70, "»", last, "end"),
        ):
            box, step = main._replace(x=x, w=54), partial(self._step_to, goal)
            possible = move != goal and 0 <= goal <= last
            buttons.append(
                Button(name, box, sign, step, keys=(key,), enabled=possible, repeats=True)
            )
        for name, side, number, key in (
            ("previous_hand", 1, playback.number - 1, "up"),
            ("next_hand", 3, playback.number + 1, "down"),
        ):
            if number in range(playback.hands):
                turn = partial(playback.turn_to, number)
                buttons.append(self.button(name, layout.side_buttons[side], turn, keys=(key,)))
        leave = "back" if app.screens[0] is not self else "quit"
        return [
            *buttons,
            self.button(
                "settings", Box(1000, 10, 134, 38), self._open_settings, style="quiet", keys=("f2",)
            ),
            self.button(leave, Box(1142, 10, 126, 38), app.back, style="quiet", keys=("escape",)),
        ]

    def _open_settings(self) -> None:
        self.app.open(SettingsPage(self.app))

    def update(self) -> bool:
        now, playback, was_playing = self.app.clock(), self.playback, self.playback.playing
        playback.update(now, SECONDS_PER_MOVE[self.app.settings.speed])
        return self._follow() or self.motion.moving(now) or was_playing != playback.playing

    def caption(self) -> list[str]:
        words, playback = self.app.words, self.playback
        parts = [words("move_of", move=playback.move, moves=playback.last_move)]
        return [words("hand_number", number=playback.number + 1)] * (playback.hands > 1) + parts

    def paint(self, canvas: Canvas) -> None:
        app, words, playback = self.app, self.app.words, self.playback
        view, outcome, own = playback.tableau.view, playback.outcome, playback.own
        names = app.names() if own else chair_names(words, playing=False)
        portraits = app.settings.portraits if own else ("robot",) * 4
        levels = map(words.agent, by_chair(playback.players, playback.seat))
        status = last_move_line(view, names, words, own)
        if outcome:
            status = " · ".join(playback.table.ending(outcome, view, names, words, own))
        seed = [] if playback.seed is None else [words("deal_number", seed=playback.seed)]
        scene = Scene(
            view,
            playback.table.layout,
            playback.table.plates(list(map(Plate, names, levels, portraits)), view, words),
            self.motion.sprites(app.clock()),
            area_notes=playback.table.area_notes(view, names, words, own),
            status=status,
            urgent=outcome is not None,
            caption="  ·  ".join(
                self.caption() + seed + words.options(playback.variant, "caption_")
            ),
            marks=playback.table.marks(playback.tableau.rack, view)
            if app.settings.meld_marks
            else (),
            playing=False,
            may_take=view.offered is not None,
        )
        paint_table(canvas, words, scene)


class WatchScreen(ReplayScreen):
    def __init__(
        self, app: App, bots: Bots, specs: Sequence[str], seed: int | None, variant: Variant
    ) -> None:
        super().__init__(app, Watching(bots, specs, seed, variant))

    def caption(self) -> list[str]:
        words = self.app.words
        return [words("watching"), words("hand_number", number=self.playback.number + 1)]
