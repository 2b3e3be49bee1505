"""Many episodes at once: deals, moves, rewards and endings. The loops are `game_api` templates."""

from typing import Protocol

import numpy as np

from okey_env.deal import TRAINING_SEEDS
from okey_env.engine.jit import helper, inline, record, scratch
from okey_env.engine.kernels.game_api import UNBOUND, GameApi, State
from okey_env.engine.kernels.shuffling import scramble, shuffle
from okey_env.engine.turns import DRAW, SEATS, same_side
from okey_env.util.arrays import Array

# These stand in place of the learner's seat.
ANY_SEAT = -1  # A seat is drawn at random for each episode.
EVERY_SEAT = -2  # All four seats learn.

# What has just happened when `report` is called. After a RESTART it reports only the episodes that
# were dealt again, and after a RESET all of them.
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
    """The fields of an `EPISODE` record: what one environment knows besides its hand."""

    stream: int  # The seed from which all of this environment's deals follow.
    dealt: int  # How many hands it has dealt from that seed.
    steps: int
    mover: int  # The seat that made the last step.
    potentials: Array  # These two are by seat if all four learn. A single learner's is at [0].
    rewards: Array
    terminated: bool
    truncated: bool
    illegal: bool  # Whether a masked action ended the episode.
    won: bool
    over: bool  # Whether the hand has ended. A limit on steps can end the episode before that.
    fresh: bool  # Whether the hand has been dealt, but not yet shown to the learner.


api: GameApi = UNBOUND


@helper
def _shuffle_next(state: State, episode: Episode, seat: int) -> int:
    """Shuffle the episode's next deal into the state, and return the learner's seat."""
    later_stream = scramble(episode.stream, 1)  # Output 0 shuffles this seed's own deal.
    seed = scramble(later_stream, 2 * episode.dealt) if episode.dealt else episode.stream
    if seat == ANY_SEAT:
        seat = scramble(later_stream, 2 * episode.dealt + 1) % SEATS
    episode.dealt += 1
    episode.steps = 0
    episode.terminated = episode.truncated = episode.illegal = episode.over = False
    episode.fresh = True
    state.seed = seed % TRAINING_SEEDS
    shuffle(state.deal, state.seed)
    return seat


@inline
def _has_ended(episode: Episode) -> bool:
    return episode.terminated or episode.truncated


def deal_next(
    lookups: Array, states: Array, episodes: Array, learners: Array, seat: int, rows: Array
) -> None:
    """Start the next episode at each of the rows, and write its learner's seat to `learners`."""
    for row in rows:
        learners[row] = _shuffle_next(states[row], episodes[row], seat)
        api.begin(lookups[0], states[row])


def first_masked(states: Array, episodes: Array, actions: Array) -> int:
    """Return the row of the first running episode whose action is masked, or -1."""
    for row in range(len(states)):
        state = states[row]
        action = actions[row]
        is_allowed = action == DRAW if api.is_over(state) else api.is_legal(state, action)
        if not is_allowed and not _has_ended(episodes[row]):
            return row
    return -1


def play_learners(
    lookups: Array, states: Array, episodes: Array, learners: Array, seat: int, actions: Array
) -> bool:
    """Make each learner's move, or deal again after an ending. Return whether others must move."""
    others_must_move = False
    for row in range(len(states)):
        state = states[row]
        episode = episodes[row]
        episode.mover = state.seat if seat == EVERY_SEAT else learners[row]
        if _has_ended(episode):
            learners[row] = _shuffle_next(state, episode, seat)
            api.begin(lookups[0], state)
        elif api.is_legal(state, actions[row]):
            api.move(lookups[0], state, actions[row])
        elif not (api.is_over(state) and actions[row] == DRAW):  # See the end of `report`.
            episode.illegal = True
            state.seat = episode.mover
            api.forfeit(state)
        others_must_move |= state.seat != learners[row] and not api.is_over(state)
    return others_must_move


def report(
    lookups: Array,
    states: Array,
    episodes: Array,
    learners: Array,
    by_points: bool,
    shaping: float,
    max_steps: int,
    occasion: int,
    observations: Array,
    masks: Array,
) -> int:
    """Settle rewards and endings, and write each observation and mask. Return how many ended.

    A reward is the change in a seat's potential. During a hand the potential is the shortfall
    times minus `shaping`, and at the end it is the payoff.
    """
    view = scratch(api.VIEW)
    ended = 0
    for row in range(len(states)):
        state = states[row]
        episode = episodes[row]
        if occasion == RESTART and not episode.fresh:
            continue
        is_over = api.is_over(state)
        all_learn = learners[row] == EVERY_SEAT
        observer = state.seat if all_learn else learners[row]
        has_stepped = occasion == STEP and not episode.fresh

        if has_stepped or episode.fresh:
            for index in range(SEATS if all_learn else 1):
                seat = index if all_learn else observer
                potential = episode.potentials[index]
                if is_over and has_stepped:
                    potential = api.payoff(state, seat, by_points)
                elif is_over or not shaping:
                    potential = 0.0
                elif episode.fresh or seat == episode.mover:  # Only the mover's rack has changed.
                    potential = -shaping * api.shortfall(lookups[0], state, seat)
                episode.rewards[index] = potential - episode.potentials[index] if has_stepped else 0
                episode.potentials[index] = potential
        if has_stepped:
            _count_step(episode, state, observer, is_over, max_steps)
            ended += _has_ended(episode)
        episode.fresh = False

        api.make_view(state, observer, view)
        api.encode(lookups[0], view, observations[row])
        api.write_mask(state, masks[row])
        # No mask may be empty. If an opponent finished before the learner's first move, this draw
        # is the step that ends the episode.
        if is_over:
            masks[row, DRAW] = 1
    return ended


@inline
def _count_step(episode: Episode, state: State, seat: int, is_over: bool, max_steps: int) -> None:
    """Record one more step, and whether and how it ended the episode for this seat."""
    episode.steps += 1
    episode.over = is_over
    episode.terminated = is_over and not state.truncated
    episode.truncated = state.truncated != 0 or episode.steps == max_steps
    episode.won = same_side(seat, state.winner, state.partners) and not episode.illegal
