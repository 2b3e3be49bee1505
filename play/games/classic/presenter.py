"""`ClassicPresenter` says how classic Okey sorts a rack and shows a view."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from okey_env import Analysis, Outcome, View, analyse, is_meld
from okey_env.engine.tiles import COLOURS, NUMBERS
from play.assets.wording import Words
from play.games.classic.layout import LAYOUT
from play.table.narration import winner_line
from play.table.presenter import Declared, Form, Presenter, Rank, rank, without
from play.table.rack import Groups, Mark, Rack
from play.table.scene import finish_kind

_MIN_PAIRS_TO_MARK = 4  # Fewer pairs than this are chance, and not a plan.
_MIN_MELD_SIZE = 3
_HIGH_ONE = NUMBERS + 1  # A 1 that follows a 13 counts as this number.
_analyse = lru_cache(maxsize=256)(analyse)  # It is too slow to repeat for every frame.


class ClassicPresenter(Presenter):
    layout = LAYOUT
    open_layout = LAYOUT

    def find_melds(
        self, view: View, form: Form | None, hand: tuple[str, ...]
    ) -> tuple[Groups, Groups]:
        analysis = analysed(view, form)
        melds = list(analysis.melds)
        is_by_pairs = form == "pairs" or any(len(meld) == 2 for meld in melds)
        rest = without(hand, melds)
        # Among racks equally near to a finish, the solver may choose one that breaks up a meld.
        while not is_by_pairs and (meld := _longest_meld_in(rest, view)):
            melds.append(meld)
            rest = without(rest, [meld])
        near_melds = []
        for group in analysis.partial:
            # The solver also pairs up tiles that are two short of a meld, which no player would.
            is_near = view.okey in group or is_meld([*group, view.okey], indicator=view.indicator)
            if is_near and Counter(group) <= Counter(rest):
                near_melds.append(group)
                rest = without(rest, [group])
        return melds, near_melds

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
        analysis, spare = finish_of(view, outcome, spare)
        return Declared(analysis.melds, spare, outcome.okey_finish)


def _longest_meld_in(tiles: Sequence[str], view: View) -> tuple[str, ...]:
    """Return the longest run or group that some tiles hold without an okey, or else nothing."""
    tile_of_rank = {rank(tile, view.okey): tile for tile in tiles if tile != view.okey}
    candidates = []
    for colour, number in sorted(tile_of_rank):
        group = [Rank(each, number) for each in range(COLOURS)]
        candidates.append([each for each in group if each in tile_of_rank])
        run = [Rank(colour, 1 if n == _HIGH_ONE else n) for n in range(number, _HIGH_ONE + 1)]
        candidates.append(list(takewhile(tile_of_rank.__contains__, run[:NUMBERS])))
    longest = max(candidates, key=len, default=[])
    return tuple(tile_of_rank[each] for each in longest) if len(longest) >= _MIN_MELD_SIZE else ()


def analysed(view: View, form: Form | None = None) -> Analysis:
    return _analyse(view.hand, indicator=view.indicator, by=form)


def analysed_without(view: View, spare: str, form: Form | None = None) -> Analysis:
    return _analyse(tuple(without(view.hand, [[spare]])), indicator=view.indicator, by=form)


def finish_of(view: View, outcome: Outcome, chosen: str | None = None) -> tuple[Analysis, str]:
    """Return the winner's melds and spare tile: the chosen one, unless another finish paid more."""
    if chosen and not outcome.okey_finish:
        analysis = analysed_without(view, chosen, "pairs" if outcome.pairs else "melds")
        if not analysis.loose:
            return analysis, chosen
    analysis = analysed(view)
    return analysis, analysis.loose[0]


@lru_cache(maxsize=64)
def _marks(rack: Rack, indicator: str, okey: str) -> list[Mark]:
    melds = []
    pairs = []
    for slots in rack.groups():
        tiles = [piece.tile for piece in rack.pieces_at(slots)]
        if len(tiles) == 2 and (tiles[0] == tiles[1] or okey in tiles):
            pairs.append(Mark(slots))
        elif len(tiles) > 2 and is_meld(tiles, indicator=indicator) and _is_in_order(tiles, okey):
            melds.append(Mark(slots))
    return melds + pairs if len(pairs) >= _MIN_PAIRS_TO_MARK else melds


def _is_in_order(meld: Sequence[str], okey: str) -> bool:
    """Return whether a meld stands as it reads: a group in any order, or a run up or down."""
    numbers = {rank(tile, okey).number for tile in meld if tile != okey}
    is_group = len(numbers) == 1 and len(meld) <= COLOURS
    return is_group or _is_ascending(meld, okey) or _is_ascending(meld[::-1], okey)


def _is_ascending(run: Sequence[str], okey: str) -> bool:
    """Return whether a run counts up from left to right, with each okey in a gap."""
    last_place = len(run) - 1
    first_numbers = set()  # Each tile's place implies a number for the run's first tile.
    for place, tile in enumerate(run):
        if tile != okey:
            number = rank(tile, okey).number
            if number == 1 and place == last_place:
                number = _HIGH_ONE
            first_numbers.add(number - place)
    return len(first_numbers) == 1 and 1 <= first_numbers.pop() <= _HIGH_ONE - last_place
