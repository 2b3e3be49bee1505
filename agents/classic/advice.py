"""Advice for a typed hand of classic Okey."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from agents.classic.coach import best_hint
from agents.classic.findings import ClassicHint
from agents.classic.position import Position
from agents.classic.reasons import explain
from agents.classic.wording import say_hint
from agents.common.printer import Printer, Row
from agents.common.typed_hand import TypedHand
from agents.prospects import Prospect
from okey_env import DRAW, TAKE, Analysis, Deal, Game, Variant, View, analyse
from okey_env.classic.kernels.solver.melds import HAND_SIZE
from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.engine.turns import UNSEEN


@dataclass(frozen=True)
class Advice:
    """A typed hand as it was understood, and what to do with it.

    Attributes:
        discards: What each discard leaves, best first. With 14 tiles there are none, unless the
            hint takes the offered tile.
    """

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    analysis: Analysis
    hint: ClassicHint
    discards: tuple[Prospect, ...]

    def json_members(self) -> dict[str, Any]:
        """Return the members of the JSON that only this game has."""
        return {
            "game": Game.game_name,
            "distance": self.analysis.distance,
            "pairs": self.analysis.pairs,
            "melds": self.analysis.melds,
            "loose": self.analysis.loose,
        }

    def paragraphs(self, printer: Printer) -> Iterable[str]:
        """Yield the hand as it was understood, the hint, and the ranked discards."""
        words = printer.words
        analysis = self.analysis
        facts = printer.as_understood(self.indicator, self.hand, self.seen, self.offered)
        facts["pairs" if analysis.pairs else "melds"] = printer.melds(analysis.melds)
        facts["loose"] = printer.short(analysis.loose)
        facts["distance"] = words.counted("tile_count", analysis.distance)
        if analysis.distance and not self.discards:
            facts["useful"] = printer.short(self.hint.prospect.useful)
        yield printer.facts(facts)
        yield words.capitalised(say_hint(words, self.hint))
        if self.discards and self.hint.prospect.distance:
            title = f"{words('heading_after_taking')}\n" if self.offered else ""
            rows = [_row(printer, left) for left in self.discards]
            yield title + printer.table(("discard", "distance", "helping", "useful"), rows)


def _row(printer: Printer, left: Prospect) -> Row:
    return printer.spelled([left.discard]), left.distance, left.helping, printer.short(left.useful)


def advise(typed: TypedHand, variant: Variant) -> Advice:
    if typed.melds or typed.opened:
        raise refusal("no_table")
    typed.check_size(HAND_SIZE)
    view = _made_up_view(typed)
    hint = explain(view, best_hint(view))
    position = Position.of(view)
    if hint.action == TAKE:
        position = position.after_taking()
    discards = () if position.must_draw else position.discards()
    analysis = analyse(typed.hand, typed.indicator)
    return Advice(typed.hand, typed.indicator, typed.seen, typed.offered, analysis, hint, discards)


def _made_up_view(typed: TypedHand) -> View:
    """Return a view as at the start of a hand, but with the seen tiles gone from the stock.

    A player with 15 tiles sits as the opener. A player with 14 sits next, and is about to draw.
    The view never has partners, since `expert` would then defend by piles that are made up.
    """
    must_draw = len(typed.hand) == HAND_SIZE
    seat = 1 if must_draw else 0
    deal = Deal.around(typed.hand, typed.indicator, seat=seat)
    view = Game(deal=deal).view(seat)
    packed = view.packed
    packed["bags"][0, UNSEEN] = typed.unseen_bag()
    packed["stock_size"] = max(1, view.stock_size - len(typed.seen))
    if must_draw:
        packed["to_move"] = seat
        packed["holding_extra"] = False
        packed["rack_sizes"] = HAND_SIZE
        packed["legal"] = 1 << DRAW
    if typed.offered:
        packed["legal"] |= 1 << TAKE
        packed["offered"] = packed["history"][0, 0] = view.discard_action(typed.offered)
        packed["discards"] = 1
    return view
