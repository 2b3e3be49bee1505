"""Describes every tile face by what lies around it, so that all faces can share their weights."""

import numpy as np

from okey_env.core.classic.table import SEATS
from okey_env.core.jit import Array, kernel
from okey_env.core.tiles import FACES, KINDS, NUMBERS, OKEY
from okey_env.observation import SLICES

NOWHERE = -1
STEPS = (-2, -1, 1, 2)


def _along_run(face: int, step: int) -> int:
    number = face % NUMBERS + step
    if face % NUMBERS == 0 and step < 0:  # A 1 may follow 12 and 13.
        number += NUMBERS
    return face - face % NUMBERS + number % NUMBERS if 0 <= number <= NUMBERS else NOWHERE


# For each kind, its four neighbours in a run and its three partners in a group.
RUN_MATES = np.full((KINDS, len(STEPS)), NOWHERE)
RUN_MATES[:FACES] = [[_along_run(face, step) for step in STEPS] for face in range(FACES)]
GROUP_MATES = np.full((KINDS, 3), NOWHERE)
GROUP_MATES[:FACES] = (np.arange(FACES)[:, None] + NUMBERS * np.arange(1, 4)) % FACES

_PLANES = np.concatenate(
    [
        np.arange(SLICES[name].start, SLICES[name].stop, KINDS)
        for name in ("unseen", "hand", "piles", "recency", "shown")
    ]
)
_UNSEEN, _SHOWN = SLICES["unseen"].start, SLICES["shown"].start
_STOCK_SIZE = SLICES["stock_size"].start
_AROUND = 2 + len(STEPS)  # The face, its group partners together, and each run neighbour.
_LOCAL = len(_PLANES) * _AROUND
FACE_WIDTH = _LOCAL + 10


def describe_faces(observations: Array) -> Array:
    """(batch, 53, FACE_WIDTH), from `analysis` observations."""
    faces = np.zeros((len(observations), KINDS, FACE_WIDTH), np.float32)
    _describe_faces(observations, faces)
    return faces


@kernel
def _describe_faces(observations: Array, faces: Array) -> None:
    for index in range(len(observations)):
        seen = observations[index]
        for kind in range(KINDS):
            out = faces[index, kind]
            for plane in range(len(_PLANES)):
                out[plane] = seen[_PLANES[plane] + kind]
            for mate in range(3 + len(STEPS) if kind != OKEY else 0):
                other = GROUP_MATES[kind, mate] if mate < 3 else RUN_MATES[kind, mate - 3]
                start = len(_PLANES) * max(1, mate - 1)
                for plane in range(len(_PLANES) if other != NOWHERE else 0):
                    out[start + plane] += seen[_PLANES[plane] + other]
            if kind == OKEY:
                out[_LOCAL] = 1
            else:
                # How many ways the unseen tiles have to make a run, or a group, with this face.
                for step in range(len(STEPS) - 1):
                    near = out[len(_PLANES) * (2 + step)] * out[len(_PLANES) * (3 + step)]
                    out[_LOCAL + 1] += near
                for mate in range(3):
                    first, second = GROUP_MATES[kind, mate], GROUP_MATES[kind, (mate + 1) % 3]
                    out[_LOCAL + 2] += seen[_UNSEEN + first] * seen[_UNSEEN + second]
                out[_LOCAL + 3] = kind % NUMBERS == 0
                out[_LOCAL + 4] = kind % NUMBERS == 1
                out[_LOCAL + 5] = kind % NUMBERS == NUMBERS - 1
            out[_LOCAL + 6] = 2 * seen[_STOCK_SIZE] - 1
        for place in range(SEATS - 1):
            shown = 0.0
            for kind in range(KINDS):
                shown += seen[_SHOWN + place * KINDS + kind]
            for kind in range(KINDS):
                faces[index, kind, _LOCAL + 7 + place] = shown
