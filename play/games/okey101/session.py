"""The player's turn in Okey 101: laying what is arranged, adding, swapping, and the last tile."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from math import dist

from agents.okey101.coach import hinted_finish
from agents.okey101.finishing import finishing_turn
from okey_env.okey101 import ACTIONS, PENALTY, Meld, View
from play.buttons import Button, Count
from play.games.okey101.melds import (
    form_of,
    lay_move,
    on_rack,
    open_forms,
    rack_cost,
    size_of,
)
from play.games.okey101.table import Table
from play.games.okey101.table_moves import bridging_spots, single_spots, why_not
from play.geometry import Box, Point
from play.session.hand_session import HandSession
from play.session.moves import Guide, News, Question, RefusedError, Spot
from play.table.rack import Piece
from play.table.scene import chair_of
from play.table.table_rules import FORMS, Form
from play.table.views import history_of
from play.wording import Message, Words

_ADD_ALL, _TAKE_BACK, _HINT = Box(756, 534, 104, 43), Box(868, 534, 134, 43), Box(1010, 534, 94, 43)
_CENTRE = Box(186, 105, 910, 475)


class Session(HandSession[View]):
    table = Table()

    @property
    def is_open(self) -> bool:
        return self.view.opened[self.seat] is not None

    def arranged(self, form: Form) -> list[Meld]:
        return [meld for _, meld in on_rack(self.rack, self.view.indicator)[form]]

    def may_lay(self, form: Form) -> bool:
        melds = self.arranged(form)
        return bool(melds) and self.may_discard and self.position.allows(lay_move(melds))

    def _minimum(self, form: Form) -> int:
        return 0 if self.is_open else self.view.minimum[FORMS.index(form)]

    def _finishing(self) -> tuple[str, ...]:
        return hinted_finish(self.view) if self.may_discard else ()

    def _can_lay_to_finish(self) -> bool:
        return self.may_discard and len(finishing_turn(self.view) or ()) > 1

    def lay(self, form: Form) -> None:
        """Exactly what is arranged."""
        self.require_turn(to_draw=False)
        melds, need = self.arranged(form), self._minimum(form)
        if not melds:
            raise RefusedError(f"no_{form}")
        if size_of(melds) < need and not self.may_lay(form):  # Laying all at once needs no minimum.
            raise RefusedError(f"short_{form}", have=size_of(melds), need=need)
        stretches = on_rack(self.rack, self.view.indicator)[form]
        self.play(lay_move(melds), self.rack.at(slot for slots, _ in stretches for slot in slots))

    def put_down(self, pieces: Sequence[Piece], point: Point) -> None:
        """The last tile finishes. In the player's own area, a tile lays all that is arranged."""
        if self.finishes_with(pieces[0]) and _CENTRE.holds(point):
            self.finish(pieces[0])
        elif self.table.layout.meld_areas[0].holds(point):
            found = on_rack(self.rack, self.view.indicator)
            melds = {self.rack.at(slots): meld for form in FORMS for slots, meld in found[form]}
            own = next((meld for held, meld in melds.items() if pieces[0] in held), None)
            if own and self.is_open and len(pieces) > 1:
                self.play(lay_move([own]), pieces)
            else:
                self.lay(form_of(own) if own else "melds")

    def require_adding(self) -> None:
        super().require_adding()
        if not self.is_open:
            raise RefusedError("open_first")

    def spots(self, piece: Piece) -> list[Spot]:
        if not self.is_open:
            return []
        single = single_spots(self.view, piece)
        if piece != self.picked_up:
            return single
        bridges, direct = bridging_spots(self.view, piece, self.rack), {s.meld for s in single}
        return single + [spot for spot in bridges if spot.meld not in direct]

    def put_on(self, piece: Piece, meld: int, point: Point) -> None:
        """Where a tile fits in two ways, a drop on the meld swaps, and one past its end adds."""
        fitting = [spot for spot in self.spots(piece) if spot.meld == meld]
        if self.finishes_with(piece):
            self.finish(piece)
            return
        self.require_adding()
        if not fitting:
            raise why_not(self.view, piece.tile, meld)
        inside = self.table.laid(self.view)[meld].box.holds(point)
        spot = min(fitting, key=lambda s: (not (s.swaps and inside), dist(s.box.centre, point)))
        self.play(spot.move, spot.pieces)

    def _next_adds(self) -> Iterator[Spot]:
        """Swaps first. An okey is worth too much to be spent without being asked."""
        if self.may_discard and self.is_open and len(self.hand) > 1:
            owed = self.picked_up
            pieces = [owed] if owed else [piece for _, piece in self.rack.placed()]
            spots = (s for p in pieces if p.tile != self.view.okey for s in self.spots(p))
            yield from sorted(spots, key=lambda spot: not spot.swaps)

    def add_all(self) -> None:
        """İşle. Tiles that stand in a meld on the rack are added only when nothing else is."""
        self.require_adding()
        if self._can_lay_to_finish():
            self._add_toward_the_finish()
            return
        if not any(self._next_adds()):
            raise RefusedError("nothing_fits")
        spared = set(self.rack.at(slot for mark in self.marks(self.rack) for slot in mark.slots))

        def wanted() -> Iterator[Spot]:
            return (s for s in self._next_adds() if s.swaps or s.pieces[0] not in spared)

        if not any(wanted()):
            spared.clear()
        while spot := next(wanted(), None):
            self.play(spot.move, spot.pieces)

    def _add_toward_the_finish(self) -> None:
        """Only the finish's own adds and swaps, since any other may strand a tile."""

        def keeps_it(move: str) -> bool:
            after = self.position.allows(move) and self.position.after(move).view(self.seat)
            return bool(after and after.history[-1].kind != "lay" and finishing_turn(after))

        before = self.pending
        while move := next(filter(keeps_it, self._finishing()[:-1]), None):
            self.play(move, self.guide(move).pieces)
        if self.pending == before:
            raise RefusedError("lay_to_finish")

    def costly(self) -> list[Piece]:
        tiles = () if self.over else self.view.costly
        return [piece for _, piece in self.rack.placed() if piece.tile in tiles]

    def require_discard(self) -> None:
        super().require_discard()
        if self.may_put_back:
            raise RefusedError("use_or_put_back")

    def question(self, piece: Piece) -> Question | None:
        if self._can_lay_to_finish():
            return Question(Message("throws_win"), could_finish=True)
        if piece.tile not in self.view.costly:
            return None
        key = "costs_okey" if piece.tile == self.view.okey else "costs_fitting"
        return Question(Message(key, penalty=PENALTY))

    def finishes_with(self, piece: Piece) -> bool:
        return self.may_discard and len(self.hand) == 1

    def finish(self, spare: Piece | None = None) -> None:
        self.require_turn(to_draw=False)
        moves = self._finishing() if spare is None else [spare.tile] * (len(self.hand) == 1)
        if not moves:
            raise RefusedError("lay_all_first")
        for move in moves:
            self.play(move, self.guide(move).pieces)

    def guide(self, move: str) -> Guide:
        if move in ("draw", "take") or move in self.hand:
            return super().guide(move)
        after = self.position.after(move).view(self.seat)
        event = history_of(after)[-1]
        pieces = self.pieces_for(event.tiles, melded=event.kind == "lay")
        if event.kind != "lay":
            box = self.table.laid(self.view)[event.melds[0]].box
            return Guide(pieces, [box.inset(3)], on_table=True)
        melds = [after.melds[number] for number in event.melds]
        count = self._count(form_of(melds[0]), melds, True)
        return Guide(pieces, (), [f"open_{form_of(melds[0])}"], True, count)

    def prompt(self, assisted: bool) -> tuple[str, bool]:
        trying = self.position.trying
        if self.may_put_back:
            return ("cannot_use", True) if trying and assisted else ("use_or_put_back", False)
        if len(self.hand) == 1:
            return "last_tile", True
        ready = [form for form in FORMS if assisted and not self.is_open and self.may_lay(form)]
        if ready:
            short = size_of(self.arranged(ready[0])) < self._minimum(ready[0])
            return "may_open_elden" if short else "may_open", True
        if self.view.last_discard:
            return "last_throw", True
        return "may_add" if self.is_open else "must_arrange", False

    def _count(self, form: Form, melds: Sequence[Meld], enough: bool) -> Count:
        have, need = size_of(melds), self._minimum(form)
        if need:
            return Count(f"{have} / {need}", min(1, have / need), enough or have >= need)
        return Count(str(have) if form in open_forms(self.view) else "–", enough=enough)

    def controls(self, words: Words, hint: Button | None, assisted: bool) -> list[Button]:
        buttons, own = [], self.view.opened[self.seat]
        for form, box, key in zip(FORMS, self.table.layout.side_buttons[2:], "oc", strict=True):
            lit = self.may_lay(form) if assisted else self.may_discard
            label, lay = words(f"{'lay' if own else 'open'}_{form}"), partial(self.lay, form)
            count = self._count(form, self.arranged(form), lit)
            if form == own:
                count = Count(words("rack_cost", points=rack_cost(self.view)))
            button = Button(f"open_{form}", box, label, lay, "primary", (key,), lit)
            buttons.append(button._replace(counter=count if assisted else None))
        adds = any(self._next_adds()) if assisted else self.may_discard and self.is_open
        undoes = self.may_unsort or (bool(self.pending) and not self.may_put_back)
        undo = words("undo" if self.may_unsort else "take_back")
        return [
            *buttons,
            Button("add_all", _ADD_ALL, words("add_all"), self.add_all, "primary", ("i",), adds),
            Button("take_back", _TAKE_BACK, undo, self.undo, enabled=undoes, repeats=True),
            *([hint._replace(box=_HINT)] if hint else []),
        ]

    def news(self, names: Sequence[str]) -> dict[Hashable, News]:
        view, found = self.view, dict[Hashable, News]()

        def penalty(key: str, seat: int, points: int) -> News:
            chair = chair_of(seat, view)
            who = {"name": names[chair], "taker": names[(chair + 1) % 4]}
            ending = "_you" if chair == 0 else "_by_you" * (key == "fed" and chair == 3)
            remark = Message(key + ending, points=points, **who)
            return News(chair, Message("shout_penalty", points=points), remark, "penalty")

        for seat, (form, fine) in enumerate(zip(view.opened, view.feeding_fines, strict=True)):
            if fine:
                found["fed", seat] = penalty("fed", seat, fine)
            if form:
                shout = Message(f"shout_{form}", size=view.openings[seat])
                found["opened", seat] = News(chair_of(seat, view), shout)
        for number, event in enumerate(history_of(view)):
            if event.penalty:
                found[number] = penalty("penalised", event.seat, event.penalty)
        return found

    def warm_up(self) -> None:
        super().warm_up()
        view = self.view
        _ = view.fits(view.okey), view.costly, view.minimum, view.bridges()
        view.text_of(ACTIONS - 1)
