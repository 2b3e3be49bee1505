"""What a critic is told of the hidden tiles, and the critic of self-play. No actor sees these."""

from functools import cache

import numpy as np
from torch import Tensor, nn

from okey_env import TAKE
from okey_env.constants import COLOURS, FACES, KINDS, NUMBERS, OKEY, SEATS, Array
from okey_env.rules.classic.constants import FARTHEST
from okey_env.rules.rulesets import get_ruleset
from train.networks.actor import stack

_DISTANCES = 6
# Each gain is about one over the usual size of its measure. The state counts a copy as a half.
_DRAW_GAIN, _OKEYS_GAIN, _COUNT_GAIN, _SCORE_GAIN = 6, 2, 1 / 4, 4
_ONES_GAIN, _TWOS_GAIN = 1 / 16, 1 / 3
_WORTH = np.append(np.arange(FACES) % NUMBERS + 1, 0).astype(np.float32) / NUMBERS


def by_place(states: Array, name: str, game: str = "classic") -> Array:
    """A slice of the state as (batch, place, kind)."""
    return states[:, get_ruleset(game).state_slices[name]].reshape(-1, SEATS, KINDS)


def secrets(states: Array, game: str) -> Array:
    """A few numbers for each place, which say how well its rack stands."""
    each_place = _classic_secrets(states) if game == "classic" else _secrets_of_101(states)
    return np.concatenate(each_place, 2, dtype=np.float32).reshape(len(states), -1)


@cache
def secrets_width(game: str) -> int:
    return int(secrets(np.zeros((1, get_ruleset(game).state_width), np.float32), game).shape[1])


def _classic_secrets(states: Array) -> list[Array]:
    useful, spare, racks = (by_place(states, name) for name in ("useful", "spare", "racks"))
    stock, distances = (
        states[:, get_ruleset("classic").state_slices[k]] for k in ("in_stock", "distances")
    )
    distances = np.rint(FARTHEST * distances).clip(max=_DISTANCES - 1)
    draw_chance = np.einsum("bsk,bk->bs", useful, stock) / stock.sum(1, keepdims=True).clip(min=1)
    measures = [
        _DRAW_GAIN * draw_chance,
        np.einsum("bsk,bsk->bs", useful, np.roll(spare, 1, axis=1)),  # With the previous seat.
        _COUNT_GAIN * spare.sum(2),
        _OKEYS_GAIN * racks[..., OKEY],
        _COUNT_GAIN * (racks == 1).sum(2),  # Twins.
    ]
    return [distances[..., None] == np.arange(_DISTANCES), np.stack(measures, 2)]


def _secrets_of_101(states: Array) -> list[Array]:
    slices = get_ruleset("101").state_slices.values()
    measures = [states[:, part] for part in slices if part.stop - part.start == SEATS]
    racks, loose = by_place(states, "racks", "101"), by_place(states, "loose", "101")
    measures = [_SCORE_GAIN * (measure - 1 / _SCORE_GAIN) for measure in measures]
    return [np.stack([*measures, _OKEYS_GAIN * racks[..., OKEY], loose @ _WORTH], 2)]


def _melds_of_three() -> Array:
    """(face, meld): 1 where the face is in it. A run may end on a 1."""
    grid = np.arange(FACES).reshape(COLOURS, NUMBERS)
    runs = [row.take(range(n, n + 3), mode="wrap") for row in grid for n in range(NUMBERS - 1)]
    groups = [np.delete(column, left_out) for column in grid.T for left_out in range(COLOURS)]
    members: Array = np.eye(FACES, dtype=np.float32)[[*runs, *groups]].sum(1).T
    return members


_MELDS = _melds_of_three()


def _beginnings(states: Array) -> Array:
    """For each place, the stock's tiles that fit melds it has one or two of, and its whole melds.

    The distance and the useful tiles look one draw ahead. Without this, the critic would see no
    harm in keeping a lone tile over one that has neighbours.
    """
    held = (by_place(states, "racks")[..., :FACES] > 0).astype(np.float32)
    stock = states[:, None, get_ruleset("classic").state_slices["in_stock"]][..., :FACES]
    begun = held.reshape(-1, FACES) @ _MELDS
    coming = (stock * (1 - held)).reshape(-1, FACES) @ _MELDS
    ones, twos = (np.einsum("bm,bm->b", begun == tiles, coming) for tiles in (1, 2))
    measures = [_ONES_GAIN * ones, _TWOS_GAIN * twos, _COUNT_GAIN * (begun == 3).sum(1)]
    return np.stack(measures, 1).reshape(len(states), -1)


class Critic(nn.Module):
    """Sees every rack, and expects a return for each place, counted on from the mover."""

    def __init__(self, game: str) -> None:
        super().__init__()
        self._game, rules = game, get_ruleset(game)
        self._offered = rules.slices["offered"]
        self._facts = [
            column
            for part in rules.slices.values()
            if part.stop - part.start < KINDS and part.stop <= rules.observations["tiles"]
            for column in range(part.start, part.stop)
        ]
        widths = rules.observations["tiles"], rules.actions, rules.state_width
        inputs = self.prepare(*(np.zeros((1, width), np.float32) for width in widths)).shape[1]
        self.layers = stack(inputs, 128, 64, SEATS)

    def prepare(self, observations: Array, masks: Array, states: Array) -> Array:
        """The secrets, what any observation says of the whole hand, and whether taking helps."""
        parts = [secrets(states, self._game), observations[:, self._facts]]
        if self._game == "classic":
            helps = observations[:, self._offered] * by_place(states, "useful")[:, 0]
            parts += [helps.sum(1, keepdims=True), _beginnings(states)]
        else:
            parts.append(masks[:, [TAKE]])  # In 101, a tile may be taken only to be laid.
        return np.concatenate(parts, 1, dtype=np.float32)

    def forward(self, inputs: Tensor) -> Tensor:
        values: Tensor = self.layers(inputs)
        return values
