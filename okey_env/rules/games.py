"""Many hands of one game at once. This layer knows no learner and no agent."""

import secrets
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, ClassVar, Self, SupportsIndex, overload

import numpy as np

from okey_env.core.jit import Array
from okey_env.core.shuffling import spread_seeds
from okey_env.core.turns import NOBODY, SEATS
from okey_env.errors import IllegalMoveError, as_integer, brief, checked_integer
from okey_env.rules.deal import HIGHEST_SEED, checked_seat, checked_seed
from okey_env.rules.game import AnyGame, BaseGame
from okey_env.rules.packed import Rows, copy_rows, joined, legal_words, one_row, unpack_bits
from okey_env.rules.racks import bags_of
from okey_env.rules.rulesets import Ruleset, get_ruleset
from okey_env.rules.variant import Variant
from okey_env.rules.view import BaseView, Views, checked_view

MOST_GAMES = 1_000_000

SeedLike = np.random.Generator | int | None


class BaseGames:
    """Fresh deals. Their seeds are training seeds, and no two values of `seed` share any."""

    default_game: ClassVar[str] = "classic"

    def __init__(
        self, count: int, seed: int | None = None, *, game: str | None = None, **options: Any
    ) -> None:
        seeds = np.empty(_checked_count(count), np.int64)
        spread_seeds(secrets.randbits(63) if seed is None else checked_seed(seed), seeds)
        self._deal(seeds, game, options)

    def _deal(self, seeds: Array, game: str | None, options: dict[str, Any]) -> None:
        variant = Variant.of(self.default_game if game is None else game, **options)
        self._ruleset = ruleset = get_ruleset(variant.game)
        self._tables = ruleset.game_class.blank_tables(len(seeds), variant)
        self._tables["seed"] = seeds
        ruleset.loops.deal(ruleset.loops.lookups(), self._tables)

    @classmethod
    def dealt(cls, seeds: Iterable[int], *, game: str | None = None, **options: Any) -> Self:
        """The hands that `Game(seed)` gives for these seeds."""
        games = cls.__new__(cls)
        listed = list(islice(seeds, MOST_GAMES + 1))
        if len(listed) > MOST_GAMES:
            raise ValueError(
                f"the number of games must be at most {MOST_GAMES:,}: give fewer seeds"
            )
        games._deal(np.array([checked_seed(seed) for seed in listed], np.int64), game, options)
        return games

    @classmethod
    def of(cls, games: Iterable[AnyGame]) -> Self:
        """Copies of any positions."""
        listed = list(games) if isinstance(games, Iterable) else None
        if listed is None:
            raise TypeError(f"expected a list of games, not {brief(games)}")
        for row, game in enumerate(listed):
            if not isinstance(game, BaseGame):
                raise TypeError(f"game {row} must be a Game, not {brief(game)}")
            if game.rules != listed[0].rules:
                raise ValueError(
                    f"game {row} is {game.rules} Okey, but game 0 is {listed[0].rules}"
                )
        ruleset = get_ruleset(listed[0].rules if listed else cls.default_game)
        return cls.around(
            ruleset, joined([game.packed for game in listed], ruleset.loops.api.TABLE)
        )

    @classmethod
    def sample(
        cls, view: BaseView, count: int, rng: SeedLike = None, *, racks: Array | None = None
    ) -> Self:
        """Hands in which `view` is what its seat knows, with the unseen tiles placed at random.

        They are built from the view alone. Tiles that others were seen to take stay with them.
        `racks` places them instead, as (count, 4, 53) copies by seat, and only the stock is random.
        """
        if checked_view(view).to_move is None:
            raise ValueError("cannot sample a game from a hand that is over")
        ruleset = get_ruleset(view.rules)
        tables = ruleset.game_class.blank_tables(_checked_count(count), view.variant)
        seed = int(np.random.default_rng(rng).integers(HIGHEST_SEED))
        given = np.zeros((count, 0, 2), np.int64) if racks is None else bags_of(racks, view, count)
        ruleset.loops.sample(ruleset.loops.lookups(), view.packed, seed, given, tables)
        games = cls.around(ruleset, tables)
        if racks is not None and games.over.any():
            raise ValueError(
                f"in world {games.over.argmax()}, seat {view.to_move} cannot go on with the move "
                "that it has begun: it needs a rack that can"
            )
        return games

    @classmethod
    def around(cls, ruleset: Ruleset, tables: Array) -> Self:
        """A batch that plays on these very tables."""
        games = cls.__new__(cls)
        games._ruleset, games._tables = ruleset, tables
        return games

    @property
    def rules(self) -> str:
        return self._ruleset.name

    @property
    def packed(self) -> Array:
        """The core's tables."""
        return self._tables

    @property
    def over(self) -> Array:
        return np.asarray(~legal_words(self._tables).any(axis=1))

    @property
    def seat(self) -> Array:
        """Who moves, or -1 where the hand is over."""
        return np.where(self.over, NOBODY, self._tables["seat"].astype(np.int64))

    @property
    def winner(self) -> Array:
        """Who finished, or -1."""
        return self._tables["winner"].astype(np.int64)

    @property
    def action_mask(self) -> Array:
        """(n, actions) int8: 1 for a legal action, and all 0 where the hand is over."""
        return unpack_bits(legal_words(self._tables), self._ruleset.actions)

    def views(self, seat: int | None = None) -> Views:
        """What one seat knows in each game; the mover's by default."""
        seats = self._tables["seat"] if seat is None else np.full(len(self), checked_seat(seat))
        return look(self._ruleset, self._tables, seats)

    def observe(self, observation: str = "tiles") -> Array:
        """Each mover's observation."""
        loops = self._ruleset.loops
        rows = np.empty((len(self._tables), self._ruleset.width_of(observation)), np.float32)
        loops.observe(loops.lookups(), self._tables, rows)
        return rows

    def play(self, actions: Array | Iterable[int]) -> None:
        """Move in every game. Ended ones ignore their action. If one is illegal, nothing moves."""
        given, loops = integer_actions(actions, len(self._tables), "game"), self._ruleset.loops
        row = loops.play(loops.lookups(), self._tables, given.astype(np.int64))
        if row >= 0:
            reason = self[row].view().why_illegal(given[row])
            raise IllegalMoveError(f"in game {row}, {reason}. Nothing has moved.")

    def payoffs(self, reward: str | None = None) -> Array:
        """(n, 4): what each hand pays each seat, by "win" or "points"; 0 until it is over."""
        return np.where(self.over[:, None], self.payoffs_so_far(reward), 0.0)

    def payoffs_so_far(self, reward: str | None = None) -> Array:
        """As `payoffs`, but a hand in play counts what is settled already, such as penalties."""
        payoffs = np.empty((len(self._tables), SEATS))
        by_points = self._ruleset.by_points(self._ruleset.reward if reward is None else reward)
        self._ruleset.loops.pay(self._tables, by_points, payoffs)
        return payoffs

    def __len__(self) -> int:
        return len(self._tables)

    @overload
    def __getitem__(self, index: Rows) -> Self: ...
    @overload
    def __getitem__(self, index: SupportsIndex) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        """A copy: a `Game` for a number, and a batch for a slice, list or mask."""
        if (row := one_row(index)) is None:
            return self.around(self._ruleset, copy_rows(self._tables, index))
        if not -len(self) <= row < len(self):
            raise IndexError(f"there is no game {brief(row)} among {len(self):,}")
        return self._ruleset.game_class.at(self._tables[int(row)])

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __copy__(self) -> Self:
        return self[:]

    def __repr__(self) -> str:
        return f"<Games: {len(self):,} hands of {self.rules} Okey, {int(self.over.sum()):,} over>"


def look(ruleset: Ruleset, tables: Array, seats: Array) -> Views:
    packed = ruleset.loops.blank_views(len(tables))
    ruleset.loops.look(tables, np.array(seats, np.int64), packed)
    return Views(packed, ruleset.view_class)


def integer_actions(given: Any, count: int, noun: str) -> Array:
    """One integer for each game or table, or an error that names the first at fault."""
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
        culprit = f": {noun} {row} got {brief(listed[row])}"
    raise IllegalMoveError(
        f"actions must be integers of shape ({count},), one for each {noun}, "
        f"not {actions.dtype} of shape {actions.shape}{culprit}. Nothing has moved."
    )


def _checked_count(count: object) -> int:
    return checked_integer("the number of games", count, 1, MOST_GAMES)
