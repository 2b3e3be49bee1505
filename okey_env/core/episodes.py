"""Episodes at many tables: deals, moves, rewards and endings. Templates: see `game_api`."""

from typing import Protocol

import numpy as np

from okey_env.core.game_api import UNBOUND, GameApi, Table
from okey_env.core.jit import Array, helper, record, scratch
from okey_env.core.shuffling import TRAINING_SEEDS, scramble, shuffle
from okey_env.core.turns import DRAW, SEATS, same_side

ANY_SEAT, EVERY_SEAT = -1, -2  # In place of the learner's seat: one at random, or all four.
# What `report` follows. A restart leaves alone the tables that it did not deal; a reset shows them.
STEP, RESTART, RESET = range(3)

EPISODE = record(
    ("stream", np.int64),
    ("dealt", np.int64),
    ("steps", np.int64),
    ("mover", np.int64),
    ("potentials", np.float64, SEATS),
    ("rewards", np.float64, SEATS),
    ("terminated", np.bool_),
    ("truncated", np.bool_),
    ("illegal", np.bool_),
    ("won", np.bool_),
    ("over", np.bool_),
    ("fresh", np.bool_),
)


class Episode(Protocol):
    stream: int  # Seeds this table's deals.
    dealt: int
    steps: int
    mover: int  # Who made the last step.
    potentials: Array  # As `rewards`: by seat if all four learn, else the learner's at [0].
    rewards: Array
    terminated: bool
    truncated: bool
    illegal: bool
    won: bool
    over: bool  # Whether the hand has ended. A limit on steps ends the episode alone.
    fresh: bool  # Dealt, and not yet shown to the learner.


api: GameApi = UNBOUND


@helper
def _shuffle_next(table: Table, episode: Episode, seat: int) -> int:
    """Returns the learner's seat."""
    later = scramble(episode.stream, 1)  # Output 0 is what shuffles this seed's own deal.
    seed = scramble(later, 2 * episode.dealt) if episode.dealt else episode.stream
    if seat == ANY_SEAT:
        seat = scramble(later, 2 * episode.dealt + 1) % SEATS
    episode.dealt += 1
    episode.terminated = episode.truncated = episode.illegal = episode.over = False
    episode.fresh, episode.steps = True, 0
    table.seed = seed % TRAINING_SEEDS
    shuffle(table.deal, table.seed)
    return seat


def deal_next(
    lookups: Array, tables: Array, episodes: Array, learners: Array, seat: int, rows: Array
) -> None:
    for row in rows:
        learners[row] = _shuffle_next(tables[row], episodes[row], seat)
        api.begin(lookups[0], tables[row])


def first_masked(tables: Array, episodes: Array, actions: Array) -> int:
    """The first running episode whose action is not on offer, or -1."""
    for row in range(len(tables)):
        table, action = tables[row], actions[row]
        offered = action == DRAW if api.is_over(table) else api.is_legal(table, action)
        if not (offered or episodes[row].terminated or episodes[row].truncated):
            return row
    return -1


def play_learners(
    lookups: Array, tables: Array, episodes: Array, learners: Array, seat: int, actions: Array
) -> bool:
    """Make each learner's move, or deal again after an ending. Says if another seat is to move."""
    waiting = False
    for row in range(len(tables)):
        table, episode = tables[row], episodes[row]
        episode.mover = table.seat if seat == EVERY_SEAT else learners[row]
        if episode.terminated or episode.truncated:
            learners[row] = _shuffle_next(table, episode, seat)
            api.begin(lookups[0], table)
        elif api.is_legal(table, actions[row]):
            api.move(lookups[0], table, actions[row])
        elif actions[row] != DRAW or not api.is_over(table):
            episode.illegal, table.seat = True, episode.mover
            api.forfeit(table)
        waiting |= table.seat != learners[row] and not api.is_over(table)
    return waiting


def report(
    lookups: Array,
    tables: Array,
    episodes: Array,
    learners: Array,
    by_points: bool,
    shaping: float,
    most_steps: int,
    after: int,
    observations: Array,
    masks: Array,
) -> int:
    """Settle rewards and endings, and show each learner its table. Returns how many ended."""
    view, ended = scratch(api.VIEW), 0
    for row in range(len(tables)):
        table, episode = tables[row], episodes[row]
        if after == RESTART and not episode.fresh:
            continue
        over, all_learn = api.is_over(table), learners[row] == EVERY_SEAT
        observer = table.seat if all_learn else learners[row]
        if after == STEP or episode.fresh:
            # A reward is the change in standing: minus the shortfall, and in the end the payoff.
            for index in range(SEATS if all_learn else 1):
                seat, standing = index if all_learn else observer, episode.potentials[index]
                if over:
                    standing = 0.0 if episode.fresh else api.payoff(table, seat, by_points)
                elif episode.fresh or seat == episode.mover:
                    standing = -shaping * api.shortfall(lookups[0], table, seat) if shaping else 0
                episode.rewards[index] = (
                    0 if episode.fresh else standing - episode.potentials[index]
                )
                episode.potentials[index] = standing
            if not episode.fresh:
                episode.steps += 1
                episode.over, episode.terminated = over, over and not table.truncated
                episode.truncated = table.truncated or episode.steps == most_steps
                won = same_side(observer, table.winner, table.partners)
                episode.won = won and not episode.illegal
                ended += episode.terminated or episode.truncated
            episode.fresh = False
        api.look(table, observer, view)
        api.encode(lookups[0], view, observations[row])
        api.write_mask(table, masks[row])
        if over:  # So that no mask is empty. Drawing then ends the episode, if it has not ended.
            masks[row, DRAW] = 1
    return ended
