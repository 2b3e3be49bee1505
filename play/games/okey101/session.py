"""`Session` adds 101's own part of the player's turn: laying, adding, swapping and finishing."""

from collections.abc import Hashable, Sequence
from functools import partial
from math import dist

from agents.okey101.coach import hinted_finish
from agents.okey101.finishing import finishing_turn
from okey_env.okey101 import ACTIONS, PENALTY, Meld, View
from okey_env.util.words import Message
from play.assets.wording import Words
from play.games.okey101 import layout
from play.games.okey101.melds import (
    RackMeld,
    best_melds,
    form_of,
    forms_allowed,
    lay_move,
    melds_on_rack,
    rack_cost,
    size_of,
)
from play.games.okey101.news import news_of
from play.games.okey101.presenter import Presenter101
from play.games.okey101.spots import bridging_spots, refusal_for, single_spots
from play.session.hand_session import HandSession
from play.session.moves import Guide, News, Question, RefusedError, Spot
from play.table.buttons import Button, Count
from play.table.geometry import Box, Point
from play.table.layout import OWN_CHAIR
from play.table.presenter import FORMS, Form
from play.table.rack import Piece
from play.table.views import history_of

_KEY_TO_LAY = {"melds": "o", "pairs": "c"}


class Session(HandSession[View]):
    """A hand of 101 as the player plays it, with the moves that put tiles on the board."""

    presenter = Presenter101()

    @property
    def is_open(self) -> bool:
        return self.view.opened[self.seat] is not None

    # Laying melds.

    def _rack_melds(self, form: Form) -> list[RackMeld]:
        return melds_on_rack(self.rack, self.view.indicator)[form]

    def arranged_melds(self, form: Form) -> list[Meld]:
        """Return the melds or pairs that stand on the rack, with gaps around them."""
        return [rack_meld.meld for rack_meld in self._rack_melds(form)]

    def may_lay(self, form: Form) -> bool:
        melds = self.arranged_melds(form)
        return bool(melds) and self.may_discard and self.position.allows(lay_move(melds))

    def _minimum(self, form: Form) -> int:
        if self.is_open:
            return 0
        minimum = self.view.minimum
        return minimum.pairs if form == "pairs" else minimum.value

    def lay(self, form: Form) -> None:
        """Lay exactly the melds or pairs that are arranged."""
        self.require_turn(to_draw=False)
        melds = self.arranged_melds(form)
        minimum = self._minimum(form)
        if not melds:
            raise RefusedError(f"no_{form}")
        # The rules may allow less than the minimum, since laying the whole rack needs none.
        if size_of(melds) < minimum and not self.may_lay(form):
            raise RefusedError(f"short_{form}", have=size_of(melds), need=minimum)
        slots = [slot for rack_meld in self._rack_melds(form) for slot in rack_meld.slots]
        self.play(lay_move(melds), self.rack.pieces_at(slots))

    def drop_on_felt(self, pieces: Sequence[Piece], point: Point) -> None:
        """Finish with a last tile in the centre, or lay melds in the player's own area.

        Any tile dropped there lays all that is arranged. An open player may also drop one meld.
        """
        if self.finishes_with(pieces[0]) and layout.CENTRE.holds(point):
            self.finish(pieces[0])
        elif layout.LAYOUT.meld_areas[OWN_CHAIR].holds(point):
            meld = self._arranged_meld_with(pieces[0])
            if meld and self.is_open and len(pieces) > 1:
                self.play(lay_move([meld]), pieces)
            else:
                self.lay(form_of(meld) if meld else "melds")

    def _arranged_meld_with(self, piece: Piece) -> Meld | None:
        for form in FORMS:
            for slots, meld in self._rack_melds(form):
                if piece in self.rack.pieces_at(slots):
                    return meld
        return None

    # Adding to melds, and swapping for their okeys.

    def require_adding(self) -> None:
        super().require_adding()
        if not self.is_open:
            raise RefusedError("open_first")

    def spots_for(self, piece: Piece) -> list[Spot]:
        if not self.is_open:
            return []
        spots = single_spots(self.view, piece)
        if piece != self.taken_piece:
            return spots
        melds_reached = {spot.meld for spot in spots}
        bridges = bridging_spots(self.view, piece, self.rack)
        return spots + [spot for spot in bridges if spot.meld not in melds_reached]

    def drop_on_meld(self, piece: Piece, meld: int, point: Point) -> None:
        """Play a tile onto a meld of the board.

        Where the tile fits in two ways, a drop on the meld swaps, and a drop past its end adds.
        """
        if self.finishes_with(piece):
            self.finish(piece)
            return
        self.require_adding()
        spots = [spot for spot in self.spots_for(piece) if spot.meld == meld]
        if not spots:
            raise refusal_for(self.view, piece.tile, meld)
        if self.presenter.board(self.view)[meld].box.holds(point):
            spots = [spot for spot in spots if spot.swaps] or spots
        nearest = min(spots, key=lambda spot: dist(spot.box.centre, point))
        self.play(nearest.move, nearest.pieces)

    def _possible_adds(self) -> list[Spot]:
        """Return what Add all could do next, swaps first. An okey is never spent unasked."""
        if not (self.may_discard and self.is_open and len(self.hand) > 1):
            return []
        taken_piece = self.taken_piece
        pieces = [taken_piece] if taken_piece else [piece for _, piece in self.rack.placed()]
        okey = self.view.okey
        spots = [spot for piece in pieces if piece.tile != okey for spot in self.spots_for(piece)]
        return sorted(spots, key=lambda spot: not spot.swaps)

    def add_all(self) -> None:
        """Make every swap and add (İşle). A meld on the rack is broken only as a last resort."""
        self.require_adding()
        if self._can_lay_to_finish():
            self._add_toward_the_finish()
            return
        if not self._possible_adds():
            raise RefusedError("nothing_fits")
        marked_slots = [slot for mark in self.marks(self.rack) for slot in mark.slots]
        spared = set(self.rack.pieces_at(marked_slots))
        if self._next_add(spared) is None:
            spared = set()
        while spot := self._next_add(spared):
            self.play(spot.move, spot.pieces)

    def _next_add(self, spared: set[Piece]) -> Spot | None:
        for spot in self._possible_adds():
            if spot.swaps or spot.pieces[0] not in spared:
                return spot
        return None

    def _add_toward_the_finish(self) -> None:
        """Make only the finish's own adds and swaps, since any other may strand a tile."""
        pending_before = self.pending
        while move := self._next_add_of_the_finish():
            self.play(move, self.guide(move).pieces)
        if self.pending == pending_before:
            raise RefusedError("lay_to_finish")

    def _next_add_of_the_finish(self) -> str | None:
        """Return an add or swap of the finishing turn that can be made now and keeps the finish."""
        for move in self._finishing_moves()[:-1]:  # The last move is the discard.
            if self.position.allows(move):
                after = self.position.after(move).view(self.seat)
                if after.history[-1].kind != "lay" and finishing_turn(after):
                    return move
        return None

    # Discarding and finishing.

    def _finishing_moves(self) -> tuple[str, ...]:
        return hinted_finish(self.view) if self.may_discard else ()

    def _can_lay_to_finish(self) -> bool:
        """Return whether this turn can finish the hand, by more than a last discard."""
        return self.may_discard and len(finishing_turn(self.view) or ()) > 1

    def costly_discards(self) -> list[Piece]:
        tiles = () if self.over else self.view.costly
        return [piece for _, piece in self.rack.placed() if piece.tile in tiles]

    def require_discard(self) -> None:
        super().require_discard()
        if self.may_put_back:
            raise RefusedError("use_or_put_back")

    def question_before_discard(self, piece: Piece) -> Question | None:
        is_costly = piece.tile in self.view.costly
        if self._can_lay_to_finish():
            key = "throws_win_fined" if is_costly else "throws_win"
            return Question(Message(key, penalty=PENALTY), could_finish=True)
        if not is_costly:
            return None
        key = "costs_okey" if piece.tile == self.view.okey else "costs_fitting"
        return Question(Message(key, penalty=PENALTY))

    def finishes_with(self, piece: Piece) -> bool:
        return self.may_discard and len(self.hand) == 1

    def finish(self, spare: Piece | None = None) -> None:
        """Throw the rack's last tile, or with none given, play the whole finishing turn."""
        self.require_turn(to_draw=False)
        if spare is None:
            moves = self._finishing_moves()
        else:
            moves = (spare.tile,) if self.finishes_with(spare) else ()
        if not moves:
            raise RefusedError("lay_all_first")
        for move in moves:
            self.play(move, self.guide(move).pieces)

    # What the screen shows.

    def guide(self, move: str) -> Guide:
        if move in ("draw", "take") or move in self.hand:
            return super().guide(move)
        after = self.position.after(move).view(self.seat)
        event = history_of(after)[-1]
        pieces = self.pieces_for(event.tiles, melded=event.kind == "lay")
        if event.kind != "lay":
            box = self.presenter.board(self.view)[event.melds[0]].box
            return Guide(pieces, [box.inset(3)], is_board_move=True)
        melds = [after.melds[number] for number in event.melds]
        form = form_of(melds[0])
        counter = self._counter(form, melds, may_lay=True)
        return Guide(pieces, buttons=[f"open_{form}"], is_board_move=True, counter=counter)

    def prompt(self, assisted: bool) -> tuple[str, bool]:
        if self.may_put_back:
            if assisted and self.position.holds_unusable_take:
                return "cannot_use", True
            return "use_or_put_back", False
        if len(self.hand) == 1:
            return "last_tile", True
        for form in FORMS:
            if assisted and not self.is_open and self.may_lay(form):
                is_short = size_of(self.arranged_melds(form)) < self._minimum(form)
                return ("may_open_elden" if is_short else "may_open"), True
        if self.view.last_discard:
            return "last_throw", True
        return ("may_add" if self.is_open else "must_arrange"), False

    def controls(self, words: Words, hint: Button | None, assisted: bool) -> list[Button]:
        side = layout.LAYOUT.side_buttons
        may_add = bool(self._possible_adds()) if assisted else self.may_discard and self.is_open
        may_undo = self.may_undo_sort or (bool(self.pending) and not self.may_put_back)
        add_all = Button("add_all", layout.ADD_ALL_BUTTON, words("add_all"), self.add_all)
        undo_label = words("undo" if self.may_undo_sort else "take_back")
        take_back = Button("take_back", layout.TAKE_BACK_BUTTON, undo_label, self.undo)
        buttons = [
            self._lay_button("melds", side.upper_right, words, assisted),
            self._lay_button("pairs", side.lower_right, words, assisted),
            add_all._replace(style="primary", keys=("i",), enabled=may_add),
            take_back._replace(enabled=may_undo, repeats=True),
        ]
        if hint:
            buttons.append(hint._replace(box=layout.HINT_BUTTON))
        return buttons

    def _lay_button(self, form: Form, box: Box, words: Words, assisted: bool) -> Button:
        label = words(f"lay_{form}" if self.is_open else f"open_{form}")
        lay = partial(self.lay, form)
        button = Button(f"open_{form}", box, label, lay, "primary", (_KEY_TO_LAY[form],))
        if not assisted:
            return button._replace(enabled=self.may_discard)
        may_lay = self.may_lay(form)
        if form == self.view.opened[self.seat]:
            counter = Count(words("rack_cost", points=rack_cost(self.view)))
        else:
            counter = self._counter(form, self.arranged_melds(form), may_lay)
        if not self.is_open and not self.over:  # The player still has both roads to choose from.
            best = size_of(best_melds(self.view, form, self.hand))
            note = words("could_reach", size=best)
            counter = counter._replace(note=note, note_is_good=best >= self._minimum(form))
        return button._replace(enabled=may_lay, counter=counter)

    def _counter(self, form: Form, melds: Sequence[Meld], may_lay: bool) -> Count:
        size = size_of(melds)
        if minimum := self._minimum(form):
            return Count(f"{size} / {minimum}", min(1, size / minimum), may_lay or size >= minimum)
        return Count(str(size) if form in forms_allowed(self.view) else "–", enough=may_lay)

    def news(self, names: Sequence[str]) -> dict[Hashable, News]:
        return news_of(self.view, names)

    def warm_up(self) -> None:
        super().warm_up()
        view = self.view
        _ = view.fits(view.okey), view.costly, view.minimum, view.bridges()
        view.text_of(ACTIONS - 1)
