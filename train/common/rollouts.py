"""Collects self-play's rollouts: the moves of all four seats, with their advantages."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from okey_env import Agent
from okey_env.engine.runtime.agent import ask
from okey_env.engine.runtime.episodes import Episodes
from okey_env.engine.turns import SEATS
from okey_env.selfplay import SelfPlayEnv
from okey_env.util.arrays import Array
from train.common.pool import LEARNER, OpponentPool
from train.common.recent_hands import RecentHands
from train.common.run import DivergedError
from train.networks.actor import Actor
from train.networks.critic import CriticInputs
from train.networks.privileged import Hidden


class RolloutSettings(NamedTuple):
    length: int  # The moves in each game.
    gamma: float
    gae_lambda: float


class Moves(NamedTuple):
    """Some of the learner's moves, one to a row. Every tensor has two dimensions."""

    inputs: Tensor
    illegal: Tensor
    actions: Tensor
    log_probs: Tensor  # Of each action, when it was chosen.
    teacher_actions: Tensor  # While there is no teaching, these are the learner's own.
    aux_targets: Tensor


class Positions(NamedTuple):
    """Some positions, whoever moved there. Values and returns have the mover in column 0."""

    inputs: Tensor
    values: Tensor
    returns: Tensor


class Experience(NamedTuple):
    """A rollout or a part of one. The actor learns from moves, and the critic from positions."""

    moves: Moves
    advantages: Tensor  # One row for each move.
    positions: Positions


class Prepared(NamedTuple):
    """The present positions as the networks take them. The actor's are only the learner's turns."""

    actor_inputs: Array
    aux_targets: Array
    critic_inputs: Array


