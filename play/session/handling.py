"""The player's hand at the table: what taps, drags and keys do to the tiles."""

from play.geometry import Box, Point
from play.session import finishing, laying
from play.session.laying import Spot
from play.session.sitting import RefusedError, Sitting
from play.table.layout import LAYOUTS, OWN_PILE, SOURCE_PILE, Place, Pose
from play.table.melds import meld_at, meld_boxes
from play.table.motion import Sprite
from play.table.rack import Piece, Rack

STOCK, INDICATOR = Place("stock"), Place("indicator")
SOURCE, OWN = Place("pile", SOURCE_PILE), Place("pile", OWN_PILE)
DIRECTIONS = ("left", "right", "up", "down")
_RAISED = 9
_HELD_SCALE = 1.1
_INCOMING = Piece("", 0)


class DoubtError(Exception):
    """A discard that the player may regret. Nothing has moved yet."""

    def __init__(self, key: str, piece: Piece) -> None:
        super().__init__(key)
        self.key, self.piece = key, piece


class Handling:
    """Nothing changes while a tile is in the air, so a drag can always be called off."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.layout = LAYOUTS[sitting.rules]
        self.selected: Piece | None = None
        self.suggested: Piece | None = None  # By a hint. Enter throws it, unless one is selected.
        self.held: Piece | Place | None = None
        self.choices: list[Spot] = []  # Where the keyboard may add a tile; the first is meant.
        self.spread = sitting.spread()
        self._laid_for: object = None
        self._laid: list[Sprite] = []

    def moved(self) -> None:
        """Someone has moved, so what was chosen may be gone."""
        self.suggested, self.choices = None, []
        if self.selected not in self.sitting.rack.slots:
            self.selected = None

    def choose_nothing(self) -> None:
        self.selected, self.choices = None, []

    @property
    def meant(self) -> Piece | None:
        """The tile that a key acts on."""
        meant = (self.selected, self.suggested, self.sitting.newest)
        return next((piece for piece in meant if piece and piece in self.sitting.rack.slots), None)

    def _require_meant(self) -> Piece:
        if self.meant is None:
            raise RefusedError("select_first")
        return self.meant

    def place_at(self, point: Point) -> Place | None:
        return meld_at(self.sitting.view, point) or self.layout.place_at(point)

    def target_at(self, point: Point) -> Piece | Place | None:
        place = self.place_at(point)
        piece = self.sitting.rack.slots[place.number] if place and place.kind == "slot" else None
        return place if piece in (None, self.spread.spare) else piece

    def tap(self, target: Piece | Place, clicks: int, point: Point) -> bool:
        """False if it is a click on a pile that only asks to see the piles."""
        self.choices, sitting = [], self.sitting
        if isinstance(target, Piece):
            if target in sitting.rack.slots and clicks == 1:
                self.selected = None if target == self.selected else target
            elif target in sitting.rack.slots and clicks == 2:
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
        if place == SOURCE:
            return piece == self.sitting.picked_up
        if place in (STOCK, INDICATOR):
            return finishing.may_declare(self.sitting)
        return place.kind in ("slot", "meld") or (place == OWN and self.sitting.mover == 0)

    def pick_up(self, source: Place, slot: int | None = None) -> None:
        self.sitting.pick_up(from_pile=source == SOURCE, slot=slot)
        self.selected = None

    def discard(self, piece: Piece) -> None:
        if doubt := finishing.doubt(self.sitting, piece):
            raise DoubtError(doubt, piece)
        finishing.discard(self.sitting, piece)

    def lift(self, target: Piece | Place) -> None:
        self.choices = []
        if isinstance(target, Piece):
            self.held = target if target in self.sitting.rack.slots else None
            self.selected = None
        elif target in (STOCK, SOURCE):
            self.sitting.require_turn(to_draw=True)
            self.held = target
        elif target.kind == "pile":
            raise RefusedError("wrong_pile")

    def drop(self, point: Point | None) -> None:
        held, self.held = self.held, None
        place = point and self.place_at(point)
        own_area = self.layout.meld_areas[:1]
        if (
            isinstance(held, Piece)
            and point
            and not place
            and own_area
            and own_area[0].holds(point)
        ):
            laying.lay_with(self.sitting, held)
        if held is None or not (point and place):
            return
        if isinstance(held, Piece):
            self._put(held, place, point)
        elif place.kind == "slot":
            self.pick_up(held, place.number)
        elif place.kind == "meld" and held == SOURCE:  # Straight from the pile onto a meld.
            self.pick_up(held)
            self._put(self._require_meant(), place, point)

    def _put(self, piece: Piece, place: Place, point: Point) -> None:
        sitting = self.sitting
        if place.kind == "slot":
            sitting.rack = sitting.rack.with_piece(piece, place.number)
        elif place.kind == "meld":
            laying.put_on(sitting, piece, place.number, point)
        elif place in (STOCK, INDICATOR):
            finishing.finish(sitting, piece)
        elif place == SOURCE and piece == sitting.picked_up:
            sitting.put_back()
        elif place in (OWN, SOURCE):
            self.discard(piece)

    def enter(self) -> None:
        if self.choices:
            laying.play(self.sitting, self.choices[0])
        else:
            self.sitting.require_turn(to_draw=False)
            self.discard(self._require_meant())

    def add(self) -> None:
        """Put the tile on a meld. If it fits several, the arrow keys choose."""
        laying.require_open(self.sitting)
        spots = laying.spots(self.sitting, self._require_meant())
        if not spots:
            raise RefusedError("fits_nowhere")
        if len(spots) == 1:
            laying.play(self.sitting, spots[0])
        else:
            self.choices = spots

    def select_toward(self, direction: str) -> None:
        step, rack, meant = -1 if direction in ("left", "up") else 1, self.sitting.rack, self.meant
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
        rack, self.selected = self.sitting.rack, self._require_meant()
        step = {"left": -1, "right": 1}.get(direction, rack.columns)
        slot = (rack.slot_of(self.selected) + step) % len(rack.slots)
        self.sitting.rack = rack.with_piece(self.selected, slot)

    @property
    def lit_piles(self) -> tuple[int, ...]:
        if not self.sitting.may_discard:
            return ()
        if isinstance(self.held, Piece):
            return OWN_PILE, SOURCE_PILE
        return (OWN_PILE,) if self.selected else ()

    @property
    def lit_places(self) -> list[Box]:
        """Where else the held or selected tile may go: the melds that it fits, or the centre."""
        sitting = self.sitting
        piece = self.held or (self.meant if self.choices else self.selected)
        if not (isinstance(piece, Piece) and sitting.may_discard):
            return []
        if finishing.finishes_with(sitting, piece):
            return [self.layout.tray]
        melds = {spot.meld for spot in laying.spots(sitting, piece)}
        return [meld_boxes(sitting.view)[meld] for meld in melds]

    def sprites(self, pointer: Point) -> list[Sprite]:
        """The tiles as they are now, with neighbours already making way for one in the air."""
        sitting, view = self.sitting, self.sitting.view
        held_key: object = (0, self.held)
        if self.held == STOCK:
            held_key = ("stock", view.stock_size - 1)
        elif self.held == SOURCE:
            held_key = ("pile", SOURCE_PILE, len(view.piles[view.seat - 1]) - 1)
        rack = self._making_way(pointer)
        if self._laid_for != (sitting.moves, rack):  # During a drag this is called for every frame.
            spread = sitting.spread()
            self.spread = spread._replace(rack=rack.without(spread.spare) if spread.spare else rack)
            self._laid_for, self._laid = (sitting.moves, rack), self.spread.sprites()
        sprites = self._laid.copy()
        for i, sprite in enumerate(sprites):
            if sprite.key == held_key:
                pose = Pose(*pointer, self._held_width(pointer))
                sprites[i] = sprite._replace(pose=pose, held=True)
            elif sprite.key == (0, self.selected):
                sprites[i] = sprite._replace(pose=sprite.pose._replace(y=sprite.pose.y - _RAISED))
        return sprites

    def _held_width(self, pointer: Point) -> float:
        """Over the melds a tile shrinks, so as not to hide the one that it is meant for."""
        over_melds = any(area.holds(pointer) for area in self.layout.meld_areas)
        return self.layout.tile_width * (1 / 1.45 if over_melds else _HELD_SCALE)

    def _making_way(self, pointer: Point) -> Rack:
        rack, place = self.sitting.rack, self.layout.place_at(pointer)
        if self.held is None or place is None or place.kind != "slot":
            return rack
        if isinstance(self.held, Piece):
            return rack.with_piece(self.held, place.number)
        return rack.with_piece(_INCOMING, place.number).without(_INCOMING)
