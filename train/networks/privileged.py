"""What a critic is told of the hidden tiles. No actor is given any of this as an input.

Players are counted from the mover: place 0 is the player to move, and place 1 the next.
"""

from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from okey_env import TAKE
from okey_env.classic.privileged import RackDescriber
from okey_env.engine.runtime.episodes import Episodes
from okey_env.engine.tiles import FACES, KINDS, NUMBERS, OKEY
from okey_env.engine.turns import SEATS
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array

# Each scale is about one over the usual size of its feature. The state's tile counts are halved.
_OKEYS_SCALE = 2
_SCORE_SCALE = 4
# Each face's number, divided by 13. The last kind is the okey, which counts as 0.
_TILE_VALUES = np.append(np.arange(FACES) % NUMBERS + 1, 0).astype(np.float32) / NUMBERS


class Hidden:
    """The full state of a block of an environment's games, which is encoded only if it is read."""

    def __init__(self, rows: slice, block: Episodes) -> None:
        self.rows = rows  # Where the block lies among all the environment's games.
        self.block = block

    @cached_property
    def encoded_states(self) -> Array:
        return self.block.states()

    def part(self, name: str) -> Array:
        """Return a named slice of the states."""
        return self.encoded_states[:, self.block.ruleset.state_slices[name]]

    def part_by_place(self, name: str) -> Array:
        """Return a named slice of the states as (game, place, kind)."""
        return self.part(name).reshape(-1, SEATS, KINDS)


class PrivilegedFeatures(NamedTuple):
    racks: Array  # How well each place's rack stands.
    extras: Array  # What a critic needs besides, if it is not given the actor's inputs.


class Privileged:
    """Describes the hidden tiles of one environment's games. Each game has a subclass."""

    predicted_slices: ClassVar[tuple[str, ...]]  # Those that an auxiliary head predicts.

    def __init__(self, game_name: str, env_count: int) -> None:
        self.ruleset = get_ruleset(game_name)

    def features(self, hidden: Hidden, observations: Array, masks: Array) -> PrivilegedFeatures:
        raise NotImplementedError


class Privileged101(Privileged):
    """Gives each player's figures in the state, its okeys, and the value of its loose tiles."""

    predicted_slices = ("racks", "loose")

    def features(self, hidden: Hidden, observations: Array, masks: Array) -> PrivilegedFeatures:
        by_place = [
            _SCORE_SCALE * hidden.encoded_states[:, part] - 1  # This centres the figure near 0.
            for part in self.ruleset.state_slices.values()
            if part.stop - part.start == SEATS
        ]
        by_place.append(_OKEYS_SCALE * hidden.part_by_place("racks")[..., OKEY])
        by_place.append(hidden.part_by_place("loose") @ _TILE_VALUES)
        racks = np.stack(by_place, axis=2).reshape(len(masks), -1)
        may_take = masks[:, [TAKE]]
        return PrivilegedFeatures(racks, may_take)


class PrivilegedClassic(Privileged):
    """Gives each player's distance from a finish, its chances, and the melds that it has begun."""

    predicted_slices = ("racks", "useful")

    def __init__(self, game_name: str, env_count: int) -> None:
        super().__init__(game_name, env_count)
        self._describe_racks = RackDescriber(env_count)

    def features(self, hidden: Hidden, observations: Array, masks: Array) -> PrivilegedFeatures:
        block = hidden.block
        racks, melds, useful = self._describe_racks(hidden.rows, block.packed, block.observers())
        offered = observations[:, self.ruleset.slices["offered"]]
        taking_helps = _has_kind(useful, offered.argmax(axis=1)) & offered.any(axis=1)
        return PrivilegedFeatures(racks, np.column_stack([taking_helps, melds]))


def _has_kind(kind_sets: Array, kinds: Array) -> Array:
    """Return 1 where a bit set of kinds holds the kind, and otherwise 0."""
    bits: Array = (kind_sets >> kinds) & 1
    return bits


def privileged_class(game_name: str) -> type[Privileged]:
    return PrivilegedClassic if game_name == "classic" else Privileged101
