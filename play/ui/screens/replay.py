"""These screens show the table with all four racks open: a record's moves, or agents at play."""

from collections.abc import Iterator, Sequence
from functools import partial

from okey_env.engine.rules.variant import Variant
from okey_env.records import Record
from play.modes.playback import Playback, Watching
from play.session.bots import Bots
from play.storage.settings import SECONDS_PER_MOVE
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import CHAIRS
from play.table.motion import Motion
from play.table.narration import last_move_line, sound_of
from play.table.scene import Plate, Scene, by_chair, compass_names
from play.ui.app import App, Screen
from play.ui.paint.canvas import Canvas
from play.ui.paint.table import paint_table
from play.ui.screens.settings import SettingsPage

_SETTINGS_BUTTON = Box(1000, 10, 134, 38)
_LEAVE_BUTTON = Box(1142, 10, 126, 38)
_STEP_BUTTON_WIDTH = 54
_STEP_BUTTON_PITCH = 62


class ReplayScreen(Screen):
    def __init__(self, app: App, hands: Iterator[Record] | Playback) -> None:
        super().__init__(app)
        self.playback = hands if isinstance(hands, Playback) else Playback(hands)
        self._shown_hand: int | None = None
        self._shown_move: int | None = None
        self._animate()

    def _animate(self) -> bool:
        """Move the tiles to the playback's position, and return whether that has changed."""
        playback = self.playback
        while playback.notices:
            self.app.notify(playback.notices.pop(0))
        is_new_hand = playback.hand_number != self._shown_hand
        if not is_new_hand and playback.move_number == self._shown_move:
            return False
        self._shown_hand = playback.hand_number
        self._shown_move = playback.move_number
        if is_new_hand:
            self.motion = Motion(playback.tableau.layout.stock)
        elif playback.playing:
            self.app.play_sound("finish" if playback.outcome else sound_of(playback.tableau.view))
        self.motion.follow(playback.tableau.sprites(), self.app.clock())
        return True

    def update(self) -> bool:
        now = self.app.clock()
        was_playing = self.playback.playing
        self.playback.update(now, SECONDS_PER_MOVE[self.app.settings.speed])
        return self._animate() or self.motion.moving(now) or was_playing != self.playback.playing

    def buttons(self) -> list[Button]:
        app = self.app
        buttons = [*self._move_buttons(), *self._hand_buttons()]
        is_only_screen = app.screens[0] is self
        if is_only_screen:  # Otherwise the table beneath has the settings.
            settings = self.button("settings", _SETTINGS_BUTTON, self._open_settings, style="quiet")
            buttons.append(settings)
        leave = "quit" if is_only_screen else "back"
        return [
            *buttons,
            self.button(leave, _LEAVE_BUTTON, app.back, style="quiet", keys=("escape",)),
        ]

    def key(self, key: str) -> None:
        if key == "f2":
            self._open_settings()

    def _move_buttons(self) -> list[Button]:
        """Return Play, with two buttons on each side of it that step through the hand."""
        playback = self.playback
        play = playback.tableau.layout.play_button
        move = playback.move_number
        last_move = playback.last_move_number

        def step_button(name: str, x: float, sign: str, goal: int, key: str) -> Button:
            box = play._replace(x=x, w=_STEP_BUTTON_WIDTH)
            is_possible = goal != move and 0 <= goal <= last_move
            step = partial(self._step_to, goal)
            return Button(name, box, sign, step, keys=(key,), enabled=is_possible, repeats=True)

        label = self.app.words("pause" if playback.playing else "play")
        after_play = play.right + _STEP_BUTTON_PITCH - _STEP_BUTTON_WIDTH
        return [
            Button("play", play, label, self._play_or_pause, "primary", ("space",)),
            step_button("first", play.x - 2 * _STEP_BUTTON_PITCH, "«", 0, "home"),
            step_button("previous", play.x - _STEP_BUTTON_PITCH, "‹", move - 1, "left"),
            step_button("next", after_play, "›", move + 1, "right"),
            step_button("last", after_play + _STEP_BUTTON_PITCH, "»", last_move, "end"),
        ]

    def _hand_buttons(self) -> list[Button]:
        playback = self.playback
        boxes = playback.tableau.layout.side_buttons
        buttons = []
        if playback.hand_number > 0:
            go_back = partial(playback.go_to_hand, playback.hand_number - 1)
            buttons.append(self.button("previous_hand", boxes.lower_left, go_back, keys=("up",)))
        if playback.hand_number + 1 < playback.known_hands:
            next_hand = partial(playback.go_to_hand, playback.hand_number + 1)
            buttons.append(self.button("next_hand", boxes.lower_right, next_hand, keys=("down",)))
        return buttons

    def _step_to(self, move: int) -> None:
        self.playback.playing = False
        self.playback.go_to_move(move)

    def _play_or_pause(self) -> None:
        self.playback.playing = not self.playback.playing

    def _open_settings(self) -> None:
        self.app.open(SettingsPage(self.app))

    def progress_labels(self) -> list[str]:
        """Return the first parts of the caption, which say how far the playback has come."""
        words = self.app.words
        playback = self.playback
        move = words("move_of", move=playback.move_number, moves=playback.last_move_number)
        if playback.known_hands == 1:
            return [move]
        return [words("hand_number", number=playback.hand_number + 1), move]

    def _caption(self) -> str:
        words = self.app.words
        parts = self.progress_labels()
        if self.playback.seed is not None:
            parts.append(words("deal_number", seed=self.playback.seed))
        return "  ·  ".join(parts + words.option_labels(self.playback.variant, "caption_"))

    def _scene(self) -> Scene:
        app = self.app
        words = app.words
        playback = self.playback
        presenter = playback.presenter
        view = playback.tableau.view
        is_own = playback.is_players_own
        names = app.player_names() if is_own else compass_names(words)
        portraits = app.settings.portraits if is_own else ["robot" for _ in CHAIRS]
        levels = [words.agent_label(spec) for spec in by_chair(playback.players, playback.seat)]
        plates = [Plate(names[chair], levels[chair], portraits[chair]) for chair in CHAIRS]
        if playback.outcome:
            status = " · ".join(presenter.ending(playback.outcome, view, names, words, is_own))
        else:
            status = last_move_line(view, names, words, is_own)
        return Scene(
            view,
            playback.tableau.layout,
            presenter.plates(plates, view, words),
            self.motion.sprites(app.clock()),
            area_notes=presenter.area_notes(view, names, words, is_own),
            status=status,
            urgent=playback.outcome is not None,
            caption=self._caption(),
            marks=presenter.marks(playback.tableau.rack, view) if app.settings.meld_marks else (),
            playing=False,
            may_take=view.offered is not None,
        )

    def paint(self, canvas: Canvas) -> None:
        paint_table(canvas, self.app.words, self._scene())


class WatchScreen(ReplayScreen):
    def __init__(
        self, app: App, bots: Bots, specs: Sequence[str], seed: int | None, variant: Variant
    ) -> None:
        super().__init__(app, Watching(bots, specs, seed, variant))

    def progress_labels(self) -> list[str]:
        words = self.app.words
        return [words("watching"), words("hand_number", number=self.playback.hand_number + 1)]
