"""Advice for a typed rack of Okey 101."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from agents.coach.findings import Hint, OpeningProspect
from agents.coach.printing import Printer
from agents.coach.typed import Typed
from agents.coach.wording import say_hint
from agents.okey101.coach import best, opening_prospect
from agents.okey101.staging import staged
from okey_env import TAKE, Variant
from okey_env.okey101 import PENALTY, Game, Meld, Opening, View, best_opening
from okey_env.rules.okey101.view import Minimum

STAR_IS_OKEY = True  # As the moves of 101 write it.


@dataclass(frozen=True)
class OpeningAdvice:
    """A typed rack of 101 as it was understood, and what to do with it.

    Attributes:
        opening: The best that the rack can lay, with the offered tile if that is to be taken.
        turn: The moves to make, in order. They end with a discard, or with a draw.
        discards: Best first, for 22 tiles that cannot open.
        table: The melds on the table, by the numbers that the moves use.
        opened: How the player has opened, if at all.
    """

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    opening: Opening
    minimum: Minimum
    turn: tuple[Hint, ...]
    discards: tuple[OpeningProspect, ...]
    table: tuple[Meld, ...] = ()
    opened: str | None = None

    @property
    def hint(self) -> Hint:
        return self.turn[0]

    @property
    def discard(self) -> str | None:
        return self.turn[-1].tile

    def facts(self) -> dict[str, Any]:
        """This game's members of the JSON."""
        opening, minimum, is_closed = self.opening, self.minimum, not self.opened
        return {
            "game": Game.rules,
            "value": opening.value,
            "points_short": max(0, minimum.value - opening.value) * is_closed,
            "melds": [meld.tiles for meld in opening.melds],
            "loose": opening.loose,
            "pairs": opening.pairs,
            "pairs_short": max(0, minimum.pairs - opening.pairs) * is_closed,
            "pair_melds": [meld.tiles for meld in opening.pair_melds],
            "turn": [hint.move for hint in self.turn],
            "discard": self.discard,
            "table": [meld.tiles for meld in self.table],
            "opened": self.opened,
        }

    def paragraphs(self, printer: Printer) -> Iterable[str]:
        words, opening, minimum = printer.words, self.opening, self.minimum
        useful = () if self.discards else self.hint.prospect.useful
        yield printer.facts(
            self,
            table=printer.melds(meld.printed for meld in self.table) if self.table else "",
            melds=printer.melds(meld.printed for meld in opening.melds),
            loose=printer.short(opening.loose),
            value="" if self.opened else printer.reached(opening.value, minimum.value),
            pairs=printer.melds(meld.printed for meld in opening.pair_melds),
            pair_count="" if self.opened else printer.reached(opening.pairs, minimum.pairs),
            opens=printer.short(useful) if useful else "",
        )
        steps = [say_hint(hint, words.language) for hint in self.turn]
        if self.discard and not self.table and self.turn[-1].reason != "finish":
            steps.append(words("advice_check", penalty=PENALTY))
        yield "\n".join(steps)
        if self.discards:
            rows = [
                (
                    *(printer.spelled([left.discard]), left.value, f"{left.next_value:.1f}"),
                    *(left.pairs, left.helping, printer.short(left.useful)),
                )
                for left in self.discards
            ]
            yield printer.headed(("discard", "value", "next", "pairs", "helping", "opens"), rows)


def advise(typed: Typed, variant: Variant) -> OpeningAdvice:
    game = staged(typed, variant)
    view = game.view()
    turn = [best(view)]
    while turn[-1].action >= TAKE or turn[-1].table:
        game.play(turn[-1].move)
        if game.outcome:
            break
        turn.append(best(game.view()))
    taken = typed.offered if turn[0].action == TAKE else None
    opening = best_opening([*typed.hand, *filter(None, [taken])], typed.indicator, including=taken)
    cannot_open = view.must_discard and not typed.opened and view.legal_actions[-1] < TAKE
    return OpeningAdvice(
        *(typed.hand, typed.indicator, typed.seen, typed.offered, opening, view.minimum),
        *(tuple(turn), _ranked_discards(view) if cannot_open else (), view.melds, typed.opened),
    )


def _ranked_discards(view: View) -> tuple[OpeningProspect, ...]:
    left = (
        opening_prospect(view.hand, tile, view.indicator, view.unseen, view.minimum)
        for tile in dict.fromkeys(view.hand)
        if tile not in view.costly
    )
    return tuple(sorted(left, key=lambda each: _promise(each, view.okey), reverse=True))


def _promise(left: OpeningProspect, okey: str) -> tuple[float, ...]:
    """Among equals the lowest number goes, as it would add least to an opening."""
    number = int(str(left.discard)[1:] or okey[1:])  # A false joker has the okey's.
    return left.helping, left.next_value, left.pairs, -number
