"""The action space: 53 discards, draw, take, then ten rows of 53 table moves, one for each kind.

Every row is a set of kinds, so that masks are made with a few bit operations and a network can
give a logit for each row and tile. Some places in a row, such as a run from 13, are never legal.
"""

from okey_env.core.jit import Array, inline
from okey_env.core.okey101.melds import SHORTEST, column_of, groups_in, run_from, runs_in
from okey_env.core.tiles import ALL_FACES, ALL_KINDS, KINDS, OKEY, Bag, count
from okey_env.core.turns import TAKE

ROW_NAMES = (
    "run_of_3",  # Runs go by their lowest face.
    "run_of_4",
    "run_of_5",
    "group_of_3",  # By the face that it leaves out.
    "group_of_4",  # By its red face.
    "pair",
    "add_low",
    "add_high",
    "add_to_group",
    "swap",
)
ROWS = len(ROW_NAMES)
RUN_OF_3, RUN_OF_4, RUN_OF_5, GROUP_OF_3, GROUP_OF_4, PAIR = range(6)
ADD_LOW, ADD_HIGH, ADD_TO_GROUP, SWAP = range(PAIR + 1, ROWS)
FIRST_TABLE_MOVE = TAKE + 1
ACTIONS = FIRST_TABLE_MOVE + ROWS * KINDS
# `ACTION_ROWS["add_high"][kind]` adds that tile to the high end of a run.
ACTION_ROWS = {
    name: range(start, start + KINDS)
    for name, start in zip(ROW_NAMES, range(FIRST_TABLE_MOVE, ACTIONS, KINDS), strict=True)
}
WORD = 64
WORDS = -(-ACTIONS // WORD)


@inline
def action_at(row: int, kind: int) -> int:
    return FIRST_TABLE_MOVE + KINDS * row + kind


@inline
def allow(legal: Array, row: int, kinds: int) -> None:
    word, shift = divmod(action_at(row, 0), WORD)
    legal[word] |= kinds << shift
    if shift + KINDS > WORD:
        legal[word + 1] |= kinds >> WORD - shift


@inline
def allowed(legal: Array, row: int) -> int:
    """The kinds whose action in this row is legal."""
    word, shift = divmod(action_at(row, 0), WORD)
    kinds = int(legal[word]) >> shift
    if shift + KINDS > WORD:
        kinds = kinds & (1 << WORD - shift) - 1 | int(legal[word + 1]) << WORD - shift
    return kinds & ALL_KINDS


@inline
def faces_of(row: int, kind: int) -> int:
    """The meld that an action lays."""
    if row <= RUN_OF_5:
        return run_from(kind, SHORTEST + row)
    if row == PAIR:
        return 1 << kind
    return column_of(kind) & ~((row == GROUP_OF_3) << kind)


@inline
def tiles_in(row: int) -> int:
    return 2 if row == PAIR else SHORTEST + (row if row <= RUN_OF_5 else row - GROUP_OF_3)


@inline
def makeable(rack: Bag, row: int) -> int:
    """The kinds in a row of melds whose meld this rack holds, with okeys for what it lacks."""
    held, okeys = rack[0] & ALL_FACES, count(rack, OKEY)
    if row <= RUN_OF_5:
        return runs_in(held, okeys, SHORTEST + row)
    if row == PAIR:
        return rack[1] | (held if okeys else 0)
    of_three, of_four = groups_in(held, okeys)
    return of_three if row == GROUP_OF_3 else of_four
