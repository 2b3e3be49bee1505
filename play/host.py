"""Which hand is on the table: resuming, dealing, the next hand of a match, practice."""

from collections.abc import Callable

from okey_env import Game, Match
from play.session.bots import STAND_IN, Bots
from play.session.sitting import Sitting
from play.storage.folder import Folder
from play.storage.saves import FIRST_SAVE, Saves
from play.storage.settings import LEVELS, Settings
from play.wording import Message


class Host:
    def __init__(
        self,
        folder: Folder,
        settings: Callable[[], Settings],
        bots: Bots,
        game: Game | None = None,
        opponents: tuple[str, ...] | None = None,
    ) -> None:
        """Continue the saved game, unless a game or opponents are given."""
        self.bots = bots
        self.saves = Saves(folder)
        self.parked: Sitting | None = None  # The match that waits while a hand is practised.
        self._settings = settings
        self._levels = settings().opponents
        self._opponents = opponents or self._levels
        saved = self.saves.resume() if game is None and opponents is None else None
        self.resumed = saved is not None
        if saved:
            self._resume(saved)
        else:
            self.saves.claim_new()
            self.sitting = Sitting.begin(game or Game(), self._opponents)
            # An extra game that was only glanced at is not worth a save of its own.
            if self.saves.name == FIRST_SAVE:
                self.keep()

    def keep(self) -> None:
        if self.parked:
            self.saves.record(self.sitting)
        else:
            self.saves.keep(self.sitting)

    def adopt_levels(self) -> None:
        """Follow a change of the settings; at once if nobody has moved yet."""
        if self._levels != self._settings().opponents:
            self._opponents = self._levels = self._settings().opponents
            if not self.sitting.game.moves:
                self.sitting.opponents = self._opponents
                self.keep()

    def new_hand(self) -> None:
        self.adopt_levels()
        self.seat(Sitting.begin(Game(), self._opponents))

    def new_match(self) -> None:
        self.adopt_levels()
        settings = self._settings()
        match = Match(
            start=settings.starting_score,
            show_indicator=settings.show_indicator,
            coloured_okey=settings.coloured_okey,
        )
        self.seat(Sitting.begin(match, self._opponents))

    def go_on(self) -> None:
        """What naturally follows a finished hand."""
        self.adopt_levels()
        match = self.sitting.match
        if self.parked:
            self.seat(self.parked)
        elif match is None:
            self.new_hand()
        elif match.over:
            self.new_match()
        else:
            match.next_hand()
            self.seat(Sitting.begin(match, self._opponents))

    def practise(self, position: Game) -> None:
        """Play on from a position of the hand that has just ended."""
        ended = self.sitting
        again = ended.again_from(position)
        self.seat(again, self.parked or (ended if ended.resumable else None))

    def switch_save(self) -> None:
        if saved := self.saves.switch():
            self._resume(saved)

    def replace_opponent(self, chair: int) -> None:
        seated = self.sitting.opponents
        self.sitting.opponents = (*seated[: chair - 1], STAND_IN, *seated[chair:])

    def _resume(self, saved: Sitting) -> None:
        self.sitting, self.parked = saved, None
        # A save may have come from anyone, so nothing that it names may be imported.
        levels = tuple(spec if spec in LEVELS else STAND_IN for spec in saved.opponents)
        if levels != saved.opponents:
            saved.opponents = levels
            self.saves.folder.notices.append(Message("agent_replaced"))
        if saved.match:
            self._opponents = saved.opponents

    def seat(self, sitting: Sitting, parked: Sitting | None = None) -> None:
        self.sitting, self.parked = sitting, parked
        self.keep()
