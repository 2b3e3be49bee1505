"""What is on show at the table, worked out from one seat's view."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from okey_env import Outcome, View
from play.geometry import Box
from play.table import layout
from play.table.layout import CHAIRS, SMALL_COLUMNS, SOURCE_PILE, Pose
from play.table.motion import BACK, BLANK, Sprite
from play.table.rack import Rack
from play.wording import Words

T = TypeVar("T")
# Earlier discards peep out from under the top one.
_SCATTER = ((0, 0), (4, -3), (-4, 2), (3, 3), (-3, -3))
_STOCK_LAYER = 10


class Plate(NamedTuple):
    name: str
    detail: str
    score: int | None = None


@dataclass(frozen=True)
class Scene:
    view: View
    plates: Sequence[Plate]  # By chair.
    sprites: Sequence[Sprite]
    status: str = ""
    urgent: bool = False
    playing: bool = True  # False for an onlooker, who is not invited to move.
    caption: str = ""
    marks: Sequence[Sequence[int]] = ()  # Slots to underline.
    lit_piles: Sequence[int] = ()
    pointers: Sequence[Box] = ()  # What a hint points at.


def chair_of(seat: int, view: View) -> int:
    return (seat - view.seat) % 4


def labelled_pile(view: View) -> int | None:
    """The chair whose pile bears the Son Atılan label."""
    if view.to_move == view.seat:
        return SOURCE_PILE
    discards = (event.seat for event in reversed(view.history) if event.kind == "discard")
    return next((chair_of(seat, view) for seat in discards), None)


def rack_face(tile: str, view: View) -> str:
    return BLANK if tile == view.okey else tile


def sprites_of(view: View, racks: Mapping[int, Rack]) -> list[Sprite]:
    """Every tile but the indicator. Chairs without a rack in `racks` show only backs."""
    sprites = [*_stock(view), *_piles(view)]
    for chair in CHAIRS:
        if chair not in racks:
            sprites += _hidden_rack(view, chair)
            continue
        for slot, piece in racks[chair].placed():
            pose = layout.small_slot_pose(chair, slot) if chair else layout.slot_pose(slot)
            sprites.append(Sprite((chair, piece), rack_face(piece.tile, view), pose))
    return sprites


def _stock(view: View) -> Iterator[Sprite]:
    for depth in range(view.stock_size):
        rise = depth // _STOCK_LAYER
        pose = Pose(layout.STOCK.x - 1.2 * rise, layout.STOCK.y + 3 - 3 * rise)
        covered = depth % _STOCK_LAYER > 0 and depth < view.stock_size - 1
        yield Sprite(("stock", depth), BACK, pose, covered)


def _piles(view: View) -> Iterator[Sprite]:
    for seat, pile in enumerate(view.piles):
        chair = chair_of(seat, view)
        x, y = layout.PILES[chair].centre
        for depth, tile in enumerate(pile):
            dx, dy = _SCATTER[depth % len(_SCATTER)]
            yield Sprite(("pile", chair, depth), tile, Pose(x + dx, y + dy), depth < len(pile) - 3)


def _hidden_rack(view: View, chair: int) -> Iterator[Sprite]:
    seat = (view.seat + chair) % 4
    last = next((event for event in reversed(view.history) if event.seat == seat), None)
    holds_fifteen = last.kind != "discard" if last else seat == 0
    for number in range(14 + holds_fifteen):
        row, column = divmod(number, 7) if number < 14 else (1, 7.3)
        pose = layout.small_slot_pose(chair, row * SMALL_COLUMNS)
        pose = pose._replace(x=pose.x + (column + 1.5) * (pose.width + 1))
        # Everyone saw a tile that was taken, so it stays face up for the rest of that turn.
        face = last.tile if number == 14 and last and last.tile else BACK
        yield Sprite(("hidden", chair, number), face, pose)


def last_move_line(view: View, names: Sequence[str], words: Words) -> str:
    if not view.history:
        return words("dealt")
    event = view.history[-1]
    key = {"draw": "drew", "take": "took", "discard": "threw"}[event.kind]
    tile = event.tile and words.tile(event.tile, view.okey)
    return words(key, name=names[chair_of(event.seat, view)], tile=tile)


def finish_kind(outcome: Outcome) -> str:
    if outcome.winner is None:
        return "drawn"
    if outcome.pairs:
        return "pairs_okey" if outcome.okey_finish else "pairs"
    return "okey" if outcome.okey_finish else "melds"


def ending_lines(outcome: Outcome, view: View, names: Sequence[str], words: Words) -> list[str]:
    """Who won, and how."""
    if outcome.winner is None:
        return [words("drawn"), words("too_long" if outcome.truncated else "stock_out")]
    name = names[chair_of(outcome.winner, view)]
    who = words("you_win") if name == words("you") else words("wins", name=name)
    return [who, words(f"finish_{finish_kind(outcome)}")]


def chair_names(words: Words, playing: bool = True) -> list[str]:
    return [words("you" if playing and chair == 0 else f"chair_{chair}") for chair in CHAIRS]


def by_chair(by_seat: Sequence[T], seat: int) -> list[T]:
    """Something of each seat's, as seen from `seat`."""
    return [by_seat[(seat + chair) % 4] for chair in CHAIRS]
