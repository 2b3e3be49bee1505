"""`Session` adds classic Okey's own part of the player's turn, which may end with Bitti."""

from collections.abc import Hashable, Sequence

from okey_env import DECLARE, View, is_meld
from okey_env.util.words import Message
from play.assets.wording import Words
from play.games.classic.presenter import ClassicPresenter, analysed, analysed_without
from play.session.hand_session import HandSession
from play.session.moves import Guide, News, Question, RefusedError
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import OWN_CHAIR
from play.table.rack import Piece
from play.table.scene import are_allies
from play.table.views import history_of

_UNDO_BUTTON = Box(12, 512, 104, 40)


class Session(HandSession[View]):
    presenter = ClassicPresenter()

    @property
    def may_declare(self) -> bool:
        return self.chair_to_move == OWN_CHAIR and DECLARE in self.view.legal_actions

    def prompt(self, assisted: bool) -> tuple[str, bool]:
        if self.may_declare:
            return "may_finish", True
        if self.view.last_discard:
            return "last_throw", True
        if self.may_put_back:
            return "took_discard", False
        if history_of(self.view):
            return "must_discard", False
        return "must_open", False

    def controls(self, words: Words, hint: Button | None, assisted: bool) -> list[Button]:
        boxes = self.presenter.layout.side_buttons
        buttons = [hint._replace(box=boxes.upper_right, sign="?")] if hint else []
        finish = Button("finish", boxes.lower_right, words("finish"), self.finish, "primary")
        buttons.append(finish._replace(keys=("b",), enabled=self.may_declare, sign="✓"))
        if self.may_undo_sort:
            buttons.append(Button("undo", _UNDO_BUTTON, words("undo"), self.undo, "quiet"))
        return buttons

    def news(self, names: Sequence[str]) -> dict[Hashable, News]:
        chair = self.scoreboard[-1].shown_by if self.scoreboard else None
        if chair is None:
            return {}
        if not self.game.partners:
            key = "shown"
        elif are_allies(OWN_CHAIR, chair, partners=True):
            key = "shown_partners"
        else:
            key = "shown_against_you"
        return {"shown": News(chair, Message("shout_indicator"), Message(key, names=names[chair]))}

    def question_before_discard(self, piece: Piece) -> Question | None:
        if self.may_declare:
            return Question(Message("throws_win"), could_finish=True)
        if piece.tile == self.view.okey:
            return Question(Message("throws_okey"))
        return None

    def finishes_with(self, piece: Piece) -> bool:
        return self.may_declare and analysed_without(self.view, piece.tile).distance == 0

    def finish(self, spare: Piece | None = None) -> None:
        self.require_turn(to_draw=False)
        if not self.may_declare:
            raise RefusedError("not_finished", distance=analysed(self.view).distance)
        if spare and not self.finishes_with(spare):
            raise RefusedError("not_spare")
        self.play("declare", ends_turn=True)
        self.spare = spare

    def guide(self, move: str) -> Guide:
        return Guide(buttons=("finish",)) if move == "declare" else super().guide(move)

    def warm_up(self) -> None:
        super().warm_up()
        is_meld(self.view.hand[:3], indicator=self.view.indicator)
