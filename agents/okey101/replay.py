"""Reads the table moves of a finished hand from its log, which is far quicker than from text."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from okey_env.okey101.kernels.board import GOES_ON, read_step
from okey_env.okey101.kernels.rules import move_exactly
from okey_env.okey101.kernels.solver import lookups
from okey_env.util.arrays import Array


def table_moves(final: Array) -> Mapping[int, Sequence[Callable[[Array], None]]]:
    """Return, by turn, functions that each make one of the hand's table moves in a state."""
    moves = []  # Each move's turn, verb and first meld, and the shape of each meld that it touches.
    for step in final["steps"][0, : final["step_count"][0]].tolist():
        turn, verb, meld, face, is_okey = read_step(step)
        if verb != GOES_ON:
            shapes: dict[int, tuple[int, int]] = {}
            moves.append((turn, verb, meld, shapes))
        faces, okey_mask = shapes.get(meld, (0, 0))
        shapes[meld] = (faces | (1 << face), okey_mask | (is_okey << face))
    by_turn = defaultdict(list)
    for turn, verb, meld, shapes in moves:
        by_turn[turn].append(partial(_move, verb, meld, np.array([*shapes.values()], np.int64)))
    return by_turn


def _move(verb: int, meld: int, shapes: Array, states: Array) -> None:
    move_exactly(lookups(), states, verb, meld, shapes)
