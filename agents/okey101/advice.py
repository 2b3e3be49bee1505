"""Advice for a typed rack of Okey 101."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from agents.common.printer import Printer, Row
from agents.common.typed_hand import TypedHand
from agents.okey101.coach import best_hint
from agents.okey101.findings import Hint101, OpeningProspect
from agents.okey101.prospects import number_of, opening_prospect
from agents.okey101.reasons.hints import explain
from agents.okey101.reasons.others import Others
from agents.okey101.staging import made_up_game
from agents.okey101.wording import say_hint
from agents.words import Words
from okey_env import TAKE, Variant
from okey_env.okey101 import PENALTY, Game, Meld, Opening, View, best_opening
from okey_env.okey101.view import Minimum


@dataclass(frozen=True)
class OpeningAdvice:
    """A typed rack of 101 as it was understood, and what to do with it.

    Attributes:
        opening: The best that the rack can lay, with the offered tile if that is to be taken.
        turn: The moves to make, in order. They end with a discard, or with a draw.
        discards: For 22 tiles that cannot open, what each discard leaves, best first.
        table: The melds on the table, by the numbers that the moves use.
        opened: How the player has opened, if at all.
    """

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    opening: Opening
    minimum: Minimum
    turn: tuple[Hint101, ...]
    discards: tuple[OpeningProspect, ...]
    table: tuple[Meld, ...]
    opened: str | None

    @property
    def hint(self) -> Hint101:
        return self.turn[0]

    @property
    def discard(self) -> str | None:
        return self.turn[-1].tile

    def json_members(self) -> dict[str, Any]:
        """Return the members of the JSON that only this game has."""
        opening = self.opening
        return {
            "game": Game.game_name,
            "value": opening.value,
            "points_short": 0 if self.opened else max(0, self.minimum.value - opening.value),
            "melds": [meld.tiles for meld in opening.melds],
            "loose": opening.loose,
            "pairs": opening.pairs,
            "pairs_short": 0 if self.opened else max(0, self.minimum.pairs - opening.pairs),
            "pair_melds": [meld.tiles for meld in opening.pair_melds],
            "turn": [hint.move for hint in self.turn],
            "discard": self.discard,
            "table": [meld.tiles for meld in self.table],
            "opened": self.opened,
        }

    def paragraphs(self, printer: Printer) -> Iterable[str]:
        """Yield the rack as it was understood, the turn to play, and the ranked discards."""
        yield printer.facts(self._facts(printer))
        steps = [printer.words.capitalised(say_hint(printer.words, hint)) for hint in self.turn]
        if self.discard and not self.table and self.turn[-1].reason != "finish":
            steps.append(printer.words("advice_check", penalty=PENALTY))
        yield "\n".join(steps)
        if self.discards:
            rows = [_row(printer, left) for left in self.discards]
            yield printer.table(("discard", "value", "next", "pairs", "helping", "opens"), rows)

    def _facts(self, printer: Printer) -> dict[str, str]:
        opening = self.opening
        facts = printer.as_understood(self.indicator, self.hand, self.seen, self.offered)
        if self.table:
            facts["table"] = printer.melds(meld.printed for meld in self.table)
        facts["melds"] = printer.melds(meld.printed for meld in opening.melds)
        facts["loose"] = printer.short(opening.loose)
        if not self.opened:
            facts["value"] = _progress(printer.words, opening.value, self.minimum.value)
        facts["pairs"] = printer.melds(meld.printed for meld in opening.pair_melds)
        if not self.opened:
            facts["pair_count"] = _progress(printer.words, opening.pairs, self.minimum.pairs)
        if self.hint.prospect.useful and not self.discards:
            facts["useful" if self.opened else "opens"] = printer.short(self.hint.prospect.useful)
        return facts


def _progress(words: Words, value: int, minimum: int) -> str:
    key = "advice_value" if value < minimum else "advice_value_enough"
    return words(key, value=value, minimum=minimum, short=minimum - value)


def _row(printer: Printer, left: OpeningProspect) -> Row:
    return (
        printer.spelled([left.discard]),
        left.value,
        f"{left.next_value:.1f}",
        left.pairs,
        left.helping,
        printer.short(left.useful),
    )


def advise(typed: TypedHand, variant: Variant) -> OpeningAdvice:
    game = made_up_game(typed, variant)
    view = game.view()
    turn = _hinted_turn(game)
    taken = typed.offered if turn[0].action == TAKE else None
    rack = [*typed.hand, taken] if taken else typed.hand
    cannot_open = view.must_discard and not typed.opened and view.legal_actions[-1] < TAKE
    return OpeningAdvice(
        hand=typed.hand,
        indicator=typed.indicator,
        seen=typed.seen,
        offered=typed.offered,
        opening=best_opening(rack, typed.indicator, including=taken),
        minimum=view.minimum,
        turn=turn,
        discards=_ranked_discards(view) if cannot_open else (),
        table=view.melds,
        opened=typed.opened,
    )


def _hinted_turn(game: Game) -> tuple[Hint101, ...]:
    """Follow the hints until one discards or draws, and return them all."""
    turn = [_typed_hint(game.view())]
    while turn[-1].table:  # A take has one too.
        game.play(turn[-1].move)
        if game.outcome:
            break
        turn.append(_typed_hint(game.view()))
    return tuple(turn)


def _typed_hint(view: View) -> Hint101:
    """Return a hint that claims nothing about the other seats, since the view only guesses them."""
    return explain(view, best_hint(view), Others())


def _ranked_discards(view: View) -> tuple[OpeningProspect, ...]:
    """Return what each discard without a penalty leaves, the likeliest to open first."""

    def promise(left: OpeningProspect) -> tuple[float, ...]:
        # Among equals the lowest number goes, as it would add least to an opening.
        return left.helping, left.next_value, left.pairs, -number_of(view, str(left.discard))

    safe_tiles = [tile for tile in dict.fromkeys(view.hand) if tile not in view.costly]
    prospects = [opening_prospect(view, tile) for tile in safe_tiles]
    return tuple(sorted(prospects, key=promise, reverse=True))
