"""Hands to step through: those of a record file, or those that four agents are playing."""

from collections.abc import Iterator, Sequence
from functools import partial

from okey_env.records import FormatError, Record, positions
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant
from play.games import table_of
from play.session.bots import STAND_IN, BotFailedError, Bots, BotTurns, pause_after
from play.session.hand_session import HUMAN, PRACTISING
from play.table.tableau import Tableau
from play.wording import Message

_BETWEEN_HANDS = 5.0


class Playback:
    """Records are read only as they are reached, so a file of any length opens at once."""

    def __init__(self, records: Iterator[Record]) -> None:
        self.playing = False
        self.notices: list[Message] = []
        self._source = records
        self._records = [next(records)]
        self._since: float | None = None
        self.turn_to(0)

    @property
    def hands(self) -> int:
        """How many are known so far."""
        return len(self._records)

    @property
    def last_move(self) -> int:
        return len(self._positions) - 1

    def turn_to(self, number: int) -> None:
        if number == self.hands - 1:
            self._read_ahead()
        self.number = number
        game, players = self._records[number]
        self.seed, self.variant, self.table = game.seed, game.variant, table_of(game.rules)
        self.players = list(players or ("",) * 4)
        own = [seat for seat, name in enumerate(self.players) if name in (HUMAN, PRACTISING)]
        self.own = len(own) == 1  # The player's own hand, seen from their chair.
        self.seat = own[0] if self.own else 0
        self._positions = list(positions(game))
        self.go_to(0)

    def _read_ahead(self) -> None:
        try:
            self._records.append(next(self._source))
        except StopIteration:
            pass
        except (FormatError, OSError) as error:
            self.notices.append(Message("bad_record", reason=error))

    def go_to(self, move: int) -> None:
        self.move = max(0, min(self.last_move, move))
        self.outcome = self._positions[self.move].outcome
        self.tableau = Tableau.open(self.table, self._positions[self.move], self.seat)
        self._since = None

    def update(self, now: float, seconds: float) -> None:
        self._since = now if self._since is None else self._since
        if not self.playing or now - self._since < pause_after(self.tableau.view, seconds):
            return
        if self.move < self.last_move:
            self.go_to(self.move + 1)
            self._since = now
        else:
            self._run_out(now, now - self._since)

    def _run_out(self, now: float, waited: float) -> None:
        """Playing has reached the last known position."""
        self.playing = False


class Watching(Playback):
    """A playback whose moves are made as it goes."""

    def __init__(
        self, bots: Bots, specs: Sequence[str], seed: int | None, variant: Variant
    ) -> None:
        deal = partial(get_ruleset(variant.game).game_class, deal=None, **variant.options)

        def deals() -> Iterator[Record]:
            yield Record(deal(seed=seed), tuple(specs))
            while True:
                yield Record(deal(seed=None), tuple(specs))

        self._bots = bots
        super().__init__(deals())
        self.playing = True

    def turn_to(self, number: int) -> None:
        self._turns = BotTurns(self._bots)
        super().turn_to(number)

    def _run_out(self, now: float, waited: float) -> None:
        game = self._records[self.number].game
        if game.outcome is not None:
            if waited >= _BETWEEN_HANDS:
                self.turn_to(self.number + 1)
            return
        try:
            if move := self._turns.poll(self.players[game.seat], game, now, pause=0):
                game.play(move)
                self._positions.append(game.clone())
        except BotFailedError as failure:
            name = self.players[game.seat]
            self.notices.append(Message("agent_failed", name=name, reason=failure.reason))
            self.players[game.seat] = STAND_IN
