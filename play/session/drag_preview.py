"""`DragPreview` places the tiles on the screen while some of them are held or selected."""

from collections.abc import Hashable

from play.session.hand_session import AnySession
from play.session.targets import STOCK, TAKE_PILE, Target, TileGroup, rack_with_held_group
from play.table.geometry import Point
from play.table.layout import SOURCE_PILE, Place, Pose
from play.table.motion import Sprite
from play.table.rack import Piece, Rack

_SELECTED_RISE = 9
_HELD_SCALE = 1.1
_HELD_SCALE_OVER_BOARD = 1 / 1.45  # The tile shrinks, so as not to hide the meld that it is for.
_HELD_GAP = 1
_UNSEEN_TILE = Piece("", 0)  # It stands for a tile on its way from the stock or the pile.


class DragPreview:
    """The table as it would be if the held tiles were dropped now. The session is never changed.

    `tableau` is the table as `sprites` last showed it.
    """

    def __init__(self, session: AnySession) -> None:
        self.tableau = session.tableau()
        self._session = session
        self._layout = session.presenter.layout
        self._resting_sprites: list[Sprite] = []
        self._resting_sprites_made_for: object = None

    def sprites(self, pointer: Point, held: Target | None, selected: Piece | None) -> list[Sprite]:
        """Return every tile: the held ones at the pointer, and the rack's making way for them."""
        self._update_resting_sprites(held, self._layout.place_at(pointer) if held else None)
        offsets = self._held_offsets(held)
        width = self._held_width(pointer)
        x, y = pointer
        sprites = []
        for sprite in self._resting_sprites:
            if sprite.key in offsets:
                pose = Pose(x + offsets[sprite.key] * (width + _HELD_GAP), y, width)
                sprite = sprite._replace(pose=pose, held=True)
            elif sprite.key == _rack_key(selected):
                raised = sprite.pose._replace(y=sprite.pose.y - _SELECTED_RISE)
                sprite = sprite._replace(pose=raised)
            sprites.append(sprite)
        return sprites

    def _update_resting_sprites(self, held: Target | None, place: Place | None) -> None:
        """Lay out the table again if anything has changed. A drag asks for this on every frame."""
        session = self._session
        situation = (session.position, session.rack, session.face_up, held, place)
        if situation == self._resting_sprites_made_for:
            return
        rack = self._rack_making_way(held, place)
        tableau = session.tableau()
        if tableau.spare:
            rack = rack.without(tableau.spare)
        self.tableau = tableau._replace(rack=rack)
        self._resting_sprites = self.tableau.sprites()
        self._resting_sprites_made_for = situation

    def _rack_making_way(self, held: Target | None, place: Place | None) -> Rack:
        session = self._session
        if place is None or place.kind != "slot":
            return session.rack
        if isinstance(held, TileGroup):
            return rack_with_held_group(session, held, place.number) or session.rack
        if isinstance(held, Piece):
            return session.rack_with_tile(held, place.number)
        return session.rack.with_piece(_UNSEEN_TILE, place.number).without(_UNSEEN_TILE)

    def _held_offsets(self, held: Target | None) -> dict[Hashable, int]:
        """Return each held sprite's key, with how many tiles to the right of the pointer it is."""
        view = self._session.view
        if isinstance(held, TileGroup):
            return {
                _rack_key(piece): index - held.grabbed_index
                for index, piece in enumerate(held.pieces)
            }
        if isinstance(held, Piece):
            return {_rack_key(held): 0}
        if held == STOCK:
            return {("stock", view.stock_size - 1): 0}
        if held == TAKE_PILE:
            left_pile = view.piles[view.seat - 1]
            return {("pile", SOURCE_PILE, len(left_pile) - 1): 0}
        return {}

    def _held_width(self, pointer: Point) -> float:
        is_over_board = any(area.holds(pointer) for area in self._layout.meld_areas)
        return self._layout.tile_width * (_HELD_SCALE_OVER_BOARD if is_over_board else _HELD_SCALE)


def _rack_key(piece: Piece | None) -> Hashable:
    """Return the key that a tableau gives to the sprite of a tile on the rack of chair 0."""
    return 0, piece
