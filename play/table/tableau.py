"""`Tableau` turns every tile on show into a sprite: the stock, piles, racks and board."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import ceil
from typing import NamedTuple

from okey_env.engine.rules.game import AnyGame
from okey_env.engine.turns import SEATS
from play.table.geometry import Box
from play.table.layout import CHAIRS, OWN_CHAIR, SOURCE_PILE, TILE_ASPECT, Layout, Pose, flow
from play.table.motion import BACK, BLANK, Sprite
from play.table.presenter import Declared, Presenter
from play.table.rack import Piece, Rack
from play.table.scene import by_chair, chair_of, open_face, rack_face, seat_at
from play.table.views import SeatView, history_of

# Earlier discards peep out from under the top one, by these offsets in turn.
_PILE_OFFSETS = ((0, 0), (4, -3), (-4, 2), (3, 3), (-3, -3))
_PAINTED_PILE_DEPTH = 3
# The stock looks one layer higher for every so many tiles.
_TILES_PER_STOCK_LAYER = 10
_STOCK_LAYER_SHIFT = 1.2
_STOCK_LAYER_RISE = 3
_MAX_TIERS_WITH_GAPS = 2  # A rack of more tiers is too narrow for gaps between melds.


class Tableau(NamedTuple):
    """All the tiles that one seat sees.

    Attributes:
        lifted: Whether the last discard stands on the rack, though the view has it on its pile.
        others: The other chairs' views. Only a hand that is over or is being replayed has them.
        declared: The finish on a chair's rack, by chair.
        spare: The tile that the player's rack has finished with.
        face_up: The okeys that the player has turned over.
    """

    presenter: Presenter
    view: SeatView
    rack: Rack
    lifted: bool = False
    others: Mapping[int, SeatView] = {}
    declared: Mapping[int, Declared] = {}
    spare: Piece | None = None
    face_up: frozenset[Piece] = frozenset()

    @classmethod
    def open(
        cls,
        presenter: Presenter,
        game: AnyGame,
        seat: int,
        rack: Rack | None = None,
        spare: Piece | None = None,
    ) -> "Tableau":
        """Return the game's tiles with all four racks turned round."""
        views = by_chair([game.view(each) for each in range(SEATS)], seat)
        rack = rack or presenter.sorted_rack(views[OWN_CHAIR])
        chosen_spare = spare.tile if spare else None
        declared = {}
        for chair, view in enumerate(views):
            if finish := presenter.declared(view, game.outcome, chosen_spare):
                declared[chair] = finish
        if own_finish := declared.get(OWN_CHAIR):
            if spare is None or spare.tile != own_finish.spare:
                spare = rack.piece(own_finish.spare)
            rack = rack.without(spare)
        others = {chair: views[chair] for chair in CHAIRS[1:]}
        return cls(presenter, views[OWN_CHAIR], rack, others=others, declared=declared, spare=spare)

    @property
    def layout(self) -> Layout:
        return self.presenter.open_layout if self.others else self.presenter.layout

    def sprites(self) -> list[Sprite]:
        """Return a sprite for every tile but the indicator."""
        sprites = [*self._stock(), *self._piles(), *self._board(), *self._own_rack()]
        for finish in self.declared.values():
            face = BLANK if finish.with_okey else BACK
            sprites.append(Sprite(("spare",), face, self.layout.spare, slams=finish.with_okey))
        for chair in CHAIRS[1:]:
            sprites += self._open_rack(chair) if self.others else self._hidden_rack(chair)
        return sprites

    def _own_rack(self) -> Iterator[Sprite]:
        for slot, piece in self.rack.placed():
            face = piece.tile if piece in self.face_up else rack_face(piece.tile, self.view)
            yield Sprite((OWN_CHAIR, piece), face, self.layout.slot_pose(slot))

    def _board(self) -> Iterator[Sprite]:
        for number, (tiles, poses) in enumerate(self.presenter.board(self.view)):
            for place, (tile, pose) in enumerate(zip(tiles, poses, strict=True)):
                copy = tiles[:place].count(tile)
                yield Sprite(("meld", number, (tile, copy)), tile, pose)

    def _stock(self) -> Iterator[Sprite]:
        size = self.view.stock_size
        x, y, width = self.layout.stock
        for depth in range(size):
            layer, place_in_layer = divmod(depth, _TILES_PER_STOCK_LAYER)
            pose = Pose(x - _STOCK_LAYER_SHIFT * layer, y + _STOCK_LAYER_RISE * (1 - layer), width)
            is_covered = place_in_layer > 0 and depth < size - 1
            yield Sprite(("stock", depth), BACK, pose, is_covered)

    def _piles(self) -> Iterator[Sprite]:
        view = self.view
        for seat, pile in enumerate(view.piles):
            chair = chair_of(seat, view)
            if self.lifted and chair == SOURCE_PILE:
                pile = pile[:-1]
            x, y = self.layout.piles[chair].centre
            for depth, tile in enumerate(pile):
                dx, dy = _PILE_OFFSETS[depth % len(_PILE_OFFSETS)]
                has_finished_the_hand = depth == len(pile) - 1 and view.rack_sizes[seat] == 0
                yield Sprite(
                    ("pile", chair, depth),
                    open_face(tile, view),
                    Pose(x + dx, y + dy, self.layout.tile_width),
                    covered=depth < len(pile) - _PAINTED_PILE_DEPTH,
                    slams=has_finished_the_hand and tile == view.okey,
                )

    def _hidden_rack(self, chair: int) -> Iterator[Sprite]:
        """Yield an opponent's tiles. Everyone saw those that were taken, so they stay face up."""
        view = self.view
        seat = seat_at(chair, view)
        taken = view.taken[seat]
        size = view.rack_sizes[seat]
        faces = [BACK] * (size - len(taken)) + [open_face(tile, view) for tile in taken]
        swaps = sum(1 for event in history_of(view) if event.kind == "swap" and event.seat == seat)
        for number, face in enumerate(faces):
            name: tuple[object, int]
            if face == BACK:
                # A swap leaves as many tiles as before, so the last gets a new name, and so flies.
                name = (number, swaps if number == size - 1 else 0)
            else:
                name = (face, faces[:number].count(face))
            yield Sprite(("hidden", chair, name), face, self._hidden_pose(chair, number))

    def _small_tile_width(self, chair: int) -> float:
        tier_height = self.layout.racks[chair].h / self.layout.tiers[chair]
        return min(self.layout.small_tile_width, int(tier_height / TILE_ASPECT))

    def _hidden_pose(self, chair: int, number: int) -> Pose:
        """Return a tile's place on a hidden rack. On a small rack the tiles overlap."""
        box = self.layout.racks[chair]
        tiers = self.layout.tiers[chair]
        width = self._small_tile_width(chair)
        last_column = ceil(self.layout.max_rack_size / tiers) - 1
        pitch = min(width + 1, (_room_on_tiers(box, tiers).w - width) / last_column)
        column, row = divmod(number, tiers)
        x = box.centre_x + (column - last_column / 2) * pitch
        return Pose(x, _room_on_tiers(box, tiers).y + box.h * (row + 0.5) / tiers, width)

    def _open_rack(self, chair: int) -> list[Sprite]:
        view = self.others[chair]
        tiers = self.layout.tiers[chair]
        groups: Sequence[Sequence[str]]
        if declared := self.declared.get(chair):
            groups = declared.melds
            singles: Sequence[str] = ()
        else:
            melds, (*near_melds, singles) = self.presenter.best_groups(view)
            groups = [*melds, *near_melds]
        tiles = [*chain(*groups), *singles]
        sizes = [len(group) for group in groups] if tiers <= _MAX_TIERS_WITH_GAPS else []
        room = _room_on_tiers(self.layout.racks[chair], tiers)
        poses = flow(sizes, len(tiles) - sum(sizes), room, tiers, self._small_tile_width(chair))
        return [
            Sprite((chair, piece), rack_face(piece.tile, view), pose)
            for (_, piece), pose in zip(Rack.of(tiles).placed(), chain(*poses), strict=True)
        ]


def _room_on_tiers(rack: Box, tiers: int) -> Box:
    """Return the part of a rack that lies between its end pieces and above its ledges."""
    return rack.inset(6, 0).moved(0, -rack.h / tiers * 0.04)
