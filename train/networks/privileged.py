"""What a critic is told of the hidden tiles. No actor sees these.

`Privileged` serves any game from its ruleset's state. A game may refine it, in `_REFINED`.
"""

from functools import cached_property
from typing import ClassVar

import numpy as np

from okey_env import TAKE
from okey_env.constants import FACES, KINDS, NUMBERS, OKEY, SEATS, Array
from okey_env.rules.classic.privileged import RackDescriber
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.episodes import Episodes

# Each scale is about one over the usual size of its feature. The state counts a copy as a half.
_OKEYS_SCALE, _SCORE_SCALE = 2, 4
_WORTH = np.append(np.arange(FACES) % NUMBERS + 1, 0).astype(np.float32) / NUMBERS


class Hidden:
    """A block of an environment's tables as they are now. Its states are encoded only if read."""

    def __init__(self, rows: slice, block: Episodes) -> None:
        self.rows, self.block = rows, block

    @cached_property
    def states(self) -> Array:
        return self.block.states()

    def by_place(self, name: str) -> Array:
        """A slice of the states as (table, place, kind)."""
        return self.states[:, self.block.ruleset.state_slices[name]].reshape(-1, SEATS, KINDS)


class Privileged:
    """For one environment, of so many tables."""

    predicted: ClassVar[tuple[str, ...]] = ("racks",)  # The slices that an auxiliary head predicts.

    def __init__(self, game_name: str, tables: int) -> None:
        self.ruleset = get_ruleset(game_name)

    def features(self, hidden: Hidden, observations: Array, masks: Array) -> tuple[Array, Array]:
        """How well each place's rack stands; and more, for a critic without the actor's inputs."""
        racks = np.stack(self._by_place(hidden), 2)
        return racks.reshape(len(racks), -1), masks[:, [TAKE]]

    def _by_place(self, hidden: Hidden) -> list[Array]:
        parts = (
            part for part in self.ruleset.state_slices.values() if part.stop - part.start == SEATS
        )
        centred = [_SCORE_SCALE * hidden.states[:, part] - 1 for part in parts]
        return [*centred, _OKEYS_SCALE * hidden.by_place("racks")[..., OKEY]]


class Privileged101(Privileged):
    predicted = ("racks", "loose")

    def _by_place(self, hidden: Hidden) -> list[Array]:
        return [*super()._by_place(hidden), hidden.by_place("loose") @ _WORTH]


class PrivilegedClassic(Privileged):
    predicted = ("racks", "useful")

    def __init__(self, game_name: str, tables: int) -> None:
        super().__init__(game_name, tables)
        self._describe = RackDescriber(tables)

    def features(self, hidden: Hidden, observations: Array, masks: Array) -> tuple[Array, Array]:
        block, offered = hidden.block, observations[:, self.ruleset.slices["offered"]]
        racks, melds, useful = self._describe(hidden.rows, block.tables, block.observers())
        taking_helps = useful >> offered.argmax(1) & offered.any(1)
        return racks, np.column_stack([taking_helps, melds])


_REFINED: dict[str, type[Privileged]] = {"classic": PrivilegedClassic, "101": Privileged101}


def privileged_of(game_name: str) -> type[Privileged]:
    return _REFINED.get(game_name, Privileged)
