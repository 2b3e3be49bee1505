"""The `grid` network, for both games: a convolutional network on the 13 numbers by 4 colours.

All faces share the same weights. The okey is a fourteenth number, the same in every colour. Cells
are held as (number, colour, batch, channel), so that shifting and averaging along the first two
axes move long stretches of memory.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from agents.networks.network import MLP, Network, NetworkSpec, relu
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.rules.variant import GAME_NAMES
from okey_env.engine.tiles import COLOURS, FACES, KINDS, NUMBERS, OKEY, TILES
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from okey_env.util.files.formats import FormatError

# The kind of tile in each cell, by number and colour.
CELL_KINDS = np.vstack([np.arange(FACES).reshape(COLOURS, NUMBERS).T, np.full(COLOURS, OKEY)])
# For each kind, the first cell that holds it, with the cells counted row by row.
KIND_CELLS = np.unique(CELL_KINDS, return_index=True)[1]
# For each row of cells, the row of the next lower and the next higher number. The numbers form a
# ring, and each number's own bias learns whether a 1 may follow 13. The okey is its own neighbour.
BELOW = np.append(np.roll(np.arange(NUMBERS), 1), NUMBERS)
ABOVE = np.append(np.roll(np.arange(NUMBERS), -1), NUMBERS)

# This slice of the observation follows the order of the rack, and so has no place on the grid.
_UNUSED_SLICE = "discard_useful"
# A network learns best from numbers near 1, and observations make some much smaller. These gains
# are part of what stored weights mean, so they never change.
_GAINS = {
    # A typical wait has 8 useful tiles.
    **dict.fromkeys(("useful_count", "take_useful_count", "discard_useful_count"), TILES / 8),
    # A typical distance is 2, of at most 8.
    **dict.fromkeys(("distance", "take_distance", "discard_distance"), 8 / 2),
    **dict.fromkeys(("discard_neighbours", "discard_loss", "draw_gain"), 4),
    # The observation counts a copy of a tile as a half.
    **dict.fromkeys(("hand", "loose"), 2),
}
_CACHE_SIZED_BATCH = 64


class Plan(NamedTuple):
    """How a game's observation and its actions lie on the grid.

    A *plane* is 53 values of the observation, one for each kind of tile. A *fact* is a single
    value about the whole hand.

    Attributes:
        columns: The observation's columns in the order of the inputs: the planes, then the facts.
        gains: What each of those columns is multiplied by.
        offered: Where the plane of the tile on offer lies among the inputs.
        planes: The number of planes.
        facts: The number of facts.
        rows: The number of rows of 53 actions: the discards, and any rows of table moves.
        moves: The number of actions that name no tile, such as drawing.
        melds: (kind, action): 1 where the action lays a run or a group with that face in it.
    """

    columns: Array
    gains: Array
    offered: slice
    planes: int
    facts: int
    rows: int
    moves: int
    melds: Array

    def inputs(self, observations: Array) -> Array:
        inputs: Array = observations.take(self.columns, 1) * self.gains
        return inputs


@cache
def plan_of(game_name: str, observation: str) -> Plan:
    """Return the plan for `analysis`, or for `tiles`, which is the first part of `analysis`."""
    ruleset = get_ruleset(game_name)
    spans = {
        name: range(part.start, part.stop)
        for name, part in ruleset.slices.items()
        if name != _UNUSED_SLICE and part.stop <= ruleset.observations[observation]
    }
    planes_first = sorted(spans, key=lambda name: len(spans[name]) < KINDS)
    columns = [column for name in planes_first for column in spans[name]]
    gains = [_GAINS.get(name, 1) for name in planes_first for _ in spans[name]]
    planes = sum(len(span) // KINDS for span in spans.values())
    offered_start = columns.index(spans["offered"].start)
    return Plan(
        columns=np.array(columns),
        gains=np.array(gains, np.float32),
        offered=slice(offered_start, offered_start + KINDS),
        planes=planes,
        facts=len(columns) - planes * KINDS,
        rows=ruleset.actions // KINDS,
        moves=ruleset.actions % KINDS,
        melds=_faces_laid(ruleset),
    )


def _faces_laid(ruleset: Ruleset) -> Array:
    """Return `Plan.melds`, which is all zeros in a game without table moves."""
    melds = np.zeros((KINDS, ruleset.actions), np.float32)
    rows = ruleset.action_rows
    if not rows:
        return melds
    for face in range(FACES):
        colour, number = divmod(face, NUMBERS)
        for length in (3, 4, 5):
            run = CELL_KINDS[:NUMBERS][number : number + length, colour]
            melds[run, rows[f"run_of_{length}"][face]] = 1
        # A group of three is named by the face that it lacks.
        melds[np.delete(CELL_KINDS[number], colour), rows["group_of_3"][face]] = 1
        melds[CELL_KINDS[number], rows["group_of_4"][face]] = 1
    return melds


class _Block:
    """A residual block. It mixes a face with its run neighbours, its group and the whole grid."""

    def __init__(self, spec: NetworkSpec, name: str, width: int) -> None:
        self._run = MLP(spec.tensors, f"{name}.run", 3 * width, width)
        self._column = MLP(spec.tensors, f"{name}.column", width, width)
        self._whole = MLP(spec.tensors, f"{name}.whole", width, width)
        self._out = MLP(spec.tensors, f"{name}.out", width, width)

    def __call__(self, cells: Array) -> Array:
        by_number = cells.mean(1, keepdims=True)
        mixed = self._run(np.concatenate([cells[BELOW], cells, cells[ABOVE]], 3))
        mixed += self._column(by_number) + self._whole(by_number.mean(0))
        changed: Array = cells + self._out(relu(mixed))
        return changed


class GridNetwork(Network):
    """Encodes each cell, passes the grid through its blocks, and reads a score for each action."""

    games = GAME_NAMES
    observations = ("analysis", "tiles")

    def __init__(self, spec: NetworkSpec) -> None:
        super().__init__(spec)
        tensors = spec.tensors
        self._plan = plan = plan_of(self.game, self.observation)
        self._planes = MLP(tensors, "planes", plan.planes)
        width = self._planes.width
        self._facts = MLP(tensors, "facts", plan.facts, width)
        self._numbers = tensors.get("numbers", np.zeros(0))
        if self._numbers.shape != (len(CELL_KINDS), width):
            raise FormatError(f"tensor numbers must have shape {(len(CELL_KINDS), width)}")
        self._blocks: list[_Block] = []
        while f"blocks.{len(self._blocks)}.run.0.weight" in tensors:
            self._blocks.append(_Block(spec, f"blocks.{len(self._blocks)}", width))
        # One output for each row of actions, and one more for how good the tile is to lay.
        self._by_kind = MLP(tensors, "by_kind", width, plan.rows + 1)
        self._moves = MLP(tensors, "moves", 2 * width + plan.facts, plan.moves)

    def scores(self, inputs: Array) -> Array:
        parts = np.array_split(self._plan.inputs(inputs), len(inputs) // _CACHE_SIZED_BATCH + 1)
        return np.concatenate([self._scores(part) for part in parts])

    def _scores(self, inputs: Array) -> Array:
        plan = self._plan
        size = len(inputs)
        planes, facts = np.split(inputs, [plan.planes * KINDS], 1)
        kinds = self._encode_kinds(planes.reshape(size, plan.planes, KINDS), facts)

        rows = self._by_kind(kinds).transpose(1, 2, 0).reshape(size, (plan.rows + 1) * KINDS)
        discards, table_moves, to_lay = np.split(rows, [KINDS, -KINDS], 1)
        offered = (kinds * inputs[:, plan.offered].T[..., None]).sum(0)
        moves = self._moves(np.concatenate([offered, kinds.mean(0), facts], 1))
        # A meld is judged by all its faces, which may lie farther apart than the blocks reach.
        scores: Array = np.concatenate([discards, moves, table_moves], 1) + to_lay @ plan.melds
        return scores

    def _encode_kinds(self, planes: Array, facts: Array) -> Array:
        """Return (kind, batch, channel): what the blocks make of each kind of tile."""
        cells = self._planes(planes.transpose(2, 0, 1)[CELL_KINDS])
        cells = relu(cells + self._facts(facts) + self._numbers[:, None, None])
        for block in self._blocks:
            cells = block(cells)
        kinds: Array = cells.reshape(CELL_KINDS.size, len(facts), cells.shape[-1])[KIND_CELLS]
        return kinds
