"""What a critic is told of the hidden tiles. No actor sees these.

`Privileged` serves any game from its ruleset's state. A game may refine it, in `_REFINED`.
"""

from functools import cache

import numpy as np

from okey_env import TAKE
from okey_env.constants import COLOURS, FACES, KINDS, NUMBERS, OKEY, SEATS, Array
from okey_env.rules.classic.constants import FARTHEST
from okey_env.rules.rulesets import get_ruleset

_DISTANCES = 6
# Each scale is about one over the usual size of its feature. The state counts a copy as a half.
_DRAW_SCALE, _OKEYS_SCALE, _COUNT_SCALE, _SCORE_SCALE = 6, 2, 1 / 4, 4
_ONES_SCALE, _TWOS_SCALE = 1 / 16, 1 / 3
_WORTH = np.append(np.arange(FACES) % NUMBERS + 1, 0).astype(np.float32) / NUMBERS


class Privileged:
    predicted: tuple[str, ...] = ("racks",)  # The slices by place that an auxiliary head predicts.

    def __init__(self, game: str) -> None:
        self.ruleset = get_ruleset(game)
        self.width = self.features(np.zeros((1, self.ruleset.state_width), np.float32)).shape[1]

    def by_place(self, states: Array, name: str) -> Array:
        """A slice of the state as (batch, place, kind)."""
        return states[:, self.ruleset.state_slices[name]].reshape(-1, SEATS, KINDS)

    def features(self, states: Array) -> Array:
        """A few numbers for each place, which say how well its rack stands."""
        return np.concatenate(self._racks(states), 2, dtype=np.float32).reshape(len(states), -1)

    def outlook(self, observations: Array, masks: Array, states: Array) -> list[Array]:
        """What self-play's critic needs besides, since it is not shown the actor's inputs."""
        return [masks[:, [TAKE]]]

    def _racks(self, states: Array) -> list[Array]:
        slices = self.ruleset.state_slices.values()
        numbers = [states[:, part] for part in slices if part.stop - part.start == SEATS]
        centred = [_SCORE_SCALE * number - 1 for number in numbers]
        return [np.stack([*centred, _OKEYS_SCALE * self.by_place(states, "racks")[..., OKEY]], 2)]


class Privileged101(Privileged):
    predicted = ("racks", "loose")

    def _racks(self, states: Array) -> list[Array]:
        return [*super()._racks(states), (self.by_place(states, "loose") @ _WORTH)[..., None]]


class PrivilegedClassic(Privileged):
    predicted = ("racks", "useful")

    def _racks(self, states: Array) -> list[Array]:
        useful, spare, racks = (self.by_place(states, k) for k in ("useful", "spare", "racks"))
        stock, distances = (
            states[:, self.ruleset.state_slices[k]] for k in ("in_stock", "distances")
        )
        distances = np.rint(FARTHEST * distances).clip(max=_DISTANCES - 1)
        draw_chance = np.einsum("bsk,bk->bs", useful, stock) / stock.sum(1, keepdims=True).clip(
            min=1
        )
        numbers = [
            _DRAW_SCALE * draw_chance,
            np.einsum("bsk,bsk->bs", useful, np.roll(spare, 1, axis=1)),  # With the previous seat.
            _COUNT_SCALE * spare.sum(2),
            _OKEYS_SCALE * racks[..., OKEY],
            _COUNT_SCALE * (racks == 1).sum(2),  # Twins.
        ]
        return [distances[..., None] == np.arange(_DISTANCES), np.stack(numbers, 2)]

    def outlook(self, observations: Array, masks: Array, states: Array) -> list[Array]:
        """Whether taking helps, and for each place the stock's tiles that fit melds it has begun.

        The distance and the useful tiles look one draw ahead. Without the melds, the critic would
        see no harm in keeping a lone tile over one that has neighbours.
        """
        offered = observations[:, self.ruleset.slices["offered"]]
        helps = (offered * self.by_place(states, "useful")[:, 0]).sum(1, keepdims=True)
        held = (self.by_place(states, "racks")[..., :FACES] > 0).astype(np.float32)
        stock = states[:, None, self.ruleset.state_slices["in_stock"]][..., :FACES]
        begun = held.reshape(-1, FACES) @ _MELDS
        coming = (stock * (1 - held)).reshape(-1, FACES) @ _MELDS
        ones, twos = (np.einsum("bm,bm->b", begun == tiles, coming) for tiles in (1, 2))
        numbers = [_ONES_SCALE * ones, _TWOS_SCALE * twos, _COUNT_SCALE * (begun == 3).sum(1)]
        return [helps, np.stack(numbers, 1).reshape(len(states), -1)]


def _melds_of_three() -> Array:
    """(face, meld): 1 where the face is in it. A run may end on a 1."""
    grid = np.arange(FACES).reshape(COLOURS, NUMBERS)
    runs = [row.take(range(n, n + 3), mode="wrap") for row in grid for n in range(NUMBERS - 1)]
    groups = [np.delete(column, left_out) for column in grid.T for left_out in range(COLOURS)]
    members: Array = np.eye(FACES, dtype=np.float32)[[*runs, *groups]].sum(1).T
    return members


_MELDS = _melds_of_three()
_REFINED: dict[str, type[Privileged]] = {"classic": PrivilegedClassic, "101": Privileged101}


@cache
def privileged_of(game: str) -> Privileged:
    return _REFINED.get(game, Privileged)(game)
