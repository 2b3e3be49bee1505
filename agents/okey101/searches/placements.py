"""The choices of the cover search: every way to place the lowest face of a rack, or to leave it."""

from typing import Any, NamedTuple

import numpy as np

from okey_env.engine.jit import inline, lowest, popcount, record
from okey_env.engine.tiles import COLOURS, FACES, NUMBERS, ROW, Bag
from okey_env.okey101.kernels.actions import (
    ADD_HIGH,
    ADD_LOW,
    ADD_TO_GROUP,
    GROUP_OF_3,
    GROUP_OF_4,
    MELD_FACES,
    MELD_SIZES,
    PAIR,
    RUN_OF_3,
    RUN_OF_4,
    RUN_OF_5,
)
from okey_env.okey101.kernels.bits import below, between, contains, kinds_in, okeys_in, twins_in
from okey_env.okey101.kernels.melds import (
    MAX_OKEYS,
    MAX_UNSPLIT_RUN,
    colours_held,
    is_renamed_group,
    missing_from,
    ones_in,
)
from okey_env.util.arrays import Array

# A *placement* is one new meld, or the tiles that are added to one meld. `row` and `kind` are those
# of its action.
PLACEMENT = record(
    ("row", np.int64), ("kind", np.int64), ("faces", np.int64), ("okey_mask", np.int64)
)
Placement = Any
LEAVE = -1  # In place of a row, for leaving the face on the rack.


class LayoffTargets(NamedTuple):
    """The faces that the melds on the board take."""

    low: int  # At the low end of a run.
    high: int  # At the high end of a run.
    fourth: int  # As the fourth tile of a group.


# Choices are numbered in the order in which they are tried. A face is in three groups of three.
_RUN_ROWS = (RUN_OF_5, RUN_OF_4, RUN_OF_3)
_GROUP_ROWS = (GROUP_OF_4, GROUP_OF_3, GROUP_OF_3, GROUP_OF_3)
_ROWS = (ADD_HIGH, *_RUN_ROWS, *_GROUP_ROWS, ADD_TO_GROUP, PAIR, ADD_LOW, LEAVE)  # [choice]
_HIGH_CHOICE = _ROWS.index(ADD_HIGH)
_FOURTH_CHOICE = _ROWS.index(ADD_TO_GROUP)
_PAIR_CHOICE = _ROWS.index(PAIR)
_LOW_CHOICE = _ROWS.index(ADD_LOW)
LEAVE_CHOICE = _ROWS.index(LEAVE)


def _action_for(face: int, choice: int) -> tuple[int, int, int]:
    """Return the row, the kind and the faces of a choice. An add is given as the face alone."""
    row = _ROWS[choice]
    number = face % NUMBERS
    if row in _RUN_ROWS:
        # A run starts at the face, or as much lower as it must to end by 13.
        kind = face - max(0, number + MELD_SIZES[row] - NUMBERS)
    elif row == GROUP_OF_4:
        kind = number
    elif row == GROUP_OF_3:
        colours_on = 1 + choice - _ROWS.index(GROUP_OF_3)  # To the colour that is left out.
        kind = (face + colours_on * NUMBERS) % FACES
    else:
        return row, face, 1 << face
    return row, kind, MELD_FACES[row, kind]


_ACTIONS = np.array(  # [face, choice]
    [[_action_for(face, choice) for choice in range(len(_ROWS))] for face in range(FACES)],
    [("row", np.int64), ("kind", np.int64), ("faces", np.int64)],
)


def _meld_choices(face: int, held: int, rows: tuple[int, ...]) -> Array:
    """Return the sets of choices that lay a face with held faces, in a meld of one of these rows.

    The result is indexed by whether padded melds are allowed, and by the okeys on the rack.
    """
    choices = np.zeros((2, MAX_OKEYS + 1), np.int16)
    for choice, row in enumerate(_ROWS):
        if row not in rows:
            continue
        faces = _ACTIONS["faces"].item(face, choice)
        okey_mask = faces & ~held
        if row == GROUP_OF_3 and is_renamed_group(faces, held):
            continue
        allows_padding = 1 if _is_padded(row, faces, okey_mask) else 0
        choices[allows_padding:, popcount(okey_mask) :] |= 1 << choice
    return choices


