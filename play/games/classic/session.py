"""The player's turn in classic Okey, which may end with Bitti."""

from collections.abc import Hashable, Sequence

from okey_env import DECLARE, View, is_meld
from play.buttons import Button
from play.games.classic.table import Table, analysed, analysed_without
from play.session.hand_session import HandSession
from play.session.moves import Guide, News, Question, RefusedError
from play.table.rack import Piece
from play.table.views import history_of
from play.wording import Message, Words


class Session(HandSession[View]):
    table = Table()

    @property
    def may_declare(self) -> bool:
        return self.mover == 0 and DECLARE in self.view.legal_actions

    def prompt(self, assisted: bool) -> tuple[str, bool]:
        if self.may_declare:
            return "may_finish", True
        if self.view.last_discard:
            return "last_throw", True
        if self.may_put_back:
            return "took_discard", False
        return "must_discard" if history_of(self.view) else "must_open", False

    def controls(self, words: Words, hint: Button | None, assisted: bool) -> list[Button]:
        above, below = self.table.layout.side_buttons[2:]
        finish = Button(
            "finish", below, words("finish"), self.finish, "primary", ("b",), self.may_declare
        )
        buttons = [hint._replace(box=above, sign="?")] if hint else []
        buttons.append(finish._replace(sign="✓"))
        if self.may_unsort:
            box = self.table.layout.side_buttons[0]._replace(h=40).moved(0, -48)
            buttons.append(Button("undo", box, words("undo"), self.undo, "quiet"))
        return buttons

    def news(self, names: Sequence[str]) -> dict[Hashable, News]:
        if not self.scoreboard or (chair := self.scoreboard[-1].shown_by) is None:
            return {}
        with_partners = "shown_against_you" if chair % 2 else "shown_partners"
        remark = Message(with_partners if self.game.partners else "shown", names=names[chair])
        return {"shown": News(chair, Message("shout_indicator"), remark)}

    def question(self, piece: Piece) -> Question | None:
        if self.may_declare:
            return Question(Message("throws_win"), could_finish=True)
        return Question(Message("throws_okey")) if piece.tile == self.view.okey else None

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
