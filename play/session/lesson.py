"""A lesson is a short hand in which every move is scripted, and the player's are explained."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.notation import FACE_NAMES
from okey_env.games import get_ruleset
from play.session.bots import Bots
from play.session.hand_session import AnySession
from play.session.hints import Hints
from play.session.moves import Guide, RefusedError

NEXT_BUTTON = "lesson_next"


class Step(NamedTuple):
    """A move to make or, if there is none, a button to press."""

    line: str  # The key of what the teacher says. It is empty for the other players' moves.
    move: str = ""
    button: str = NEXT_BUTTON
    shows_okey: bool = False  # The step points at the indicator and at the player's okey.
    shows_tile: str = ""  # The step points at this tile of the rack.


class Lesson(NamedTuple):
    """A lesson's deal and script. `racks` and `stock` name only the tiles that matter."""

    indicator: str
    racks: Sequence[str]
    stock: str
    steps: Sequence[Step]
    last_line: str

    @property
    def moves(self) -> list[str]:
        return [step.move for step in self.steps if step.move]

    def deal(self, game_name: str) -> AnyGame:
        """Return the lesson's hand. The tiles that it does not name lie in a fixed random order."""
        ruleset = get_ruleset(game_name)
        racks = [rack.split() for rack in self.racks]
        stock = self.stock.split()
        all_tiles = Counter([*FACE_NAMES, "J"] * 2)
        named_tiles = Counter([self.indicator, *chain(*racks), *stock])
        unnamed_tiles = list((all_tiles - named_tiles).elements())
        Random(0).shuffle(unnamed_tiles)
        for rack, size in zip(racks, ruleset.deal_class.rack_sizes, strict=True):
            while len(rack) < size:
                rack.append(unnamed_tiles.pop())
        deal = ruleset.deal_class(self.indicator, racks, stock + unnamed_tiles)
        return ruleset.game_class(None, deal)


def bot_steps(*moves: str) -> list[Step]:
    """Return a step for each of these moves of the other players."""
    return [Step("", move) for move in moves]


class ScriptedBots(Bots):
    """These bots make a lesson's moves, whatever their specs are."""

    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._moves = lesson.moves

    def move(self, spec: str, game: AnyGame) -> str:
        return self._moves[len(game.transcript)]


class Tutor(Hints):
    """The tutor points at each step as a hint would, and refuses any other move."""

    def __init__(self, session: AnySession, lesson: Lesson) -> None:
        super().__init__(session)
        self._lesson = lesson
        self._pressed_steps: set[int] = set()  # The numbers of the button steps that are done.
        session.check_move = self._refuse_unscripted

    def _step_number(self) -> int:
        """Return the number of the first step that is not done, or else the number of steps.

        Moves are counted from the hand itself, so a move that is taken back must be made again.
        """
        moves_left = len(self._session.moves)
        for number, step in enumerate(self._lesson.steps):
            if step.move:
                if moves_left == 0:
                    return number
                moves_left -= 1
            elif number not in self._pressed_steps:
                return number
        return len(self._lesson.steps)

    @property
    def step(self) -> Step:
        number = self._step_number()
        if number == len(self._lesson.steps):
            return Step(self._lesson.last_line, button="")
        return self._lesson.steps[number]

    @property
    def progress(self) -> tuple[int, int]:
        """The number of the line that is being read, from 1, and how many lines there are."""
        steps = self._lesson.steps
        lines_read = sum(1 for step in steps[: self._step_number()] if step.line)
        step_lines = sum(1 for step in steps if step.line)
        return lines_read + 1, step_lines + 1  # The lesson's last line follows its steps.

    @property
    def move(self) -> str | None:
        if self._session.chair_to_move != 0:
            return None
        return self.step.move or None

    @property
    def guide(self) -> Guide:
        step = self.step
        if step.shows_okey:
            okey = self._session.rack.pieces([self._session.view.okey])
            return Guide(okey, boxes=[self._session.presenter.layout.indicator.box])
        if step.shows_tile:
            return Guide(self._session.rack.pieces([step.shows_tile]))
        return super().guide if step.move else Guide(buttons=[step.button])

    def ask(self) -> None:
        """Do nothing, since the teacher's card says everything."""

    def note_press(self, button: str) -> None:
        """Complete the current step if it was waiting for this button."""
        if not self.step.move and self.step.button == button:
            self._pressed_steps.add(self._step_number())

    def _refuse_unscripted(self, move: str) -> None:
        scripted = self.move
        if scripted is None or not self._has_same_effect(move, scripted):
            raise RefusedError("lesson_not_now")

    def _has_same_effect(self, move: str, other: str) -> bool:
        """Return whether two moves leave the same tiles, as the same melds in another order do."""
        session = self._session
        if move == other:
            return True
        if not session.may_discard:
            return False
        hand = session.position.after(move).view(session.seat).hand
        other_hand = session.position.after(other).view(session.seat).hand
        return bool(hand == other_hand)
