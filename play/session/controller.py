"""The controller: what taps, drags and keys do to the tiles."""

from typing import NamedTuple

from play.geometry import Box, Point
from play.session.hand_session import AnySession
from play.session.moves import NeedsConfirmationError, RefusedError, Spot
from play.table.layout import OWN_PILE, SOURCE_PILE, Place, Pose, meld_near
from play.table.motion import Sprite
from play.table.rack import Piece, Rack

STOCK, INDICATOR = Place("stock"), Place("indicator")
SOURCE, OWN = Place("pile", SOURCE_PILE), Place("pile", OWN_PILE)
DIRECTIONS = ("left", "right", "up", "down")
_RAISED = 9
_HELD_SCALE = 1.1
_INCOMING = Piece("", 0)
_REACH, _LIT_REACH = 34, 90  # How far from a meld a tile may be dropped, and from one that it fits.


class Handle(NamedTuple):
    """Touching tiles, held by one of them."""

    pieces: tuple[Piece, ...]
    grabbed: Piece
    turns_over: bool  # A click on it turns an okey over, and selects nothing.


Target = Piece | Place | Handle


class Controller:
    """Nothing changes while a tile is in the air, so a drag can always be called off."""

    def __init__(self, session: AnySession) -> None:
        self.session = session
        self.layout = session.table.layout
        self.selected: Piece | None = None
        self.suggested: Piece | None = None  # By a hint. Enter throws it, unless one is selected.
        self.held: Target | None = None
        self.choices: list[Spot] = []  # Where the keyboard may add a tile; the first is meant.
        self.tableau = session.tableau()
        self._sprites_for: object = None
        self._sprites: list[Sprite] = []

    def moved(self) -> None:
        """Someone has moved, so what was chosen may be gone."""
        self.suggested, self.choices = None, []
        if self.selected not in self.session.rack.slots:
            self.selected = None

    def choose_nothing(self) -> None:
        self.selected, self.choices = None, []

    @property
    def meant(self) -> Piece | None:
        """The tile that a key acts on."""
        meant = (self.selected, self.suggested, self.session.newest)
        return next((piece for piece in meant if piece and piece in self.session.rack.slots), None)

    def _require_meant(self) -> Piece:
        if self.meant is None:
            raise RefusedError("select_first")
        return self.meant

    def _meld_boxes(self) -> dict[int, Box]:
        return dict(enumerate(meld.box for meld in self.session.table.laid(self.session.view)))

    def _fitted(self, piece: Piece) -> dict[int, Box]:
        boxes = self._meld_boxes()
        return {spot.meld: boxes[spot.meld] for spot in self.session.spots(piece)}

    def place_at(self, point: Point, piece: Piece | None = None) -> Place | None:
        """A meld that the piece fits reaches further, but not far onto another meld."""
        boxes = self._meld_boxes()
        on_another = meld_near({n: box.inset(14, 10) for n, box in boxes.items()}, point, 0)
        fitted = piece and meld_near(self._fitted(piece), point, _LIT_REACH)
        nearest = meld_near(boxes, point, _REACH)
        return self.layout.place_at(point) or on_another or fitted or nearest

    def target_at(
        self, point: Point, *, secondary: bool = False, bars: bool = True
    ) -> Target | None:
        """The right button holds all touching tiles, and so does the bar under a meld."""
        rack, place = (
            self.tableau.rack if self.session.over else self.session.rack,
            self.place_at(point),
        )
        if not (place and place.kind == "slot" and (piece := rack.slots[place.number])):
            return None if secondary else place
        [slots] = (slots for slots in rack.groups() if place.number in slots)
        on_bar = bars and point[1] > self.layout.slot_pose(place.number).box.bottom
        if secondary or (on_bar and any(slots == mark.slots for mark in self.session.marks(rack))):
            return Handle(rack.at(slots), piece, secondary)
        return piece

    def tap(self, target: Target, clicks: int, point: Point) -> bool:
        """False if it is a click on a pile that only asks to see the piles."""
        self.choices, session = [], self.session
        if isinstance(target, Handle):
            if not target.turns_over:
                return self.tap(target.grabbed, clicks, point)
            session.turn_over(target.grabbed)
        elif isinstance(target, Piece):
            if target in session.rack.slots and clicks == 1:
                self.selected = None if target == self.selected else target
            elif target in session.rack.slots and clicks == 2:
                self.discard(target)
        elif clicks > 1:
            pass
        elif self.selected and self._accepts(target, self.selected):
            self._put(self.selected, target, point)
            self.selected = None
        elif target in (STOCK, SOURCE):
            self.pick_up(target)
        else:
            return target.kind != "pile"
        return True

    def _accepts(self, place: Place, piece: Piece) -> bool:
        """Whether a click there means the selected tile."""
        session = self.session
        if place == SOURCE:
            return piece == session.picked_up
        if place in (STOCK, INDICATOR):
            return any(session.finishes_with(other) for _, other in session.rack.placed())
        return place.kind in ("slot", "meld") or (place == OWN and session.mover == 0)

    def pick_up(self, source: Place, slot: int | None = None) -> None:
        self.session.pick_up(from_pile=source == SOURCE, slot=slot)
        self.selected = None

    def discard(self, piece: Piece) -> None:
        self.session.require_discard()
        if question := self.session.question(piece):
            raise NeedsConfirmationError(question, piece)
        self.session.discard(piece)

    def turn_over(self) -> None:
        """The keyboard turns over every okey."""
        for _, piece in self.session.rack.placed():
            self.session.turn_over(piece)

    def lift(self, target: Target) -> None:
        self.choices = []
        if not isinstance(target, Place):
            pieces = target.pieces if isinstance(target, Handle) else (target,)
            self.held = target if set(pieces) <= set(self.session.rack.slots) else None
            self.selected = None
        elif target in (STOCK, SOURCE):
            self.session.require_turn(to_draw=True)
            self.held = target
        elif target.kind == "pile":
            raise RefusedError("wrong_pile")

    def drop(self, point: Point | None) -> None:
        held, self.held, session = self.held, None, self.session
        if held is None or point is None:
            return
        place = self.place_at(point, held if isinstance(held, Piece) else None)
        if isinstance(held, Handle):
            self._put_group(held, place, point)
        elif isinstance(held, Piece):
            if place:
                self._put(held, place, point)
            else:
                session.put_down([held], point)
        elif place and place.kind == "slot":
            self.pick_up(held, place.number)
        elif place and place.kind == "meld" and held == SOURCE:  # Straight from the pile.
            self.pick_up(held)
            piece = self._require_meant()
            self._put(piece, self.place_at(point, piece) or place, point)

    def _put(self, piece: Piece, place: Place, point: Point) -> None:
        session = self.session
        if place.kind == "slot":
            session.rack = session.with_tile(piece, place.number)
        elif place.kind == "meld":
            session.put_on(piece, place.number, point)
        elif place in (STOCK, INDICATOR):
            session.finish(piece)
        elif place == SOURCE and piece == session.picked_up:
            session.put_back()
        elif place in (OWN, SOURCE):
            self.discard(piece)

    def _put_group(self, handle: Handle, place: Place | None, point: Point) -> None:
        if not (place and place.kind == "slot"):
            self.session.put_down(handle.pieces, point)
        elif rack := self._with_group(handle, place.number):
            self.session.rack = rack
        else:
            raise RefusedError("no_room")

    def _with_group(self, handle: Handle, slot: int) -> Rack | None:
        before = min(handle.pieces.index(handle.grabbed), slot % self.layout.columns)
        return self.session.with_group(handle.pieces, slot - before)

    def enter(self) -> None:
        if self.choices:
            self.session.play(self.choices[0].move, self.choices[0].pieces)
        else:
            self.session.require_turn(to_draw=False)
            self.discard(self._require_meant())

    def add(self) -> None:
        """Put the tile on a meld. If it fits several, the arrow keys choose."""
        self.session.require_adding()
        self.choices = self.session.spots(self._require_meant())
        if not self.choices:
            raise RefusedError("fits_nowhere")
        if len(self.choices) == 1:
            spot = self.choices.pop()
            self.session.play(spot.move, spot.pieces)

    def select_toward(self, direction: str) -> None:
        step, rack, meant = -1 if direction in ("left", "up") else 1, self.session.rack, self.meant
        if self.choices:
            self.choices = self.choices[step:] + self.choices[:step]
            return
        filled, columns = [slot for slot, _ in rack.placed()], rack.columns
        if not filled:
            return
        if meant is None:
            slot = filled[min(step, 0)]
        elif direction in ("left", "right"):
            slot = filled[(filled.index(rack.slot_of(meant)) + step) % len(filled)]
        else:
            aim = (rack.slot_of(meant) + columns) % len(rack.slots)
            slot = min(filled, key=lambda s: (s // columns != aim // columns, abs(s - aim)))
        self.selected = rack.slots[slot]

    def shift_toward(self, direction: str) -> None:
        rack, self.selected = self.session.rack, self._require_meant()
        step = {"left": -1, "right": 1}.get(direction, rack.columns)
        slot = (rack.slot_of(self.selected) + step) % len(rack.slots)
        self.session.rack = rack.with_piece(self.selected, slot)

    @property
    def lit_piles(self) -> tuple[int, ...]:
        if not self.session.may_discard:
            return ()
        if isinstance(self.held, Piece):
            return OWN_PILE, SOURCE_PILE
        return (OWN_PILE,) if self.selected else ()

    @property
    def lit_places(self) -> list[Box]:
        """Where else the held or selected tile may go: the melds that it fits, or the centre."""
        session = self.session
        piece = self.held or (self.meant if self.choices else self.selected)
        if not (isinstance(piece, Piece) and session.may_discard):
            return []
        if session.finishes_with(piece):
            return [self.layout.tray]
        return list(self._fitted(piece).values())

    def sprites(self, pointer: Point) -> list[Sprite]:
        """The tiles as they are now, with neighbours already making way for those in the air."""
        session, place = self.session, self.layout.place_at(pointer) if self.held else None
        key = session.position, session.rack, session.face_up, self.held, place
        if self._sprites_for != key:  # During a drag this is called for every frame.
            rack, tableau = self._making_way(place), session.tableau()
            self.tableau = tableau._replace(
                rack=rack.without(tableau.spare) if tableau.spare else rack
            )
            self._sprites_for, self._sprites = key, self.tableau.sprites()
        sprites, offsets, width = (
            self._sprites.copy(),
            self._in_the_air(),
            self._held_width(pointer),
        )
        for i, sprite in enumerate(sprites):
            if sprite.key in offsets:
                pose = Pose(pointer[0] + offsets[sprite.key] * (width + 1), pointer[1], width)
                sprites[i] = sprite._replace(pose=pose, held=True)
            elif sprite.key == (0, self.selected):
                sprites[i] = sprite._replace(pose=sprite.pose._replace(y=sprite.pose.y - _RAISED))
        return sprites

    def _in_the_air(self) -> dict[object, int]:
        """The key of each held sprite, and how many places it is from the pointer."""
        held, view = self.held, self.session.view
        if isinstance(held, Handle):
            grabbed = held.pieces.index(held.grabbed)
            return {(0, piece): place - grabbed for place, piece in enumerate(held.pieces)}
        if held == STOCK:
            return {("stock", view.stock_size - 1): 0}
        if held == SOURCE:
            return {("pile", SOURCE_PILE, len(view.piles[view.seat - 1]) - 1): 0}
        return {(0, held): 0}

    def _held_width(self, pointer: Point) -> float:
        """Over the melds a tile shrinks, so as not to hide the one that it is meant for."""
        over_melds = any(area.holds(pointer) for area in self.layout.meld_areas)
        return self.layout.tile_width * (1 / 1.45 if over_melds else _HELD_SCALE)

    def _making_way(self, place: Place | None) -> Rack:
        session, held = self.session, self.held
        if place is None or place.kind != "slot":
            return session.rack
        if isinstance(held, Handle):
            return self._with_group(held, place.number) or session.rack
        if isinstance(held, Piece):
            return session.with_tile(held, place.number)
        return session.rack.with_piece(_INCOMING, place.number).without(_INCOMING)
