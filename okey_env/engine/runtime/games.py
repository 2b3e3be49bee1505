"""Many hands of one game at once."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, ClassVar, Self, SupportsIndex, overload

import numpy as np

from okey_env.deal import MAX_SEED, checked_seed
from okey_env.engine.kernels.shuffling import spread_seeds
from okey_env.engine.rules.deal import checked_seat
from okey_env.engine.rules.game import AnyGame, BaseGame
from okey_env.engine.rules.packed import Rows, copy_rows, joined, legal_words, one_row, unpack_bits
from okey_env.engine.rules.racks import bags_of
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.rules.variant import Variant
from okey_env.engine.rules.view import BaseView, Views, checked_view
from okey_env.engine.runtime.agent import AgentSpecs, make_agents
from okey_env.engine.runtime.seating import Seating
from okey_env.engine.turns import NOBODY, SEATS
from okey_env.util.arrays import Array
from okey_env.util.errors import IllegalMoveError, as_integer, checked_integer, short_repr

MAX_GAMES = 1_000_000

SeedLike = np.random.Generator | int | None


class BaseGames:
    """A batch of hands, which compiled loops move all at once.

    The constructor deals them afresh from training seeds. No two values of `seed` share a deal.
    """

    rulesets: ClassVar[Mapping[str, Ruleset]]  # The games that a subclass plays, its default first.

    @classmethod
    def _ruleset_of(cls, game: str | None) -> Ruleset:
        """Return the named game's ruleset, or the default game's for None."""
        name = next(iter(cls.rulesets)) if game is None else Variant.of(game).game
        if name not in cls.rulesets:
            raise ValueError(f"this class does not play {name} Okey: use okey_env.Games")
        return cls.rulesets[name]

    def __init__(
        self, count: int, seed: int | None = None, *, game: str | None = None, **options: Any
    ) -> None:
        seeds = np.empty(_checked_count(count), np.int64)
        spread_seeds(secrets.randbits(63) if seed is None else checked_seed(seed), seeds)
        self._deal(seeds, game, options)

    def _deal(self, seeds: Array, game: str | None, options: dict[str, Any]) -> None:
        self._ruleset = ruleset = self._ruleset_of(game)
        variant = Variant.of(ruleset.name, **options)
        self._states = ruleset.game_class.blank_states(len(seeds), variant)
        self._states["seed"] = seeds
        ruleset.loops.deal(ruleset.loops.lookups(), self._states)

    @classmethod
    def dealt(cls, seeds: Iterable[int], *, game: str | None = None, **options: Any) -> Self:
        """Return the hands that `Game(seed)` gives for these seeds."""
        games = cls.__new__(cls)
        listed = list(islice(seeds, MAX_GAMES + 1))
        if len(listed) > MAX_GAMES:
            raise ValueError(f"the number of games must be at most {MAX_GAMES:,}: give fewer seeds")
        games._deal(np.array([checked_seed(seed) for seed in listed], np.int64), game, options)
        return games

    @classmethod
    def of(cls, games: Iterable[AnyGame]) -> Self:
        """Return a batch with copies of any positions of one game."""
        if not isinstance(games, Iterable):
            raise TypeError(f"expected a list of games, not {short_repr(games)}")
        listed = list(games)
        for row, game in enumerate(listed):
            if not isinstance(game, BaseGame):
                raise TypeError(f"game {row} must be a Game, not {short_repr(game)}")
            if game.game_name != listed[0].game_name:
                raise ValueError(
                    f"game {row} is {game.game_name} Okey, but game 0 is {listed[0].game_name}"
                )
        ruleset = cls._ruleset_of(listed[0].game_name if listed else None)
        return cls.around(
            ruleset, joined([game.packed for game in listed], ruleset.loops.api.STATE)
        )

    @classmethod
    def sample(
        cls, view: BaseView, count: int, rng: SeedLike = None, *, racks: Array | None = None
    ) -> Self:
        """Return hands that fit a view, with the unseen tiles placed at random.

        They are built from the view alone. Tiles that others were seen to take stay with them.
        `racks` places them instead, as (count, 4, 53) copies by seat, and only the stock is random.
        """
        if checked_view(view).to_move is None:
            raise ValueError("cannot sample a game from a hand that is over")
        ruleset = cls._ruleset_of(view.game_name)
        states = ruleset.game_class.blank_states(_checked_count(count), view.variant)
        seed = int(np.random.default_rng(rng).integers(MAX_SEED))
        given = np.zeros((count, 0, 2), np.int64) if racks is None else bags_of(racks, view, count)
        ruleset.loops.sample(ruleset.loops.lookups(), view.packed, seed, given, states)
        games = cls.around(ruleset, states)
        if racks is not None and games.over.any():
            raise ValueError(
                f"in world {games.over.argmax()}, seat {view.to_move} cannot go on with the move "
                "that it has begun: it needs a rack that can"
            )
        return games

    @classmethod
    def around(cls, ruleset: Ruleset, states: Array) -> Self:
        """Return a batch that plays on these very states, with no copy."""
        games = cls.__new__(cls)
        games._ruleset = ruleset
        games._states = states
        return games

    @property
    def game_name(self) -> str:
        return self._ruleset.name

    @property
    def packed(self) -> Array:
        """The states that the kernels work on, one record for each hand."""
        return self._states

    @property
    def over(self) -> Array:
        return np.asarray(~legal_words(self._states).any(axis=1))

    @property
    def seat(self) -> Array:
        """Who moves, or -1 where the hand is over."""
        return np.where(self.over, NOBODY, self._states["seat"].astype(np.int64))

    @property
    def winner(self) -> Array:
        """Who finished, or -1."""
        return self._states["winner"].astype(np.int64)

    @property
    def action_mask(self) -> Array:
        """(n, actions) int8: 1 for a legal action, and all 0 where the hand is over."""
        return unpack_bits(legal_words(self._states), self._ruleset.actions)

    def views(self, seat: int | None = None) -> Views:
        """Return what one seat knows in each game, by default the mover."""
        seats = self._states["seat"] if seat is None else np.full(len(self), checked_seat(seat))
        return make_views(self._ruleset, self._states, seats)

    def observe(self, observation: str = "tiles") -> Array:
        """Return each mover's observation."""
        loops = self._ruleset.loops
        rows = np.empty((len(self._states), self._ruleset.width_of(observation)), np.float32)
        loops.observe(loops.lookups(), self._states, rows)
        return rows

    def play(self, actions: Array | Iterable[int]) -> None:
        """Move in every game. Ended ones ignore their action. If one is illegal, nothing moves."""
        given = integer_actions(actions, len(self._states), "game")
        loops = self._ruleset.loops
        row = loops.play(loops.lookups(), self._states, given.astype(np.int64))
        if row >= 0:
            reason = self[row].view().why_illegal(given[row])
            raise IllegalMoveError(f"in game {row}, {reason}. Nothing has moved.")

    def play_out(self, agents: AgentSpecs, rng: SeedLike = None) -> None:
        """Play every hand to its end, with one agent at all seats or with four by seat."""
        seated = make_agents(agents, SEATS, self.game_name)
        self.seating(lead=SEATS - 1).play(seated, np.random.default_rng(rng))

    def seating(self, lead: int) -> Seating:
        """Return a `Seating` that lets agents move in these very games."""
        return Seating(self._ruleset, self._states, lead)

    def state(self) -> Array:
        """Return every tile, hidden ones included: each row is the mover's `env.state()`."""
        return self._ruleset.encode_states(self._states, self._states["seat"])

    def payoffs(self, reward: str | None = None) -> Array:
        """Return (n, 4): what each hand pays each seat, which is 0 until the hand is over."""
        return np.where(self.over[:, None], self.payoffs_so_far(reward), 0.0)

    def payoffs_so_far(self, reward: str | None = None) -> Array:
        """Return the payoffs, where a hand still in play counts its penalties so far."""
        payoffs = np.empty((len(self._states), SEATS))
        by_points = self._ruleset.by_points(reward)
        self._ruleset.loops.pay(self._states, by_points, payoffs)
        return payoffs

    def __len__(self) -> int:
        return len(self._states)

    @overload
    def __getitem__(self, index: Rows) -> Self: ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        """Return a copy: a `Game` for a number, and a batch for a slice, list or mask."""
        if (row := one_row(index)) is None:
            return self.around(self._ruleset, copy_rows(self._states, index))
        if not -len(self) <= row < len(self):
            raise IndexError(f"there is no game {short_repr(row)} among {len(self):,}")
        return self._ruleset.game_class.at(self._states[int(row)])

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __copy__(self) -> Self:
        return self[:]

    def __repr__(self) -> str:
        return (
            f"<Games: {len(self):,} hands of {self.game_name} Okey, {int(self.over.sum()):,} over>"
        )


def make_views(ruleset: Ruleset, states: Array, seats: Array) -> Views:
    """Return what one seat knows in each of some packed states."""
    packed = ruleset.loops.blank_views(len(states))
    ruleset.loops.make_view(states, np.array(seats, np.int64), packed)
    return Views(packed, ruleset.view_class)


def integer_actions(given: Any, count: int, noun: str) -> Array:
    """Return one integer for each of `count` games or tables, or name the first that lacks one."""
    try:
        actions = np.asarray(given)
    except ValueError:  # Rows of unequal length.
        actions = np.asarray(given, object)
    if actions.shape == (count,) and (actions.dtype.kind in "iu" or not count):
        return actions
    culprit = ""
    if actions.shape == (count,):
        listed = list(given) if isinstance(given, list | tuple) else actions.tolist()
        row = next((row for row, each in enumerate(listed) if as_integer(each) is None), 0)
        culprit = f": {noun} {row} got {short_repr(listed[row])}"
    raise IllegalMoveError(
        f"actions must be integers of shape ({count},), one for each {noun}, "
        f"not {actions.dtype} of shape {actions.shape}{culprit}. Nothing has moved."
    )


def _checked_count(count: object) -> int:
    return checked_integer("the number of games", count, 1, MAX_GAMES)
