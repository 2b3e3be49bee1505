"""Cuts a finished hand into the parts of its turns: each draw, and the rest of each turn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from agents.games import GAME_PARTS
from okey_env import DRAW, TAKE, Games
from okey_env.engine.kernels.shuffling import NO_SEED
from okey_env.engine.rules.packed import copy_of, joined
from okey_env.engine.runtime.games import BaseGames
from okey_env.engine.turns import TAKEN
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array


class TurnParts(NamedTuple):
    """The parts of some hands' turns, in order. A take is one part with the rest of its turn."""

    before: Games
    after: Games
    hands: Array  # The row of the hand that each part belongs to.

    @property
    def are_draws(self) -> Array:
        drawn: Array = self.before.packed["stock_size"] != self.after.packed["stock_size"]
        return drawn


def turn_parts_of(hands: BaseGames) -> TurnParts:
    ruleset = get_ruleset(hands.game_name)
    before: list[Array] = []
    after: list[Array] = []
    rows: list[int] = []
    for row in range(len(hands)):
        states = list(_replay(hands[row : row + 1]))
        before += states[:-1]
        after += states[1:]
        rows += [row] * (len(states) - 1)
    return TurnParts(
        Games.around(ruleset, joined(before, hands.packed.dtype)),
        Games.around(ruleset, joined(after, hands.packed.dtype)),
        np.array(rows, np.int64),
    )


def deal_again(games: BaseGames) -> None:
    """Take each game back to before its first move, with the tiles that its `deal` has now."""
    loops = get_ruleset(games.game_name).loops
    games.packed["seed"] = NO_SEED
    loops.deal(loops.lookups(), games.packed)


def _replay(hand: BaseGames) -> Iterator[Array]:
    """Yield one hand's state as dealt, after each draw and each discard, and at its end."""
    loops = get_ruleset(hand.game_name).loops
    final = copy_of(hand.packed)
    table_moves = GAME_PARTS[hand.game_name].table_moves(final)
    deal_again(hand)
    state = hand.packed

    def play(action: int) -> None:
        if not loops.try_move(loops.lookups(), state, action):
            raise ValueError("a hand's moves do not follow from its deal, so its luck is unknown")

    yield copy_of(state)
    draws_left = state["stock_size"].item() - final["stock_size"].item()
    for turn, entry in enumerate(final["history"][0, : final["discards"].item()].tolist()):
        for move in table_moves.get(turn, ()):
            move(state)
        play(entry % TAKEN)
        if entry < TAKEN and draws_left == 0:
            break  # Nobody moved after this discard.
        yield copy_of(state)
        if entry >= TAKEN:
            play(TAKE)
        else:
            play(DRAW)
            draws_left -= 1
            yield copy_of(state)
    yield final
