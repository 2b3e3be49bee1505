"""Which hand is on the table: resuming, dealing, the next hand of a match, practice."""

import os
from collections.abc import Callable
from typing import Any

from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch
from okey_env.rules.rulesets import get_ruleset
from okey_env.rules.variant import Variant
from okey_env.runtime.agent import BUILT_IN
from play.games import GAMES, begin
from play.session.bots import STAND_IN, Bots
from play.session.hand_session import AnySession
from play.storage.folder import Folder
from play.storage.save_format import Save
from play.storage.saves import Saves
from play.storage.settings import Settings
from play.wording import Message


class Host:
    def __init__(
        self,
        folder: Folder,
        settings: Callable[[], Settings],
        bots: Bots,
        game: AnyGame | Variant,
        opponents: tuple[str, ...] | None = None,
        accepts: Callable[[Variant], bool] = bool,
    ) -> None:
        """Given a variant and no opponents, continue a save of its game if it `accepts` one."""
        self.bots = bots
        self.saves = Saves(folder)
        self.parked: AnySession | None = None  # The game that waits while a hand is played aside.
        self._settings = settings
        self._unasked: AnySession | None = (
            None  # What was dealt only so that the table is not bare.
        )
        self._newcomer = isinstance(game, Variant) and not (opponents or self.saves.any_stored)
        saved = None
        if isinstance(game, Variant) and opponents is None:
            saved = self.saves.resume(game.game, lambda save: accepts(save.main.game.variant))
        self.resumed = saved is not None
        if saved:
            self._resume(saved)
        else:
            dealt = self._dealt(game) if isinstance(game, Variant) else game
            self.session = self._unasked = begin(dealt, opponents or settings().opponents)
            self.saves.claim(self.session.game_name)
            # An extra game that was only glanced at is not worth a save of its own.
            if self.saves.holds_the_first:
                self.keep()
        self.warm = {self.session.game_name}  # The games whose code is compiled and loaded.

    @property
    def main(self) -> AnySession:
        """The game that the save is about."""
        return self.parked or self.session

    @property
    def worth_keeping(self) -> bool:
        main = self.main
        return main.under_way or (main.resumable and bool(main.match) and main is not self._unasked)

    @property
    def is_new(self) -> bool:
        """The player came with no saved game, and nothing has happened yet in this one."""
        session = self.session
        return self._newcomer and not (
            self.parked or session.day or session.practice or session.under_way or session.over
        )

    def keep(self) -> None:
        self.saves.keep(Save(self.session, self.parked))

    def seat(self, session: AnySession, parked: AnySession | None = None) -> None:
        self.session, self.parked = session, parked
        self.keep()

    def new_game(self, variant: Variant, opponents: tuple[str, ...], *, match: bool | None) -> None:
        """It replaces the save of its own game. The other game's stays."""
        if variant.game != self.session.game_name:
            self._leave()
            self.saves.claim(variant.game, *self.saves.others(variant.game)[:1])
        self.seat(begin(self._dealt(variant, match), opponents))

    def go_on(self) -> None:
        """What naturally follows a finished hand."""
        ended, match = self.session, self.session.match
        if self.parked:
            self.seat(self.parked)
        elif ended.day:
            self._deal_unasked(ended.game_name)
        elif match is None or match.over:
            self.new_game(ended.game.variant, ended.opponents, match=bool(match))
        else:
            match.next_hand()
            self.seat(begin(match, ended.opponents))

    def practise(self, position: AnyGame) -> None:
        """Play on from a position of the hand that has just ended."""
        ended = self.session
        self.seat(ended.again_from(position), self.parked or (ended if ended.resumable else None))

    def play_aside(self, session: AnySession) -> None:
        """Play a hand of either game, while that game's own waits. One of its name goes on."""
        self._turn_to(session.game_name)
        if self.session.name != session.name:
            waits = self.worth_keeping and not self.main.day
            self.seat(session, self.main if waits else None)

    def _turn_to(self, game_name: str) -> None:
        """Have this game on the table: as it is, as it was saved, or newly dealt."""
        if game_name != self.session.game_name and self.saves.others(game_name):
            self.switch_save(game_name)
        if game_name != self.session.game_name:
            self._deal_unasked(game_name)

    def _deal_unasked(self, game_name: str) -> None:
        settings = self._settings()
        self.new_game(settings.variant(game_name), settings.opponents, match=None)
        self._unasked = self.session

    def switch_save(self, game_name: str) -> None:
        if game_name != self.session.game_name:
            self._leave()
        if saved := self.saves.switch(game_name):
            self._resume(saved)
        else:
            self.keep()

    def _leave(self) -> None:
        if not (self.worth_keeping or self.parked):
            self.saves.forget()

    def _dealt(self, variant: Variant, match: bool | None = None) -> AnyGame | AnyMatch:
        ruleset, pages = get_ruleset(variant.game), GAMES[variant.game].pages
        if not (pages.starts_with_a_match if match is None else match):
            return ruleset.game_class(**variant.options)
        settings = self._settings()
        chosen: dict[str, Any] = {k: getattr(settings, v) for k, v in pages.match_settings.items()}
        return ruleset.match_class(None, game=None, **chosen, **variant.options)

    def _resume(self, saved: Save) -> None:
        self.session, self.parked = saved
        sessions = list(filter(None, saved))
        specs = {spec for session in sessions for spec in session.opponents}
        seated = {spec: self._trusted(spec) for spec in sorted(specs)}
        for session in sessions:
            session.opponents = tuple(seated[spec] for spec in session.opponents)

    def _trusted(self, spec: str) -> str:
        """A save may have come from anyone. Weights are data, but no code that it names is run."""
        if spec in BUILT_IN:
            return spec
        on_the_network = spec.replace("\\", "/").startswith("//")  # Windows would sign in there.
        if on_the_network or not os.path.isfile(spec):  # noqa: PTH113 (Path raises on long names)
            is_code = not os.path.isabs(spec) and ":" in spec  # noqa: PTH117
            notice = Message("agent_replaced" if is_code else "agent_missing", name=spec)
        else:
            try:
                self.bots.prepare(path := absolute_spec(spec), self.session.game_name)
                return path
            except (ValueError, OSError) as error:
                notice = Message("agent_unreadable", reason=error)
        self.saves.folder.notices.append(notice)
        return STAND_IN


def absolute_spec(spec: str) -> str:
    """A spec that will mean the same from another folder."""
    is_file = spec not in BUILT_IN and os.path.isfile(spec)  # noqa: PTH113
    return os.path.abspath(spec) if is_file else spec  # noqa: PTH100 (a link keeps its name)
