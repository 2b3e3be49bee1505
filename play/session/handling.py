"""The player's hand at the table: what taps, drags and keys do to the tiles."""

from okey_env import View
from play.geometry import Point
from play.session.sitting import RefusedError, Sitting
from play.table import layout
from play.table.arranging import arranged
from play.table.layout import OWN_PILE, SMALL_COLUMNS, SOURCE_PILE, Place, Pose
from play.table.motion import Sprite
from play.table.rack import COLUMNS, SLOTS, Piece, Rack
from play.table.scene import sprites_of

STOCK, SOURCE = Place("stock"), Place("pile", SOURCE_PILE)
DISCARD_PILES = (OWN_PILE, SOURCE_PILE)
STEPS = {"left": -1, "right": 1, "up": -COLUMNS, "down": COLUMNS}
_RAISED = 9
_HELD_WIDTH = layout.TILE_WIDTH * 1.1
_INCOMING = Piece("", 0)


class Handling:
    """Nothing changes while a tile is in the air, so a drag can always be called off."""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.selected: Piece | None = None
        self.held: Piece | Place | None = None
        self._laid_for: tuple[View, Rack] | None = None
        self._laid: list[Sprite] = []

    def target_at(self, point: Point) -> Piece | Place | None:
        place = layout.place_at(point)
        return self.sitting.rack.slots[place.number] if place and place.kind == "slot" else place

    def tap(self, piece: Piece, clicks: int) -> None:
        if piece not in self.sitting.rack.slots:
            return
        if clicks == 1:
            self.selected = None if piece == self.selected else piece
        elif clicks == 2:
            self.discard(piece)

    def pick_up(self, source: Place, slot: int | None = None) -> None:
        self.selected = self.sitting.pick_up(from_pile=source == SOURCE, slot=slot)

    def discard(self, piece: Piece | None) -> None:
        self.sitting.require_turn(to_draw=False)
        if piece is None:
            raise RefusedError("select_first")
        self.sitting.discard(piece)
        self.selected = None

    def lift(self, target: Piece | Place) -> None:
        if isinstance(target, Piece):
            self.held = target if target in self.sitting.rack.slots else None
            self.selected = None
        elif target in (STOCK, SOURCE):
            self.sitting.require_turn(to_draw=True)
            self.held = target
        else:
            raise RefusedError("wrong_pile")

    def drop(self, point: Point | None) -> None:
        held, self.held = self.held, None
        place = point and layout.place_at(point)
        if held is None or not place:
            return
        if isinstance(held, Place):
            if place.kind == "slot":
                self.pick_up(held, place.number)
                self.selected = None
        elif place.kind == "slot":
            self.sitting.rack = self.sitting.rack.with_piece(held, place.number)
        elif place.kind == "pile" and place.number in DISCARD_PILES:
            self.discard(held)

    def select_toward(self, direction: str) -> None:
        rack = self.sitting.rack
        filled = [slot for slot, _ in rack.placed()]
        if self.selected is None:
            slot = filled[-1 if direction in ("left", "up") else 0]
        elif direction in ("left", "right"):
            index = filled.index(rack.slot_of(self.selected)) + STEPS[direction]
            slot = filled[index % len(filled)]
        else:
            aim = (rack.slot_of(self.selected) + COLUMNS) % SLOTS
            slot = min(filled, key=lambda s: (s // COLUMNS != aim // COLUMNS, abs(s - aim)))
        self.selected = rack.slots[slot]

    def shift_toward(self, direction: str) -> None:
        if self.selected is None:
            raise RefusedError("select_first")
        rack = self.sitting.rack
        slot = (rack.slot_of(self.selected) + STEPS[direction]) % SLOTS
        self.sitting.rack = rack.with_piece(self.selected, slot)

    @property
    def lit_piles(self) -> tuple[int, ...]:
        return DISCARD_PILES if isinstance(self.held, Piece) and self.sitting.may_discard else ()

    def sprites(self, pointer: Point) -> list[Sprite]:
        """The tiles as they are now, with neighbours already making way for one in the air."""
        view = self.sitting.view
        held_key: object = (0, self.held)
        if self.held == STOCK:
            held_key = ("stock", view.stock_size - 1)
        elif self.held == SOURCE:
            held_key = ("pile", SOURCE_PILE, len(view.piles[view.seat - 1]) - 1)
        rack = self._making_way(pointer)
        if self._laid_for != (view, rack):  # During a drag this is called for every frame.
            self._laid_for, self._laid = (view, rack), sprites_of(view, {0: rack, **self._opened()})
        sprites = self._laid.copy()
        for i, sprite in enumerate(sprites):
            if sprite.key == held_key:
                sprites[i] = sprite._replace(pose=Pose(*pointer, _HELD_WIDTH), held=True)
            elif sprite.key == (0, self.selected):
                sprites[i] = sprite._replace(pose=sprite.pose._replace(y=sprite.pose.y - _RAISED))
        return sprites

    def _opened(self) -> dict[int, Rack]:
        """The others turn their racks round once the hand is over."""
        game, seat = self.sitting.game, self.sitting.seat
        if not self.sitting.over:
            return {}
        return {c: arranged(game.view((seat + c) % 4), columns=SMALL_COLUMNS) for c in (1, 2, 3)}

    def _making_way(self, pointer: Point) -> Rack:
        rack, place = self.sitting.rack, layout.place_at(pointer)
        if self.held is None or place is None or place.kind != "slot":
            return rack
        if isinstance(self.held, Piece):
            return rack.with_piece(self.held, place.number)
        return rack.with_piece(_INCOMING, place.number).without(_INCOMING)
