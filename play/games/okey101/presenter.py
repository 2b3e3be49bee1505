"""`Presenter101` says how Okey 101 sorts a rack and shows a view."""

from collections.abc import Sequence

from agents.okey101.coach import hinted_finish
from okey_env.okey101 import Game, Outcome, View
from okey_env.util.words import Message
from play.assets.wording import Words
from play.games.okey101.board import lay_out_board
from play.games.okey101.layout import LAYOUT, OPEN_LAYOUT
from play.games.okey101.melds import (
    best_melds,
    forms_allowed,
    melds_laid,
    melds_on_rack,
    near_melds,
)
from play.table.layout import OWN_CHAIR, LaidMeld
from play.table.narration import winner_line
from play.table.presenter import Form, Presenter, in_order, without
from play.table.rack import Groups, Mark, Rack
from play.table.scene import Plate, by_chair, finish_kind, seat_at

_MIN_PAIRS_TO_MARK = 3  # Before opening, fewer pairs than this are chance, and not a plan.


class Presenter101(Presenter):
    layout = LAYOUT
    open_layout = OPEN_LAYOUT

    def find_melds(
        self, view: View, form: Form | None, hand: tuple[str, ...]
    ) -> tuple[Groups, Groups]:
        form = form or view.opened[view.seat] or "melds"
        melds = [meld.printed for meld in best_melds(view, form, hand)]
        if form == "pairs":
            return melds, ()
        return melds, near_melds(without(hand, melds), view.okey)

    def advised_groups(
        self, view: View, form: Form | None = None, hand: Sequence[str] | None = None
    ) -> tuple[Groups, Groups]:
        """Return the melds of the hinted finish if there is one, and otherwise the best count."""
        moves = hinted_finish(view)
        if not moves:
            return self.best_groups(view, form, hand)
        rehearsal = Game.rehearsal(view)
        for move in moves:
            rehearsal.play(move)
        after = rehearsal.view(view.seat)
        lays = [event for event in after.history[-len(moves) :] if event.kind == "lay"]
        laid = [meld for event in lays for meld in melds_laid(event, view)]
        finishing_forms = {after.opened[view.seat], *(laid_form for laid_form, _ in laid)}
        if form is not None and form not in finishing_forms:
            return self.best_groups(view, form, hand)
        return _held_parts([tiles for _, tiles in laid], in_order(view.hand, view.okey))

    def marks(self, rack: Rack, view: View) -> list[Mark]:
        found = melds_on_rack(rack, view.indicator)
        forms = forms_allowed(view)
        marks = []
        if "melds" in forms:
            marks += [Mark(slots, meld.value) for slots, meld in found["melds"]]
        pairs_matter = view.opened[view.seat] or len(found["pairs"]) >= _MIN_PAIRS_TO_MARK
        if "pairs" in forms and pairs_matter:
            marks += [Mark(slots) for slots, _ in found["pairs"]]
        return marks

    def ending(
        self, outcome: Outcome, view: View, names: Sequence[str], words: Words, own: bool = True
    ) -> list[str]:
        if outcome.winner is None:
            why = "four_pairs" if outcome.ending == "pairs" else "stock_out"
            return [words("nobody_finished"), words(why)]
        kind = finish_kind(outcome)
        how = words(f"finish_{kind}")
        if outcome.elden:
            how = words("finish_elden" if kind == "melds" else "finish_elden_too", how=how)
        return [winner_line("finishes", outcome.winner, view, names, words, own), how]

    def board(self, view: View) -> Sequence[LaidMeld]:
        return lay_out_board(view)

    def plates(self, plates: Sequence[Plate], view: View, words: Words) -> list[Plate]:
        filled_in = []
        for chair, plate in enumerate(plates):
            seat = seat_at(chair, view)
            filled_in.append(
                plate._replace(
                    detail=words.say(opening_of(view, seat) or plate.detail),
                    penalty=view.penalties[seat],
                    rack_size=view.rack_sizes[seat],
                )
            )
        return filled_in

    def area_notes(
        self, view: View, names: Sequence[str], words: Words, own: bool = True
    ) -> Sequence[str]:
        notes = []
        for chair, opened_with in enumerate(by_chair(view.opened, view.seat)):
            key = "not_open_you" if own and chair == OWN_CHAIR else "not_open"
            notes.append("" if opened_with else words(key, name=names[chair]))
        return notes


def opening_of(view: View, seat: int) -> Message | None:
    """Return the words for a seat's opening, or None if the seat is not open."""
    form = view.opened[seat]
    return Message(f"opened_{form}", size=view.openings[seat]) if form else None


def _held_parts(melds: Groups, hand: Sequence[str]) -> tuple[Groups, Groups]:
    """Return what the hand holds of each meld, and its other tiles.

    A meld may lack an okey that is still to come to the rack, by a swap.
    """
    rest = list(hand)
    parts = []
    for meld in melds:
        part = []
        for tile in meld:
            if tile in rest:
                rest.remove(tile)
                part.append(tile)
        if part:
            parts.append(part)
    return parts, [rest]