def _is_padded(row: int, faces: int, okey_mask: int) -> bool:
    """Return whether a long meld would stand without one of its okeys."""
    if row in (RUN_OF_4, RUN_OF_5):
        inner_faces = (faces << 1) & (faces >> 1)
        return okey_mask & ~inner_faces != 0
    return row == GROUP_OF_4 and okey_mask != 0


# [number, set of the five numbers from it up that are held, allows padding, okeys]
_RUN_CHOICES = np.array(
    [
        [_meld_choices(number, held << number, _RUN_ROWS) for held in range(1 << MAX_UNSPLIT_RUN)]
        for number in range(NUMBERS)
    ]
)
# [colour, set of colours in which the number is held, allows padding, okeys]
_GROUP_CHOICES = np.array(
    [
        [_meld_choices(one, ones_in(colours), _GROUP_ROWS) for colours in range(1 << COLOURS)]
        for one in range(0, FACES, NUMBERS)
    ]
)
_COLOUR_OF = np.array([ROW << (face - face % NUMBERS) for face in range(FACES)])  # As 13 faces.


@inline
def meld_choices(rack: Bag, allows_padding: bool) -> int:
    """Return the set of choices that lay the lowest face in a run or a group.

    A *padded* meld would stand without one of its okeys.
    """
    face = lowest(kinds_in(rack))
    colour, number = divmod(face, NUMBERS)
    from_face_up = (kinds_in(rack) >> face) & below(MAX_UNSPLIT_RUN)
    runs = _RUN_CHOICES[number, from_face_up, int(allows_padding), okeys_in(rack)]
    groups = _GROUP_CHOICES[colour, colours_held(rack, number), int(allows_padding), okeys_in(rack)]
    return int(runs | groups)


@inline
def pair_choices(rack: Bag) -> int:
    """Return the set of choices that lay the lowest face in a pair."""
    has_partner = okeys_in(rack) > 0 or contains(twins_in(rack), lowest(kinds_in(rack)))
    return 1 << _PAIR_CHOICE if has_partner else 0


@inline
def add_choices(rack: Bag, targets: LayoffTargets) -> int:
    """Return the set of choices that add the lowest face to a meld, with any tiles between."""
    face = lowest(kinds_in(rack))
    okeys = okeys_in(rack)
    choices = 0
    if contains(targets.fourth, face):
        choices |= 1 << _FOURTH_CHOICE
    # The rack has no lower face, so okeys have to fill the whole way up from a run's high end.
    if targets.high & _COLOUR_OF[face] & between(max(0, face - okeys), face):
        choices |= 1 << _HIGH_CHOICE
    low_ends = targets.low & _COLOUR_OF[face] & ~below(face)
    if low_ends and popcount(missing_from(rack, between(face, lowest(low_ends)))) <= okeys:
        choices |= 1 << _LOW_CHOICE
    return choices


@inline
def set_placement(choice: int, rack: Bag, targets: LayoffTargets, placement: Placement) -> None:
    """Set a placement to what a choice does with the lowest face."""
    face = lowest(kinds_in(rack))
    action = _ACTIONS[face, choice]
    kind = action["kind"]
    faces = action["faces"]
    if choice == _HIGH_CHOICE:
        while not contains(targets.high, kind):
            kind -= 1
        faces = between(kind, face)
    elif choice == _LOW_CHOICE:
        faces = between(face, lowest(targets.low & ~below(face)))

    placement.row = action["row"]
    placement.kind = kind
    placement.faces = faces
    held = twins_in(rack) if choice == _PAIR_CHOICE else kinds_in(rack)
    placement.okey_mask = faces & ~held
