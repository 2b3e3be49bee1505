"""How classic Okey reads a rack and shows a view."""

from collections.abc import Sequence
from functools import lru_cache

from okey_env import Analysis, Outcome, View, analyse, is_meld
from play.games.classic.layout import LAYOUT
from play.table.narration import winner_line
from play.table.rack import Groups, Mark, Rack
from play.table.scene import finish_kind
from play.table.table_rules import Declared, Form, TableRules, rank, without
from play.wording import Words

_PAIRS_WORTH_MARKING = 4
_analyse = lru_cache(maxsize=256)(analyse)  # Too slow to repeat for every frame.


class Table(TableRules):
    layout = LAYOUT

    def best(self, view: View, form: Form | None, hand: tuple[str, ...]) -> tuple[Groups, Groups]:
        analysis = analysed(view, form)
        # The solver also pairs up tiles that are two short of a meld, which no player would.
        near = [
            group
            for group in analysis.partial
            if view.okey in group or is_meld([*group, view.okey], indicator=view.indicator)
        ]
        return analysis.melds, near

    def marks(self, rack: Rack, view: View) -> list[Mark]:
        return _marks(rack, view.indicator, view.okey)

    def ending(
        self, outcome: Outcome, view: View, names: Sequence[str], words: Words, own: bool = True
    ) -> list[str]:
        if outcome.winner is None:
            return [words("drawn"), words("too_long" if outcome.truncated else "stock_out")]
        who = winner_line("wins", outcome.winner, view, names, words, own)
        return [who, words(f"finish_{finish_kind(outcome)}")]

    def declared(
        self, view: View, outcome: Outcome | None, spare: str | None = None
    ) -> Declared | None:
        if outcome is None or outcome.winner != view.seat:
            return None
        analysis, tile = finish_of(view, outcome, spare)
        return Declared(analysis.melds, tile, outcome.okey_finish)


def analysed(view: View, form: Form | None = None) -> Analysis:
    return _analyse(view.hand, indicator=view.indicator, by=form)


def analysed_without(view: View, spare: str, form: Form | None = None) -> Analysis:
    return _analyse(tuple(without(view.hand, [[spare]])), indicator=view.indicator, by=form)


def finish_of(view: View, outcome: Outcome, chosen: str | None = None) -> tuple[Analysis, str]:
    """The winner's melds and spare tile: the one they chose, unless another finish paid more."""
    if chosen and not outcome.okey_finish:
        analysis = analysed_without(view, chosen, "pairs" if outcome.pairs else "melds")
        if not analysis.loose:
            return analysis, chosen
    return analysed(view), analysed(view).loose[0]


@lru_cache(maxsize=64)
def _marks(rack: Rack, indicator: str, okey: str) -> list[Mark]:
    melds, pairs = [], []
    for slots in rack.groups():
        tiles = [piece.tile for piece in rack.at(slots)]
        if len(tiles) == 2 and (tiles[0] == tiles[1] or okey in tiles):
            pairs.append(Mark(slots))
        elif len(tiles) > 2 and is_meld(tiles, indicator=indicator) and _in_order(tiles, okey):
            melds.append(Mark(slots))
    return melds + (pairs if len(pairs) >= _PAIRS_WORTH_MARKING else [])


def _in_order(meld: Sequence[str], okey: str) -> bool:
    """A group may stand in any order. A run reads up or down, with each okey in a gap."""
    for tiles in (meld, meld[::-1]):
        numbers = {place: rank(tile, okey)[1] for place, tile in enumerate(tiles) if tile != okey}
        if len(set(numbers.values())) == 1 and len(tiles) <= 4:
            return True
        last = len(tiles) - 1
        starts = {(14 if (n, place) == (1, last) else n) - place for place, n in numbers.items()}
        if len(starts) == 1 and 1 <= min(starts) <= 14 - last:
            return True
    return False
