"""`Playback` steps through the hands of a record file, and `Watching` through hands in play."""

from collections.abc import Iterator, Sequence

from okey_env.engine.rules.variant import Variant
from okey_env.games import get_ruleset
from okey_env.records import FormatError, Record, positions
from okey_env.util.words import Message
from play.games import presenter_of
from play.session.bots import STAND_IN, BotFailedError, Bots, BotTurns, pause_after
from play.session.hand_state import HUMAN, PRACTISING_HUMAN
from play.table.tableau import Tableau

_SECONDS_BETWEEN_HANDS = 5.0


class Playback:
    """A position in a series of hands, shown with all four racks open.

    Records are read only as they are reached, so a file of any length opens at once.

    Attributes:
        playing: Whether moves follow each other by themselves.
        hand_number: The hand on show, from 0.
        move_number: How many of that hand's moves have been made.
        seat: The seat that is shown at the bottom.
        is_players_own: Whether the player sat in that seat.
    """

    def __init__(self, records: Iterator[Record]) -> None:
        self.playing = False
        self.notices: list[Message] = []
        self._unread_records = records
        self._records = [next(records)]
        self._shown_since: float | None = None
        self.go_to_hand(0)

    @property
    def known_hands(self) -> int:
        return len(self._records)

    @property
    def last_move_number(self) -> int:
        return len(self._positions) - 1

    def go_to_hand(self, number: int) -> None:
        if number == self.known_hands - 1:
            self._read_next_record()  # The screen must know whether there is a next hand.
        game, players = self._records[number]
        self.hand_number = number
        self.seed = game.seed
        self.variant = game.variant
        self.presenter = presenter_of(game.game_name)
        self.players = list(players or ("", "", "", ""))
        human_seats = [
            seat for seat, name in enumerate(self.players) if name in (HUMAN, PRACTISING_HUMAN)
        ]
        self.is_players_own = len(human_seats) == 1
        self.seat = human_seats[0] if self.is_players_own else 0
        self._positions = list(positions(game))
        self.go_to_move(0)

    def _read_next_record(self) -> None:
        try:
            self._records.append(next(self._unread_records))
        except StopIteration:
            pass
        except (FormatError, OSError) as error:
            self.notices.append(Message("bad_record", reason=error))

    def go_to_move(self, number: int) -> None:
        """Show the position after so many moves, or the nearest one that the hand has."""
        self.move_number = max(0, min(self.last_move_number, number))
        position = self._positions[self.move_number]
        self.outcome = position.outcome
        self.tableau = Tableau.open(self.presenter, position, self.seat)
        self._shown_since = None

    def update(self, now: float, seconds_per_move: float) -> None:
        """While playing, step to the next move once this one has been shown for long enough."""
        if self._shown_since is None:
            self._shown_since = now
        seconds_shown = now - self._shown_since
        if not self.playing or seconds_shown < pause_after(self.tableau.view, seconds_per_move):
            return
        if self.move_number < self.last_move_number:
            self.go_to_move(self.move_number + 1)
            self._shown_since = now
        else:
            self._play_past_the_end(now, seconds_shown)

    def _play_past_the_end(self, now: float, seconds_shown: float) -> None:
        """Handle a step from the last known position. A record simply stops there."""
        self.playing = False


class Watching(Playback):
    """A playback of endless hands, whose moves four agents make as they are needed."""

    def __init__(
        self, bots: Bots, specs: Sequence[str], seed: int | None, variant: Variant
    ) -> None:
        self._bots = bots
        super().__init__(_new_hands(variant, tuple(specs), seed))
        self.playing = True

    def go_to_hand(self, number: int) -> None:
        self._turns = BotTurns(self._bots)  # This drops any move that was meant for the last hand.
        super().go_to_hand(number)

    def _play_past_the_end(self, now: float, seconds_shown: float) -> None:
        game = self._records[self.hand_number].game
        if game.outcome is not None:
            if seconds_shown >= _SECONDS_BETWEEN_HANDS:
                self.go_to_hand(self.hand_number + 1)
            return
        spec = self.players[game.seat]
        try:
            move = self._turns.poll(spec, game, now, pause=0)
        except BotFailedError as failure:
            self.notices.append(Message("agent_failed", name=spec, reason=failure.reason))
            self.players[game.seat] = STAND_IN
            return
        if move is not None:
            game.play(move)
            self._positions.append(game.clone())


def _new_hands(variant: Variant, players: tuple[str, ...], seed: int | None) -> Iterator[Record]:
    """Yield unplayed hands for ever. Only the first has the given seed."""
    game_class = get_ruleset(variant.game).game_class
    while True:
        yield Record(game_class(seed=seed, deal=None, **variant.options), players)
        seed = None
