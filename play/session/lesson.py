"""A lesson: a short hand in which every move is scripted, and each of the player's is explained."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from okey_env.rules.game import AnyGame
from okey_env.rules.notation import FACE_NAMES
from okey_env.rules.rulesets import get_ruleset
from play.session.bots import Bots
from play.session.hand_session import AnySession
from play.session.hints import Hints
from play.session.moves import Guide, RefusedError
from play.wording import Words

NEXT = "lesson_next"


class Step(NamedTuple):
    """A move to make, or else a button to press. The others' moves have no line."""

    line: str
    move: str = ""
    button: str = NEXT
    shows_okey: bool = False


class Lesson(NamedTuple):
    """`racks` and `stock` name the tiles that matter, and the rest are filled in."""

    indicator: str
    racks: Sequence[str]
    stock: str
    steps: Sequence[Step]
    last_line: str

    @property
    def moves(self) -> list[str]:
        return [step.move for step in self.steps if step.move]

    def dealt(self, game_name: str) -> AnyGame:
        ruleset, heaps = (
            get_ruleset(game_name),
            [text.split() for text in (*self.racks, self.stock)],
        )
        named = Counter([self.indicator, *(tile for heap in heaps for tile in heap)])
        rest = list((Counter([*FACE_NAMES, "J"] * 2) - named).elements())
        Random(0).shuffle(rest)
        for heap, size in zip(heaps, ruleset.deal_class.rack_sizes, strict=False):
            heap += [rest.pop() for _ in range(size - len(heap))]
        return ruleset.game_class(
            None, ruleset.deal_class(self.indicator, heaps[:4], heaps[4] + rest)
        )


def others(*moves: str) -> list[Step]:
    return [Step("", move) for move in moves]


class ScriptedBots(Bots):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._moves = lesson.moves

    def move(self, spec: str, game: AnyGame) -> str:
        return self._moves[len(game.transcript)]


class Tutor(Hints):
    """It points at each step as a hint would, and refuses any other move."""

    def __init__(self, session: AnySession, lesson: Lesson) -> None:
        super().__init__(session)
        self._lesson, self._pressed = lesson, set[int]()
        session.vet = self._vet

    def _number(self) -> int | None:
        """The first step that is not done. A move that is taken back is to be made again."""
        made = len(self._session.moves)
        for number, step in enumerate(self._lesson.steps):
            made -= bool(step.move)
            if made < 0 or not (step.move or number in self._pressed):
                return number
        return None

    @property
    def step(self) -> Step:
        number = self._number()
        return (
            Step(self._lesson.last_line, button="")
            if number is None
            else self._lesson.steps[number]
        )

    @property
    def progress(self) -> tuple[int, int]:
        """The number of the line that is being read, and how many there are."""
        lines = [bool(step.line) for step in self._lesson.steps]
        return 1 + sum(lines[: self._number()]), 1 + sum(lines)

    @property
    def move(self) -> str | None:
        return self.step.move or None if self._session.mover == 0 else None

    @property
    def guide(self) -> Guide:
        step, session = self.step, self._session
        if step.shows_okey:
            layout = session.table.layout
            return Guide(session.rack.pieces([session.view.okey]), [layout.indicator.box])
        return super().guide if step.move else Guide(buttons=[step.button])

    def line(self, words: Words) -> str:
        return ""

    def pressed(self, button: str) -> None:
        if (
            (number := self._number()) is not None
            and not self.step.move
            and self.step.button == button
        ):
            self._pressed.add(number)

    def _vet(self, move: str) -> None:
        """Any move will do that leaves the same tiles, such as the same melds in another order."""
        wanted, session = self.move, self._session
        if wanted and wanted != move and session.may_discard:
            hands = {
                session.position.after(each).view(session.seat).hand for each in (move, wanted)
            }
            wanted = move if len(hands) == 1 else wanted
        if wanted != move:
            raise RefusedError("lesson_not_now")
