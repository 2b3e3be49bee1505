"""Advice for a hand typed from a real table, in either game."""

from dataclasses import dataclass
from typing import overload

from agents.classic import coach as classic
from agents.classic.position import Position
from agents.coach.findings import Hint, OpeningProspect, Prospect
from agents.coach.typed import Typed, read_typed
from agents.okey101 import coach as okey101
from okey_env import DRAW, TAKE, Analysis, analyse
from okey_env.okey101 import Deal, Game, Meld, Opening, best_opening
from okey_env.rules.notation import Tiles
from okey_env.rules.okey101.view import Minimum
from okey_env.rules.rulesets import get_ruleset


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


@dataclass(frozen=True)
class OpeningAdvice:
    """A typed rack of 101 that has yet to open, and what to do with it.

    Attributes:
        opening: The best that the rack can lay, with the offered tile if that is to be taken.
        turn: The moves to make, in order. They end with a discard, or with a draw.
        discards: Best first, for 22 tiles that cannot open.
    """

    hand: tuple[str, ...]
    indicator: str
    seen: tuple[str, ...]
    offered: str | None
    opening: Opening
    minimum: Minimum
    turn: tuple[Hint, ...]
    discards: tuple[OpeningProspect, ...]

    @property
    def hint(self) -> Hint:
        return self.turn[0]

    @property
    def discard(self) -> str | None:
        return self.turn[-1].tile


@overload
def advise(
    tiles: Tiles, indicator: str, seen: Tiles = (), offered: str | None = None
) -> Advice: ...
@overload
def advise(
    tiles: Tiles, indicator: str, seen: Tiles = (), offered: str | None = None, *, game: str
) -> Advice | OpeningAdvice: ...
def advise(
    tiles: Tiles,
    indicator: str,
    seen: Tiles = (),
    offered: str | None = None,
    *,
    game: str = "classic",
) -> Advice | OpeningAdvice:
    """Advice for 14 or 15 tiles, or in 101 for 21 or 22.

    `seen` is all else on show but the indicator and the offer.
    """
    rules = get_ruleset(game)
    typed = read_typed(tiles, indicator, seen, offered, min(rules.deal_class.rack_sizes))
    return _opening_advice(typed) if rules.name == Game.rules else _classic_advice(typed)


def _classic_advice(typed: Typed) -> Advice:
    position = Position(typed.hand, typed.indicator, typed.unseen, typed.offered)
    hint = classic.hint_for(position)
    moving = position.after_taking() if hint.action == TAKE else position
    discards = () if moving.must_draw else moving.discards()
    analysis = analyse(typed.hand, typed.indicator)
    return Advice(typed.hand, typed.indicator, typed.seen, typed.offered, analysis, hint, discards)


def _opening_advice(typed: Typed) -> OpeningAdvice:
    hand, indicator, seen, offered, unseen = typed
    start = Game(deal=Deal.around(hand, indicator, seat=int(len(hand) < max(Deal.rack_sizes))))
    view = start.view()
    rack = (*hand, offered) if offered else hand
    opening = best_opening(rack, indicator, including=offered)
    melds = _enough(opening, view.minimum)
    discards: tuple[OpeningProspect, ...] = ()
    if melds and len(rack) == max(Deal.rack_sizes):
        game = Game(deal=Deal.around(rack, indicator))
        turn = okey101.opening_turn(game, melds, offered)
    elif len(hand) < max(Deal.rack_sizes):
        opening = best_opening(hand, indicator)
        waiting = okey101.opening_prospect(hand, None, indicator, unseen, view.minimum)
        turn = (Hint(DRAW, "draw_to_open", None, view.okey, waiting),)
    else:
        left = (
            okey101.opening_prospect(hand, tile, indicator, unseen, view.minimum)
            for tile in dict.fromkeys(hand)
            if tile not in view.costly
        )
        discards = tuple(sorted(left, key=lambda each: _promise(each, view.okey), reverse=True))
        tile = str(discards[0].discard)
        turn = (Hint(view.discard_action(tile), "discard_to_open", tile, view.okey, discards[0]),)
    return OpeningAdvice(hand, indicator, seen, offered, opening, view.minimum, turn, discards)


def _enough(opening: Opening, minimum: Minimum) -> tuple[Meld, ...]:
    """What to open with, if anything. Melds come first, since pairs double what is left."""
    if opening.value >= minimum.value:
        return opening.melds
    return opening.pair_melds if opening.pairs >= minimum.pairs else ()


def _promise(left: OpeningProspect, okey: str) -> tuple[float, ...]:
    """Among equals the lowest number goes, as it would add least to an opening."""
    number = int(str(left.discard)[1:] or okey[1:])  # A false joker has the okey's.
    return left.helping, left.next_value, left.pairs, -number
