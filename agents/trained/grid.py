"""The `grid` network, for both games: the faces as 13 numbers by 4 colours, sharing all weights.

The okey is a fourteenth number, the same in every colour. Cells are held as (number, colour, batch,
channel), so that shifting and averaging move long stretches of memory.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from agents.trained.network import Blueprint, Network, Stack, relu
from okey_env.constants import COLOURS, FACES, KINDS, NUMBERS, OKEY, TILES, Array
from okey_env.files import FormatError
from okey_env.rules.classic.constants import FARTHEST
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import GAME_NAMES

# The kind in each cell, and the cell, counted row by row, from which each kind is read.
CELL_KINDS = np.vstack([np.arange(FACES).reshape(COLOURS, NUMBERS).T, np.full(COLOURS, OKEY)])
KIND_CELLS = np.unique(CELL_KINDS, return_index=True)[1]
# The numbers form a ring. Whether a 1 may follow 13 is left to each number's own bias.
BELOW, ABOVE = (np.append(np.roll(np.arange(NUMBERS), step), NUMBERS) for step in (1, -1))

_NOT_BY_KIND = ("discard_useful",)  # Its rows follow the rack.
# A network learns best from numbers near 1, and observations make these much smaller.
_A_WAIT, _TWO_TILES_AWAY, _A_GOOD_TILE = TILES / 8, FARTHEST / 2, 4
_GAINS = {
    **dict.fromkeys(("useful_count", "take_useful_count", "discard_useful_count"), _A_WAIT),
    **dict.fromkeys(("distance", "take_distance", "discard_distance"), _TWO_TILES_AWAY),
    **dict.fromkeys(("discard_neighbours", "discard_loss", "draw_gain"), _A_GOOD_TILE),
    **dict.fromkeys(("hand", "loose"), 2),  # A copy counts a half.
}
_CACHE_SIZED_BATCH = 64


class Plan(NamedTuple):
    """How a game's `analysis` observation and its actions lie on the grid."""

    columns: Array  # Of the observation: the planes of 53, then the facts about the whole hand.
    gains: Array
    offered: slice  # The plane of the tile on offer, among those columns.
    planes: int
    facts: int
    rows: int  # Of 53 actions: the discards, and any that follow the whole-hand moves.
    moves: int  # Those that name no tile, such as drawing.
    melds: Array  # (kind, action): 1 where the action lays a run or a group with that face.

    def inputs(self, observations: Array) -> Array:
        inputs: Array = observations.take(self.columns, 1) * self.gains
        return inputs


@cache
def plan_of(game_name: str) -> Plan:
    ruleset = get_ruleset(game_name)
    spans = {k: range(v.start, v.stop) for k, v in ruleset.slices.items() if k not in _NOT_BY_KIND}
    names = sorted(spans, key=lambda name: len(spans[name]) < KINDS)
    columns = np.array([column for name in names for column in spans[name]])
    gains = np.array([_GAINS.get(name, 1) for name in names for _ in spans[name]], np.float32)
    planes = sum(len(span) // KINDS for span in spans.values())
    start = columns.tolist().index(spans["offered"].start)
    offered, facts = slice(start, start + KINDS), len(columns) - planes * KINDS
    return Plan(
        columns, gains, offered, planes, facts, *divmod(ruleset.actions, KINDS), _melds(game_name)
    )


def _melds(game_name: str) -> Array:
    ruleset = get_ruleset(game_name)
    melds, rows = np.zeros((KINDS, ruleset.actions), np.float32), ruleset.action_rows
    for face in range(FACES if rows else 0):
        colour, number = divmod(face, NUMBERS)
        for length in (3, 4, 5):
            faces = CELL_KINDS[:NUMBERS][number : number + length, colour]
            melds[faces, rows[f"run_of_{length}"][face]] = 1
        melds[np.delete(CELL_KINDS[number], colour), rows["group_of_3"][face]] = 1
        melds[CELL_KINDS[number], rows["group_of_4"][face]] = 1
    return melds


class _Block:
    """Mixes a face with its two neighbours in the run, with its column and with the whole grid."""

    def __init__(self, blueprint: Blueprint, name: str, width: int) -> None:
        self._run, self._column, self._whole, self._out = (
            Stack(blueprint.tensors, f"{name}.{part}", inputs * width, width)
            for part, inputs in (("run", 3), ("column", 1), ("whole", 1), ("out", 1))
        )

    def __call__(self, cells: Array) -> Array:
        columns = cells.mean(1, keepdims=True)
        mixed = self._run(np.concatenate([cells[BELOW], cells, cells[ABOVE]], 3))
        mixed += self._column(columns) + self._whole(columns.mean(0))
        changed: Array = cells + self._out(relu(mixed))
        return changed


class GridNetwork(Network):
    games = GAME_NAMES

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        tensors, plan = blueprint.tensors, plan_of(self.game)
        self._plan, self._planes = plan, Stack(tensors, "planes", plan.planes)
        width = self._planes.width
        self._facts = Stack(tensors, "facts", plan.facts, width)
        self._numbers = tensors.get("numbers", np.zeros(0))
        if self._numbers.shape != (len(CELL_KINDS), width):
            raise FormatError(f"tensor numbers must have shape {(len(CELL_KINDS), width)}")
        self._blocks: list[_Block] = []
        while f"blocks.{len(self._blocks)}.run.0.weight" in tensors:
            self._blocks.append(_Block(blueprint, f"blocks.{len(self._blocks)}", width))
        self._by_kind = Stack(tensors, "by_kind", width, plan.rows + 1)
        self._moves = Stack(tensors, "moves", 2 * width + plan.facts, plan.moves)

    def scores(self, inputs: Array) -> Array:
        parts = np.array_split(self._plan.inputs(inputs), len(inputs) // _CACHE_SIZED_BATCH + 1)
        return np.concatenate([self._scores(part) for part in parts])

    def _scores(self, inputs: Array) -> Array:
        plan, size = self._plan, len(inputs)
        planes, facts = np.split(inputs, [plan.planes * KINDS], 1)
        planes = planes.reshape(size, plan.planes, KINDS).transpose(2, 0, 1)[CELL_KINDS]
        cells = relu(self._planes(planes) + self._facts(facts) + self._numbers[:, None, None])
        for block in self._blocks:
            cells = block(cells)
        kinds = cells.reshape(CELL_KINDS.size, size, cells.shape[-1])[KIND_CELLS]
        rows = self._by_kind(kinds).transpose(1, 2, 0).reshape(size, (plan.rows + 1) * KINDS)
        discards, table_moves, to_lay = np.split(rows, [KINDS, -KINDS], 1)
        offered = (kinds * inputs[:, plan.offered].T[..., None]).sum(0)
        moves = self._moves(np.concatenate([offered, kinds.mean(0), facts], 1))
        # A meld is judged by all its faces, which may lie farther apart than the blocks reach.
        scores: Array = np.concatenate([discards, moves, table_moves], 1) + to_lay @ plan.melds
        return scores
