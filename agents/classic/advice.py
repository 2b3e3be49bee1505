"""Advice for a typed hand of classic Okey."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from agents.classic.coach import best
from agents.classic.position import Position
from agents.coach.findings import Hint, Prospect
from agents.coach.printing import Printer
from agents.coach.typed import Typed
from agents.coach.wording import say_hint
from okey_env import DRAW, TAKE, Analysis, Deal, Game, Variant, View, analyse
from okey_env.core.classic.solver.melds import HAND_SIZE
from okey_env.core.turns import UNSEEN
from okey_env.rules.grammar.refusals import refusal

STAR_IS_OKEY = False  # It is the false joker's mark.


@dataclass(frozen=True)
class Advice:
    """A typed hand as it was understood, and what to do with it.

    Attributes:
        discards: Best first: from 15 tiles, or from 14 and the offered tile if that is to be taken.
    """

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    analysis: Analysis
    hint: Hint
    discards: tuple[Prospect, ...]

    def facts(self) -> dict[str, Any]:
        """This game's members of the JSON."""
        names = ("distance", "pairs", "melds", "loose")
        return {"game": Game.rules} | {name: getattr(self.analysis, name) for name in names}

    def paragraphs(self, printer: Printer) -> Iterable[str]:
        words, hint, analysis = printer.words, self.hint, self.analysis
        waiting = analysis.distance and not self.discards
        yield printer.facts(
            self,
            **{"pairs" if analysis.pairs else "melds": printer.melds(analysis.melds)},
            loose=printer.short(analysis.loose),
            distance=words.counted("tile_count", analysis.distance),
            useful=printer.short(hint.prospect.useful) if waiting else "",
        )
        yield say_hint(hint, words.language)
        if self.discards and hint.prospect.distance:
            rows = [
                (
                    printer.spelled([left.discard]),
                    left.distance,
                    left.helping,
                    printer.short(left.useful),
                )
                for left in self.discards
            ]
            title = f"{words('heading_after_taking')}\n" if self.offered else ""
            yield title + printer.headed(("discard", "distance", "helping", "useful"), rows)


def advise(typed: Typed, variant: Variant) -> Advice:
    if typed.melds or typed.opened:
        raise refusal("no_table")
    typed.check_size(HAND_SIZE)
    view = _view_of(typed, variant)
    hint, position = best(view), Position.of(view)
    moving = position.after_taking() if hint.action == TAKE else position
    discards = () if moving.must_draw else moving.discards()
    analysis = analyse(typed.hand, typed.indicator)
    return Advice(typed.hand, typed.indicator, typed.seen, typed.offered, analysis, hint, discards)


def _view_of(typed: Typed, variant: Variant) -> View:
    """As at the start of a hand, but with the seen tiles gone from the stock."""
    seat = int(len(typed.hand) == HAND_SIZE)
    deal = Deal.around(typed.hand, typed.indicator, seat=seat)
    view = Game(deal=deal, **variant.options).view(seat)
    packed = view.packed
    packed["bags"][0, UNSEEN] = typed.unseen_bag()
    packed["stock_size"] = max(1, view.stock_size - len(typed.seen))
    if seat:
        packed["to_move"], packed["holding_extra"], packed["rack_sizes"] = seat, 0, HAND_SIZE
        packed["legal"] = 1 << DRAW | bool(typed.offered) << TAKE
    if typed.offered:
        packed["offered"] = packed["history"][0, 0] = view.discard_action(typed.offered)
        packed["discards"] = 1
    return view
