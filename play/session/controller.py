"""`Controller` turns taps, drags and keys into moves of the session."""

from play.session import targets
from play.session.drag_preview import DragPreview
from play.session.hand_session import AnySession
from play.session.moves import NeedsConfirmationError, RefusedError, Spot
from play.session.targets import INDICATOR, STOCK, TAKE_PILE, THROW_PILE, Target, TileGroup
from play.table.geometry import Box, Point
from play.table.layout import OWN_PILE, SOURCE_PILE, Place
from play.table.motion import Sprite
from play.table.rack import Piece, Rack
from play.table.tableau import Tableau

DIRECTIONS = ("left", "right", "up", "down")


class Controller:
    """The controller knows what the player has selected or is holding, and acts on it.

    Nothing changes in the session while a tile is in the air, so a drag can always be called off.
    Any action may raise `RefusedError`, and a discard may raise `NeedsConfirmationError`.

    Attributes:
        selected: The tile that the player has clicked, or chosen with the arrow keys.
        suggested: The tile that a hint points at.
        held: What is being dragged.
        meld_choices: The places between which the arrow keys choose, for a tile that fits several
            melds. The first is the current choice.
    """

    def __init__(self, session: AnySession) -> None:
        self.session = session
        self.layout = session.presenter.layout
        self.selected: Piece | None = None
        self.suggested: Piece | None = None
        self.held: Target | None = None
        self.meld_choices: list[Spot] = []
        self._preview = DragPreview(session)

    def after_move(self) -> None:
        """Forget the choices that anyone's move may have outdated."""
        self.suggested = None
        self.meld_choices = []
        if self.selected not in self.session.rack.slots:
            self.selected = None

    def clear_selection(self) -> None:
        self.selected = None
        self.meld_choices = []

    @property
    def active_piece(self) -> Piece | None:
        """The tile that a key acts on: the selected one, or the suggested one, or the newest."""
        for piece in (self.selected, self.suggested, self.session.newest_piece):
            if piece and piece in self.session.rack.slots:
                return piece
        return None

    def _require_active_piece(self) -> Piece:
        if self.active_piece is None:
            raise RefusedError("select_first")
        return self.active_piece

    def pick_up(self, source: Place, slot: int | None = None) -> None:
        self.session.pick_up(from_pile=source == TAKE_PILE, slot=slot)
        self.selected = None

    def discard(self, piece: Piece) -> None:
        self.session.require_discard()
        if question := self.session.question_before_discard(piece):
            raise NeedsConfirmationError(question, piece)
        self.session.discard(piece)

    # The mouse and the finger.

    def target_at(
        self, point: Point, *, right_button: bool = False, has_bars: bool = True
    ) -> Target | None:
        # After a finish, the rack on show lacks the tile that went to the centre.
        rack = self.tableau.rack if self.session.over else self.session.rack
        return targets.target_at(
            self.session, rack, point, right_button=right_button, has_bars=has_bars
        )

    def tap(self, target: Target, clicks: int, point: Point) -> bool:
        """Act on a click. Return False if it is a click on a pile that asks to browse the piles."""
        self.meld_choices = []
        if isinstance(target, TileGroup) and target.by_right_button:
            self.session.turn_over(target.grabbed)
        elif isinstance(target, TileGroup):
            self._tap_piece(target.grabbed, clicks)
        elif isinstance(target, Piece):
            self._tap_piece(target, clicks)
        elif clicks == 1:  # The second click of a double click on the stock must do nothing.
            return self._tap_place(target, point)
        return True

    def _tap_piece(self, piece: Piece, clicks: int) -> None:
        if piece not in self.session.rack.slots:
            return
        if clicks == 1:
            self.selected = None if piece == self.selected else piece
        elif clicks == 2:
            self.discard(piece)

    def _tap_place(self, place: Place, point: Point) -> bool:
        if self.selected and self._click_sends_piece_to(place, self.selected):
            self._put_piece(self.selected, place, point)
            self.selected = None
        elif place in (STOCK, TAKE_PILE):
            self.pick_up(place)
        elif place.kind == "pile":
            return False
        return True

    def _click_sends_piece_to(self, place: Place, piece: Piece) -> bool:
        """Return whether a click on this place means that the selected tile should go there."""
        session = self.session
        if place == TAKE_PILE:
            return piece == session.taken_piece
        if place == THROW_PILE:
            return session.chair_to_move == 0
        if place in (STOCK, INDICATOR):
            return any(session.finishes_with(other) for _, other in session.rack.placed())
        return place.kind in ("slot", "meld")

    def lift(self, target: Target) -> None:
        """Start to drag a tile, a group of tiles, or the top of the stock or of the left pile."""
        self.meld_choices = []
        if not isinstance(target, Place):
            pieces = target.pieces if isinstance(target, TileGroup) else (target,)
            is_on_rack = all(piece in self.session.rack.slots for piece in pieces)
            self.held = target if is_on_rack else None
            self.selected = None
        elif target in (STOCK, TAKE_PILE):
            self.session.require_turn(to_draw=True)
            self.held = target
        elif target.kind == "pile":
            raise RefusedError("wrong_pile")

    def drop(self, point: Point | None) -> None:
        """End the drag at a point, or call it off if there is none."""
        held = self.held
        self.held = None
        if held is None or point is None:
            return
        if isinstance(held, TileGroup):
            self._drop_group(held, point)
        elif isinstance(held, Piece):
            self._drop_piece(held, point)
        else:
            self._drop_new_tile(held, point)

    def _drop_piece(self, piece: Piece, point: Point) -> None:
        if place := targets.place_at(self.session, point, piece):
            self._put_piece(piece, place, point)
        else:
            self.session.drop_on_felt([piece], point)

    def _drop_group(self, group: TileGroup, point: Point) -> None:
        place = targets.place_at(self.session, point)
        if place is None or place.kind != "slot":
            self.session.drop_on_felt(group.pieces, point)
            return
        rack = targets.rack_with_held_group(self.session, group, place.number)
        if rack is None:
            raise RefusedError("no_room")
        self.session.rack = rack

    def _drop_new_tile(self, source: Place, point: Point) -> None:
        """Drop a tile from the stock or the pile on a slot, or one from the pile on a meld."""
        place = targets.place_at(self.session, point)
        if place and place.kind == "slot":
            self.pick_up(source, place.number)
        elif place and place.kind == "meld" and source == TAKE_PILE:
            self.pick_up(source)
            piece = self._require_active_piece()
            # Now that the tile is on the rack, a meld that it fits may be the better match.
            self._put_piece(piece, targets.place_at(self.session, point, piece) or place, point)

    def _put_piece(self, piece: Piece, place: Place, point: Point) -> None:
        """Make the move that sending a tile of the rack to this place stands for."""
        session = self.session
        if place.kind == "slot":
            session.rack = session.rack_with_tile(piece, place.number)
        elif place.kind == "meld":
            session.drop_on_meld(piece, place.number, point)
        elif place in (STOCK, INDICATOR):
            session.finish(piece)
        elif place == TAKE_PILE and piece == session.taken_piece:
            session.put_back()
        elif place in (THROW_PILE, TAKE_PILE):
            self.discard(piece)

    # The keyboard.

    def confirm(self) -> None:
        """Put the active tile on the meld that is being chosen, or else throw the tile."""
        if self.meld_choices:
            spot = self.meld_choices[0]
            self.session.play(spot.move, spot.pieces)
        else:
            self.session.require_turn(to_draw=False)
            self.discard(self._require_active_piece())

    def add_to_meld(self) -> None:
        """Put the active tile on the meld that it fits. If it fits several, the arrows choose."""
        self.session.require_adding()
        self.meld_choices = self.session.spots_for(self._require_active_piece())
        if not self.meld_choices:
            raise RefusedError("fits_nowhere")
        if len(self.meld_choices) == 1:
            spot = self.meld_choices.pop()
            self.session.play(spot.move, spot.pieces)

    def turn_okeys_over(self) -> None:
        for _, piece in self.session.rack.placed():
            self.session.turn_over(piece)

    def select_toward(self, direction: str) -> None:
        """Move the choice of a meld, or else the selection on the rack, with an arrow key."""
        step = -1 if direction in ("left", "up") else 1
        if self.meld_choices:
            self.meld_choices = self.meld_choices[step:] + self.meld_choices[:step]
            return
        rack = self.session.rack
        filled_slots = [slot for slot, _ in rack.placed()]
        if not filled_slots:
            return
        if self.active_piece is None:
            slot = filled_slots[0] if step == 1 else filled_slots[-1]
        elif direction in ("left", "right"):
            index = filled_slots.index(rack.slot_of(self.active_piece))
            slot = filled_slots[(index + step) % len(filled_slots)]
        else:
            slot = _nearest_in_other_row(rack, rack.slot_of(self.active_piece))
        self.selected = rack.slots[slot]

    def shift_toward(self, direction: str) -> None:
        """Move the active tile one slot along its row, or to the other row, and select it."""
        rack = self.session.rack
        self.selected = self._require_active_piece()
        step = {"left": -1, "right": 1}.get(direction, rack.columns)
        slot = (rack.slot_of(self.selected) + step) % len(rack.slots)
        self.session.rack = rack.with_piece(self.selected, slot)

    # What the screen shows.

    @property
    def tableau(self) -> Tableau:
        return self._preview.tableau

    def sprites(self, pointer: Point) -> list[Sprite]:
        return self._preview.sprites(pointer, self.held, self.selected)

    @property
    def lit_piles(self) -> tuple[int, ...]:
        """The piles that would take the held or selected tile as a discard."""
        if not self.session.may_discard:
            return ()
        if isinstance(self.held, Piece):
            return OWN_PILE, SOURCE_PILE
        return (OWN_PILE,) if self.selected else ()

    @property
    def lit_places(self) -> list[Box]:
        """Where else the held or selected tile may go: the melds that it fits, or the centre."""
        chosen = self.active_piece if self.meld_choices else self.selected
        piece = self.held or chosen
        if not (isinstance(piece, Piece) and self.session.may_discard):
            return []
        if self.session.finishes_with(piece):
            return [self.layout.tray]
        return list(targets.fitting_meld_boxes(self.session, piece).values())


def _nearest_in_other_row(rack: Rack, slot: int) -> int:
    """Return the nearest filled slot of the other row, or of the same row if the other is empty."""
    facing_slot = (slot + rack.columns) % len(rack.slots)
    other_row = facing_slot // rack.columns
    filled_slots = [filled for filled, _ in rack.placed()]
    in_other_row = [filled for filled in filled_slots if filled // rack.columns == other_row]
    return min(in_other_row or filled_slots, key=lambda filled: abs(filled - facing_slot))
