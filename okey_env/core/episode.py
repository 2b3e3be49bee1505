"""A learner's episodes at many tables: dealing, its moves, rewards, endings and masks."""

from okey_env.core.classic.observe import encode
from okey_env.core.classic.table import (
    ACTIONS,
    DRAW,
    NOBODY,
    SEATS,
    Table,
    bag_at,
    begin,
    is_legal,
    move,
    scramble,
    shuffle,
)
from okey_env.core.classic.view import VIEW, look
from okey_env.core.jit import Array, helper, inline, kernel, scratch
from okey_env.core.seating import Chair
from okey_env.core.solver.lookup import Lookup
from okey_env.core.solver.survey import distance

TRAINING_SEEDS = 10**15
ANY_SEAT = -1
LOSS = -1 / (SEATS - 1)
ORDINARY_POINTS = 2


@inline
def _offered_actions(table: Table) -> int:
    """A finished hand offers DRAW, which ends the episode, so that no mask is empty."""
    return table.legal if table.legal else 1 << DRAW


@helper
def _deal_next(lookup: Lookup, table: Table, chair: Chair, seat: int) -> None:
    later = scramble(chair.stream, 1)  # Output 0 is what shuffles this seed's own deal.
    seed = scramble(later, 2 * chair.episodes) if chair.episodes else chair.stream
    chair.seed = seed % TRAINING_SEEDS
    chair.seat = scramble(later, 2 * chair.episodes + 1) % SEATS if seat == ANY_SEAT else seat
    chair.episodes += 1
    chair.terminated = chair.truncated = chair.illegal = 0
    chair.fresh = 1
    shuffle(table, chair.seed)
    begin(lookup, table)


@kernel
def deal_ended(lookups: Array, tables: Array, chairs: Array, seat: int) -> None:
    for row in range(len(tables)):
        if chairs[row].terminated or chairs[row].truncated:
            _deal_next(lookups[0], tables[row], chairs[row], seat)


@kernel
def first_masked(tables: Array, chairs: Array, actions: Array) -> int:
    """The first running episode whose action is not on offer, or -1."""
    for row in range(len(tables)):
        running = not (chairs[row].terminated or chairs[row].truncated)
        if running and not is_legal(_offered_actions(tables[row]), actions[row]):
            return row
    return -1


@kernel
def play_learners(lookups: Array, tables: Array, chairs: Array, actions: Array, seat: int) -> bool:
    """Make each learner's move, or deal again after an ending. Says if an opponent is to move."""
    waiting = False
    for row in range(len(tables)):
        table, chair = tables[row], chairs[row]
        if chair.terminated or chair.truncated:
            _deal_next(lookups[0], table, chair, seat)
        elif not is_legal(_offered_actions(table), actions[row]):
            chair.illegal, table.legal = 1, 0
        elif table.legal:
            move(lookups[0], table, actions[row])
        waiting |= table.legal != 0 and table.seat != chair.seat
    return waiting


@helper
def _standing(
    lookup: Lookup, table: Table, chair: Chair, seat: int, by_points: bool, shaping: float
) -> float:
    """The payoff of a finished hand, or the potential of a running one. Rewards are its changes."""
    if table.legal:
        return -shaping * distance(lookup, bag_at(table.racks, seat)) if shaping else 0.0
    if chair.illegal and seat == chair.seat:
        return LOSS * (ORDINARY_POINTS if by_points else 1)
    if table.winner == NOBODY:
        return 0.0
    return (1.0 if table.winner == seat else LOSS) * (table.points if by_points else 1)


@kernel
def standing_at(
    lookups: Array, tables: Array, chairs: Array, seat: int, by_points: bool, shaping: float
) -> float:
    return _standing(lookups[0], tables[0], chairs[0], seat, by_points, shaping)


@kernel
def look_from_chairs(tables: Array, chairs: Array, sights: Array) -> None:
    for row in range(len(tables)):
        look(tables[row], chairs[row].seat, sights[row])


@kernel
def report(
    lookups: Array,
    tables: Array,
    chairs: Array,
    by_points: bool,
    shaping: float,
    only_fresh: bool,
    observations: Array,
    masks: Array,
) -> int:
    """Settle rewards and endings, and show each learner its table. Returns how many ended."""
    sight, ended = scratch(VIEW), 0
    for row in range(len(tables)):
        table, chair = tables[row], chairs[row]
        if only_fresh and not chair.fresh:
            continue
        standing = _standing(lookups[0], table, chair, chair.seat, by_points, shaping)
        if chair.fresh:
            chair.fresh, chair.reward, chair.potential = 0, 0.0, standing if table.legal else 0.0
        else:
            chair.reward, chair.potential = standing - chair.potential, standing
            chair.truncated = table.truncated
            chair.terminated = not table.legal and not table.truncated
            ended += not table.legal
        look(table, chair.seat, sight)
        encode(lookups[0], sight, observations[row])
        offered = _offered_actions(table)
        for action in range(ACTIONS):
            masks[row, action] = offered >> action & 1
    return ended
