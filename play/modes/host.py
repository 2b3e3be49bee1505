"""`Host` decides which hand is on the table, and saves it."""

from collections.abc import Callable
from datetime import date
from typing import Any

from okey_env.engine.rules.game import AnyGame
from okey_env.engine.rules.match import AnyMatch
from okey_env.engine.rules.variant import Variant
from okey_env.games import get_ruleset
from okey_env.util.words import Message
from play.games import GAMES, begin
from play.modes import daily
from play.modes.opponents import load_saved_opponent
from play.session.bots import Bots
from play.session.hand_session import AnySession
from play.storage.folder import Folder
from play.storage.save_format import Save
from play.storage.saves import Saves, daily_save_file
from play.storage.settings import Settings


class Host:
    """The host resumes saves, deals new games and next hands, and runs practice and daily deals.

    Attributes:
        session: The hand on the table.
        suspended: The player's own game, while a practice hand or a deal of the day is played.
        resumed: Whether the window started with a saved game.
        loaded_games: The names of the games whose code is compiled and loaded.
    """

    session: AnySession

    def __init__(
        self,
        folder: Folder,
        get_settings: Callable[[], Settings],
        bots: Bots,
        game: AnyGame | Variant,
        opponents: tuple[str, ...] | None = None,
        may_resume: Callable[[Variant], bool] = lambda variant: True,
    ) -> None:
        """Put the first hand on the table.

        Given a variant and no opponents, the host continues the first save of that game whose
        variant passes `may_resume`. Otherwise it starts the given hand, or deals the variant.
        """
        self.bots = bots
        self.saves = Saves(folder)
        self.suspended: AnySession | None = None
        self._folder = folder
        self._get_settings = get_settings
        # A game that was dealt only to fill the table. It is dropped unless a move is made in it.
        self._placeholder: AnySession | None = None
        self._started_without_saves = False
        saved = None
        if isinstance(game, Variant) and opponents is None:
            self._started_without_saves = not self.saves.any_exist
            saved = self.saves.resume(
                game.game, lambda save: may_resume(save.main_session.game.variant)
            )
        if saved:
            self._resume(saved)
        else:
            self._start(game, opponents or get_settings().opponents)
        self.resumed = self.session is not self._placeholder
        self.loaded_games = {self.session.game_name}

    def _start(self, game: AnyGame | Variant, opponents: tuple[str, ...]) -> None:
        dealt = self._deal(game) if isinstance(game, Variant) else game
        self.session = self._placeholder = begin(dealt, opponents)
        self.saves.claim_unused_file(self.session.game_name)
        # A game beside the player's usual one is not worth a file until something changes in it.
        if self.saves.holds_first_file:
            self.save()

    @property
    def main_session(self) -> AnySession:
        """The player's own game, whether it is on the table or suspended."""
        return self.suspended or self.session

    @property
    def has_game_worth_keeping(self) -> bool:
        """Whether the player's own game has moves in it, or is a match that they asked for."""
        main = self.main_session
        is_chosen_match = main.match is not None and main is not self._placeholder
        return main.under_way or (is_chosen_match and main.resumable)

    @property
    def is_untouched_first_game(self) -> bool:
        """Whether the player came with no saved game, and has not yet moved in an ordinary hand."""
        session = self.session
        is_ordinary = not (self.suspended or session.day or session.practice)
        has_begun = session.under_way or session.over
        return self._started_without_saves and is_ordinary and not has_begun

    def save(self) -> None:
        self.saves.write(Save(self.session, self.suspended))

    def set_session(self, session: AnySession, suspended: AnySession | None = None) -> None:
        """Put a hand on the table, and save it."""
        self.session = session
        self.suspended = suspended
        self.save()

    def new_game(self, variant: Variant, opponents: tuple[str, ...], *, match: bool | None) -> None:
        """Deal a game in place of the save of the same kind. The other game's save stays.

        With `match=None`, the game starts as it usually does: as one hand, or as a match.
        """
        if variant.game != self.session.game_name:
            self._delete_save_if_worthless()
            self.saves.claim_file_to_replace(variant.game)
        self.set_session(begin(self._deal(variant, match), opponents))

    def next_hand(self) -> None:
        """Leave the hand for the suspended game, the match's next hand, or a new game like it."""
        left = self.session
        if self.suspended:
            self.set_session(self.suspended)
        elif left.day:
            self._deal_placeholder(left.game_name)
        elif left.match is None or left.match.over:
            self.new_game(left.game.variant, left.opponents, match=left.match is not None)
        else:
            left.match.next_hand()
            self.set_session(begin(left.match, left.opponents))

    def start_practice(self, ended: AnySession, position: AnyGame) -> None:
        """Play on from a position of a finished hand, while the player's own game waits."""
        self._switch_game(ended.game_name)
        left = self.session
        suspended = self.suspended
        # A deal of the day waits in a file of its own, and a practice hand is simply dropped.
        if suspended is None and left.resumable and not (left.day or left.practice):
            suspended = left
        self.set_session(ended.practice_from(position), suspended)

    def switch_save(self, game_name: str) -> None:
        """Put this game's next save on the table. If none can be opened, nothing changes."""
        if game_name != self.session.game_name:
            self._delete_save_if_worthless()
        if saved := self.saves.open_next(game_name):
            self._resume(saved)
        self.save()

    def unfinished_daily_deal(self, game_name: str) -> AnySession | None:
        """Return this game's deal, of whichever day, that has moves in it and is not over."""
        session: AnySession | None = self.session
        if not (self.session.day and self.session.game_name == game_name):
            session = daily.saved_session(self._folder, game_name)
        return session if session and session.under_way else None

    def play_daily_deal(self, day: date, game_name: str) -> None:
        """Start or continue a day's deal, while the player's own game of that kind waits."""
        self._switch_game(game_name)
        if self.session.day == day or not self._lock_daily_deal(game_name):
            return
        session = daily.saved_session(self._folder, game_name)
        if session is None or session.day != day:
            session = daily.new_session(day, game_name)
        own_game_waits = self.has_game_worth_keeping and not self.main_session.day
        self.set_session(session, self.main_session if own_game_waits else None)

    def _lock_daily_deal(self, game_name: str) -> bool:
        """Lock this game's deal of the day. Return False if another window is playing it."""
        if self._folder.lock(daily_save_file(game_name)):
            return True
        self._folder.notices.append(Message("daily_elsewhere"))
        return False

    def _switch_game(self, game_name: str) -> None:
        """Have this game on the table: as it is, as it was saved, or newly dealt."""
        if game_name != self.session.game_name and self.saves.other_files(game_name):
            self.switch_save(game_name)
        if game_name != self.session.game_name:
            self._deal_placeholder(game_name)

    def _deal_placeholder(self, game_name: str) -> None:
        settings = self._get_settings()
        self.new_game(settings.variant(game_name), settings.opponents, match=None)
        self._placeholder = self.session

    def _delete_save_if_worthless(self) -> None:
        if not (self.has_game_worth_keeping or self.suspended):
            self.saves.delete()

    def _deal(self, variant: Variant, match: bool | None = None) -> AnyGame | AnyMatch:
        """Return a new hand, or a new match with the length and rules that the settings give."""
        ruleset = get_ruleset(variant.game)
        pages = GAMES[variant.game].pages
        if match is None:
            match = pages.starts_with_a_match
        if not match:
            return ruleset.game_class(**variant.options)
        settings = self._get_settings()
        keywords: dict[str, Any] = {
            keyword: getattr(settings, setting) for keyword, setting in pages.match_settings.items()
        }
        return ruleset.match_class(None, game=None, **keywords, **variant.options)

    def _resume(self, saved: Save) -> None:
        self.session = saved.session
        self.suspended = saved.suspended
        self._load_saved_opponents()
        if self.session.day:
            self._catch_up_with_daily_deal(self.session.day)
        elif self.session.over:
            self.save()  # The disk may have refused the hand's record last time.

    def _load_saved_opponents(self) -> None:
        sessions = [session for session in (self.session, self.suspended) if session]
        seated = {}
        for spec in sorted({spec for session in sessions for spec in session.opponents}):
            seated[spec], notice = load_saved_opponent(spec, self.session.game_name, self.bots)
            if notice:
                self._folder.notices.append(notice)
        for session in sessions:
            session.opponents = tuple(seated[spec] for spec in session.opponents)

    def _catch_up_with_daily_deal(self, day: date) -> None:
        """Bring a save's copy of a deal of the day up to date, or leave the deal.

        Since the copy was saved, another window may have played on, finished the deal, or given it
        up for another day's.
        """
        copy = self.session
        game_name = copy.game_name
        if not daily.has_record(self._folder, day, game_name) and self._lock_daily_deal(game_name):
            shared = daily.saved_session(self._folder, game_name) or copy
            if shared.day == day:
                furthest = max(shared, copy, key=lambda session: len(session.moves))
                self.set_session(furthest, self.suspended)
                return
        self.next_hand()
