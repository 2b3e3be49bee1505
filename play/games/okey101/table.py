"""How Okey 101 reads a rack and shows a view."""

from collections import Counter
from collections.abc import Sequence

from agents.okey101.coach import hinted_finish
from okey_env.okey101 import Game, Outcome, View
from play.games.okey101.layout import LAYOUT
from play.games.okey101.meld_places import laid
from play.games.okey101.melds import best_melds, melds_laid, near_melds, on_rack, open_forms
from play.table.layout import LaidMeld
from play.table.narration import winner_line
from play.table.rack import Groups, Mark, Rack
from play.table.scene import Plate, by_chair, finish_kind
from play.table.table_rules import Form, TableRules, in_order, without
from play.wording import Message, Words

_PAIRS_WORTH_MARKING = 3  # Before opening.


class Table(TableRules):
    layout = LAYOUT

    def best(self, view: View, form: Form | None, hand: tuple[str, ...]) -> tuple[Groups, Groups]:
        form = form or view.opened[view.seat] or "melds"
        melds = best_melds(view, form, hand)
        return melds, near_melds(without(hand, melds), view.okey) if form == "melds" else ()

    def advised(
        self, view: View, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> tuple[Groups, Groups]:
        """A finish comes before the highest count."""
        if not (moves := hinted_finish(view)):
            return self.grouped(view, form, hand)
        game = Game.rehearsal(view)
        for move in moves:
            game.play(move)
        after = game.view(view.seat)
        events = (event for event in after.history[-len(moves) :] if event.kind == "lay")
        laid = [meld for event in events for meld in melds_laid(event, view)]
        if form not in (None, after.opened[view.seat], *(form for form, _ in laid)):
            return self.grouped(view, form, hand)
        melds, rest = [], in_order(view.hand, view.okey)
        for _, tiles in laid:
            held = Counter(tiles) & Counter(rest)  # An okey may be still to come, by a swap.
            melds.append(without(tiles, [[*(Counter(tiles) - held).elements()]]))
            rest = without(rest, melds[-1:])
        return list(filter(None, melds)), [rest]

    def marks(self, rack: Rack, view: View) -> list[Mark]:
        found, forms = on_rack(rack, view.indicator), open_forms(view)
        melds = [Mark(slots, meld.value) for slots, meld in found["melds"] if "melds" in forms]
        pairs = [Mark(slots) for slots, _ in found["pairs"] if "pairs" in forms]
        return melds + pairs * bool(len(pairs) >= _PAIRS_WORTH_MARKING or view.opened[view.seat])

    def ending(
        self, outcome: Outcome, view: View, names: Sequence[str], words: Words, own: bool = True
    ) -> list[str]:
        if outcome.winner is None:
            all_pairs = outcome.ending == "pairs"
            return [words("nobody_finished"), words("four_pairs" if all_pairs else "stock_out")]
        how = words(f"finish_{finish_kind(outcome)}")
        if outcome.elden:
            how = words("finish_elden" + "_too" * (finish_kind(outcome) != "melds"), how=how)
        return [winner_line("finishes", outcome.winner, view, names, words, own), how]

    def laid(self, view: View) -> Sequence[LaidMeld]:
        return laid(view)

    def plates(self, plates: Sequence[Plate], view: View, words: Words) -> list[Plate]:
        return [
            plate._replace(
                detail=words.say(opening_of(view, seat) or plate.detail),
                penalty=view.penalties[seat],
                tiles=view.rack_sizes[seat],
            )
            for plate, seat in zip(plates, by_chair(range(4), view.seat), strict=True)
        ]

    def area_notes(
        self, view: View, names: Sequence[str], words: Words, own: bool = True
    ) -> Sequence[str]:
        keys = ["not_open_you" if own else "not_open", *["not_open"] * 3]
        return [
            "" if form else words(key, name=name)
            for form, key, name in zip(by_chair(view.opened, view.seat), keys, names, strict=True)
        ]


def opening_of(view: View, seat: int) -> Message | None:
    form = view.opened[seat]
    return Message(f"opened_{form}", size=view.openings[seat]) if form else None