class Collector:
    """Plays a batch of games with the actor and the pool, and collects rollouts from them."""

    def __init__(
        self,
        settings: RolloutSettings,
        envs: SelfPlayEnv,
        actor: Actor,
        pool: OpponentPool,
        teacher: Agent | None,
        device: torch.device,
    ) -> None:
        self.settings = settings
        self.envs = envs
        self.actor = actor
        self.pool = pool
        self.teacher = teacher
        self.device = device
        self.make_critic_inputs = CriticInputs(actor.game, envs.num_envs)
        self.buffer: list[Tensor] = []  # A tensor for each field of `Moves`.
        # For the critic: where each seat's latest choice led. Most actors describe none.
        self.afterstates = np.zeros((envs.num_envs, SEATS, actor.afterstate_width), np.float32)
        self.reset(seed=0)

    def reset(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.hands = RecentHands()
        observations, info = self.envs.reset(seed=seed)
        self._observe(observations, info, dealt=np.ones(self.envs.num_envs, bool))

    @torch.no_grad()
    def rollout(self, critic: nn.Module, asks_teacher: bool) -> Experience:
        """Make `--rollout` moves in every game, and return them with their advantages."""
        critic_inputs = [self.prepared.critic_inputs]
        seats = [self.seats]
        learner_moved: list[Array] = []
        rewards: list[Array] = []
        dones: list[Array] = []
        move_count = 0
        # Advantages are normalised by their spread, which takes two moves of the learner's.
        while len(rewards) < self.settings.length or move_count < 2:
            actions, moves = self._choose_actions(asks_teacher)
            if moves is not None:
                self._store(moves, first_row=move_count)
                move_count += len(moves.actions)
            learner_moved.append(self.learner_to_move)

            observations, reward, terminated, truncated, info = self.envs.step(actions)
            done = terminated | truncated  # A truncated hand is a draw, so nothing follows it.
            self._follow_hands(reward, done, info)
            self._observe(observations, info, dealt=done)
            rewards.append(reward)
            dones.append(done)
            critic_inputs.append(self.prepared.critic_inputs)
            seats.append(self.seats)

        inputs = self._tensor(np.stack(critic_inputs))
        # One step at a time fits in the processor's cache.
        values = torch.stack([critic(step_inputs) for step_inputs in inputs])
        advantages = gae(
            self.settings, values.cpu().numpy(), np.stack(seats), np.stack(rewards), np.stack(dones)
        )
        # The position after the last move served only to estimate the advantages.
        inputs, values = inputs[:-1], values[:-1]
        returns = values + self._tensor(advantages)
        return Experience(
            moves=Moves(*(column[:move_count] for column in self.buffer)),
            advantages=self._tensor(advantages[np.stack(learner_moved), :1]),  # The mover's own.
            positions=Positions(inputs.flatten(0, 1), values.flatten(0, 1), returns.flatten(0, 1)),
        )

    def _follow_hands(self, rewards: Array, dones: Array, info: dict[str, Any]) -> None:
        """Tell `hands` how the learner's seats fared, before ended games get new players."""
        is_learners = self.pool.is_learners
        finished = np.zeros_like(dones)
        for row in np.flatnonzero(dones):
            winner = info["final_info"]["outcome"][row].winner
            finished[row] = winner is not None and is_learners[row, winner]
        self.hands.add_step(rewards.mean(axis=1, where=is_learners), dones, finished)

    def _observe(self, observations: Array, info: dict[str, Array], dealt: Array) -> None:
        """Note who is to move in each game, and prepare the networks' inputs."""
        self.seats = info["seat"]
        self.masks = info["action_mask"]
        self.pool.assign_seats(dealt, self.rng)
        self.afterstates[dealt] = 0
        self.movers = self.pool.players_at(self.seats)
        self.learner_to_move = self.movers == LEARNER

        def prepare_block(rows: slice, block: Episodes) -> Prepared:
            hidden = Hidden(rows, block)
            seen = observations[rows]
            is_learners = self.learner_to_move[rows]
            if is_learners.all():  # Indexing would copy.
                actor_inputs = self.actor.prepare(seen, block.views())
            else:
                actor_inputs = self.actor.prepare(seen[is_learners], block.views()[is_learners])
            critic_inputs = self.make_critic_inputs(hidden, seen, self.masks[rows])
            return Prepared(
                actor_inputs=actor_inputs,
                aux_targets=self.actor.aux_targets(hidden)[is_learners],
                critic_inputs=np.hstack([critic_inputs, self._afterstates_by_place(rows)]),
            )

        # This runs on the environment's threads, as its steps do, so that a GPU waits less.
        blocks = self.envs.map_blocks(prepare_block)
        self.prepared = Prepared(*(np.concatenate(parts) for parts in zip(*blocks, strict=True)))

    def _afterstates_by_place(self, rows: slice) -> Array:
        """Return a row for each of some games, with the mover's afterstate and then the others'."""
        seat_of_place = (self.seats[rows, None] + np.arange(SEATS)) % SEATS
        games = np.arange(len(seat_of_place))[:, None]
        by_place: Array = self.afterstates[rows][games, seat_of_place]
        return by_place.reshape(len(games), -1)

    def _remember_afterstates(self, afterstates: Array) -> None:
        """Keep those of the learner's moves. After a move without one, the last one still holds."""
        is_described = afterstates.any(axis=1)
        games = np.flatnonzero(self.learner_to_move)[is_described]
        self.afterstates[games, self.seats[games]] = afterstates[is_described]

    def _choose_actions(self, asks_teacher: bool) -> tuple[Array, Moves | None]:
        """Return an action for every game, and the learner's moves among them if it has any."""
        actions = np.zeros(self.envs.num_envs, np.int64)
        moves = self._sample_moves(asks_teacher) if self.learner_to_move.any() else None
        # The pool plays before the learner's actions are read, so that a GPU works meanwhile.
        if not self.learner_to_move.all():
            self.pool.fill_in_actions(actions, self.movers, self.envs.views(), self.rng)
        if moves is not None:
            actions[self.learner_to_move] = moves.actions[:, 0].cpu().numpy()
            if moves.log_probs.isnan().any():
                raise DivergedError("the network's logits overflowed: lower --learning-rate")
        return actions, moves

    def _sample_moves(self, asks_teacher: bool) -> Moves:
        inputs = self._tensor(self.prepared.actor_inputs)
        illegal = self._tensor(self.masks[self.learner_to_move] == 0)
        actions, log_probs, afterstates = self.actor.sample(inputs, illegal)
        self._remember_afterstates(afterstates)
        teacher_actions = actions
        if self.teacher is not None and asks_teacher:
            views = self.envs.views()[self.learner_to_move]
            teacher_actions = self._tensor(ask(self.teacher, views, self.rng)[:, None])
        aux_targets = self._tensor(self.prepared.aux_targets)
        return Moves(inputs, illegal, actions, log_probs, teacher_actions, aux_targets)

    def _store(self, moves: Moves, first_row: int) -> None:
        """Copy moves into the buffer, which is made only once since fresh memory is slow."""
        if not self.buffer:
            size = self.envs.num_envs * self.settings.length
            self.buffer = [column.new_empty(size, column.shape[1]) for column in moves]
        for stored, column in zip(self.buffer, moves, strict=True):
            stored[first_row : first_row + len(column)] = column

    def _tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def gae(
    settings: RolloutSettings, values: Array, seats: Array, rewards: Array, dones: Array
) -> Array:
    """Return the advantages by generalised advantage estimation, for four seats side by side.

    Each array's first two dimensions are (move, game), and `seats` tells who made the move. Rewards
    have a column for each seat. Values and the result have one for each place, where place 0 is the
    mover's. Values and seats have one more row, for the position after the last move.
    """
    place_of_seat = (np.arange(SEATS) - seats[..., None]) % SEATS
    seat_of_place = (np.arange(SEATS) + seats[..., None]) % SEATS
    values_by_seat = np.take_along_axis(values, place_of_seat, axis=2)
    discounts = np.where(dones[..., None], 0.0, settings.gamma)
    advantages = rewards + discounts * values_by_seat[1:] - values_by_seat[:-1]
    for move in reversed(range(len(advantages) - 1)):
        advantages[move] += settings.gae_lambda * discounts[move] * advantages[move + 1]
    return np.take_along_axis(advantages, seat_of_place[:-1], axis=2).astype(np.float32)
