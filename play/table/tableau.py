"""Every tile on show, as sprites: the stock, the piles, the racks and the melds laid."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from okey_env.rules.game import AnyGame
from play.geometry import Box
from play.table.layout import CHAIRS, SOURCE_PILE, Layout, Pose, flow
from play.table.motion import BACK, BLANK, Sprite
from play.table.rack import Piece, Rack
from play.table.scene import by_chair, chair_of, rack_face
from play.table.table_rules import Declared, TableRules
from play.table.views import SeatView, history_of

# Earlier discards peep out from under the top one.
_SCATTER = ((0, 0), (4, -3), (-4, 2), (3, 3), (-3, -3))
_STOCK_LAYER = 10
_STOCK_RISE = 3


class Tableau(NamedTuple):
    """What one seat sees. Only a hand that is over, or is being replayed, has `others`."""

    table: TableRules
    view: SeatView
    rack: Rack
    lifted: bool = False  # The last discard stands on the rack, though the view has it on its pile.
    others: Mapping[int, SeatView] = {}  # By chair.
    declared: Mapping[int, Declared] = {}  # By chair.
    spare: Piece | None = None  # The tile that this rack has finished with.
    face_up: frozenset[Piece] = frozenset()  # Okeys that the player has turned over.

    @classmethod
    def open(
        cls,
        table: TableRules,
        game: AnyGame,
        seat: int,
        rack: Rack | None = None,
        spare: Piece | None = None,
    ) -> "Tableau":
        """With all four racks turned round."""
        views, outcome = by_chair([game.view(other) for other in range(4)], seat), game.outcome
        rack, chosen = rack or table.arranged(views[0]), spare and spare.tile
        finishes = (table.declared(view, outcome, chosen) for view in views)
        declared = {chair: finish for chair, finish in enumerate(finishes) if finish}
        if own := declared.get(0):
            spare = spare if spare and chosen == own.spare else rack.piece(own.spare)
            rack = rack.without(spare)
        return cls(table, views[0], rack, False, dict(enumerate(views[1:], 1)), declared, spare)

    @property
    def layout(self) -> Layout:
        return self.table.layout

    def sprites(self) -> list[Sprite]:
        """Every tile but the indicator."""
        sprites = [*self._stock(), *self._piles(), *self._melds()]
        for slot, piece in self.rack.placed():
            face = piece.tile if piece in self.face_up else rack_face(piece.tile, self.view)
            sprites.append(Sprite((0, piece), face, self.layout.slot_pose(slot)))
        for _, _, okey in self.declared.values():
            sprites.append(
                Sprite(("spare",), BLANK if okey else BACK, self.layout.spare, slams=okey)
            )
        for chair in CHAIRS[1:]:
            sprites += self._open_rack(chair) if self.others else self._hidden_rack(chair)
        return sprites

    def _melds(self) -> Iterator[Sprite]:
        for number, (tiles, poses) in enumerate(self.table.laid(self.view)):
            for place, (tile, pose) in enumerate(zip(tiles, poses, strict=True)):
                yield Sprite(("meld", number, (tile, tiles[:place].count(tile))), tile, pose)

    def _stock(self) -> Iterator[Sprite]:
        size, (x, y, width) = self.view.stock_size, self.layout.stock
        for depth in range(size):
            rise = depth // _STOCK_LAYER
            pose = Pose(x - 1.2 * rise, y + _STOCK_RISE * (1 - rise), width)
            yield Sprite(
                ("stock", depth), BACK, pose, depth % _STOCK_LAYER > 0 and depth < size - 1
            )

    def _piles(self) -> Iterator[Sprite]:
        for seat, pile in enumerate(self.view.piles):
            chair = chair_of(seat, self.view)
            pile = pile[:-1] if self.lifted and chair == SOURCE_PILE else pile
            x, y = self.layout.piles[chair].centre
            for depth, tile in enumerate(pile):
                dx, dy = _SCATTER[depth % len(_SCATTER)]
                pose = Pose(x + dx, y + dy, self.layout.tile_width)
                last = depth == len(pile) - 1 and self.view.rack_sizes[seat] == 0
                slams = last and tile == self.view.okey  # It has finished the hand.
                covered = depth < len(pile) - 3
                yield Sprite(("pile", chair, depth), tile, pose, covered, slams=slams)

    def _hidden_rack(self, chair: int) -> Iterator[Sprite]:
        """Everyone saw the tiles that were taken, so those stay face up, last on the rack."""
        view, layout, seat = self.view, self.layout, (self.view.seat + chair) % 4
        taken, size, tiers = view.taken[seat], view.rack_sizes[seat], layout.tiers[chair]
        box, width = layout.racks[chair], layout.small_tile_width
        columns = -(-layout.most_held // tiers)
        swaps = sum(event.kind == "swap" and event.seat == seat for event in history_of(view))
        faces = [BACK] * (size - len(taken)) + list(taken)
        for number, face in enumerate(faces):
            column, row = divmod(number, tiers) if tiers <= 2 else divmod(number, columns)[::-1]
            x = box.centre[0] + (column - (columns - 1) / 2) * (width + 1)
            pose = Pose(x, _on_tiers(box, tiers).y + box.h * (row + 0.5) / tiers, width)
            # A swap leaves as many tiles as before, so one gets a new name, to be seen to fly.
            name = (number, swaps * (number == size - 1))
            known = (face, faces[:number].count(face))
            yield Sprite(("hidden", chair, name if face == BACK else known), face, pose)

    def _open_rack(self, chair: int) -> list[Sprite]:
        view, layout = self.others[chair], self.layout
        groups: Sequence[Sequence[str]]
        if declared := self.declared.get(chair):
            groups, singles = declared.melds, []
        else:
            melds, (*near, rest) = self.table.grouped(view)
            groups, singles = [*melds, *near], list(rest)
        tiles, tiers = [*chain(*groups), *singles], layout.tiers[chair]
        sizes = [len(group) for group in groups] if tiers <= 2 else []
        box = _on_tiers(layout.racks[chair], tiers)
        poses = flow(sizes, len(tiles) - sum(sizes), box, tiers, layout.small_tile_width)
        return [
            Sprite((chair, piece), rack_face(piece.tile, view), pose)
            for (_, piece), pose in zip(Rack.of(tiles).placed(), chain(*poses), strict=True)
        ]


def _on_tiers(rack: Box, tiers: int) -> Box:
    """Between the end pieces, and above the ledges."""
    return rack.inset(6, 0).moved(0, -rack.h / tiers * 0.04)
