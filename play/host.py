"""Which hand is on the table: resuming, dealing, the next hand of a match, practice."""

import os
from collections.abc import Callable, Collection
from typing import Any

from okey_env import Match, okey101
from okey_env.rules.game import AnyGame
from okey_env.rules.match import AnyMatch
from okey_env.rules.rulesets import get_ruleset
from okey_env.runtime.agent import BUILT_IN
from play.session.bots import STAND_IN, Bots
from play.session.sitting import Sitting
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
        game: AnyGame | None = None,
        opponents: tuple[str, ...] | None = None,
        rules: str = "classic",
        options: Collection[str] = (),
    ) -> None:
        """Continue a save with these rules and options, unless a game or opponents are given."""
        self.bots = bots
        self.saves = Saves(folder)
        self.parked: Sitting | None = None  # The match that waits while a hand is practised.
        self._settings = settings
        self._unasked: Sitting | None = None  # What was dealt only so that the table is not bare.
        saved = None
        if game is None and opponents is None:
            saved = self.saves.resume(rules, lambda save: {*options} <= {*save.main.game.options})
        self.resumed = saved is not None
        if saved:
            self._resume(saved)
        else:
            dealt = game or self._dealt(rules, options, match=rules != "classic")
            self.sitting = self._unasked = Sitting.begin(dealt, opponents or settings().opponents)
            self.saves.claim(self.sitting.rules)
            # An extra game that was only glanced at is not worth a save of its own.
            if self.saves.holds_the_first:
                self.keep()
        self.warm = {self.sitting.rules}  # The games whose code is compiled and loaded.

    @property
    def main(self) -> Sitting:
        """The game that the save is about."""
        return self.parked or self.sitting

    @property
    def worth_keeping(self) -> bool:
        main = self.main
        return main.under_way or (main.resumable and bool(main.match) and main is not self._unasked)

    def keep(self) -> None:
        self.saves.keep(Save(self.sitting, self.parked))

    def seat(self, sitting: Sitting, parked: Sitting | None = None) -> None:
        self.sitting, self.parked = sitting, parked
        self.keep()

    def new_game(
        self, rules: str, options: Collection[str], opponents: tuple[str, ...], *, match: bool
    ) -> None:
        """It replaces the save of its own game. The other game's stays."""
        if rules != self.sitting.rules:
            self._leave()
            self.saves.claim(rules, *self.saves.others(rules)[:1])
        self.seat(Sitting.begin(self._dealt(rules, options, match=match), opponents))

    def go_on(self) -> None:
        """What naturally follows a finished hand."""
        ended, match = self.sitting, self.sitting.match
        if self.parked:
            self.seat(self.parked)
        elif match is None or match.over:
            self.new_game(ended.rules, ended.game.options, ended.opponents, match=bool(match))
        else:
            match.next_hand()
            self.seat(Sitting.begin(match, ended.opponents))

    def practise(self, position: AnyGame) -> None:
        """Play on from a position of the hand that has just ended."""
        ended = self.sitting
        self.seat(ended.again_from(position), self.parked or (ended if ended.resumable else None))

    def switch_save(self, rules: str) -> None:
        if rules != self.sitting.rules:
            self._leave()
        if saved := self.saves.switch(rules):
            self._resume(saved)
        else:
            self.keep()

    def _leave(self) -> None:
        if not (self.worth_keeping or self.parked):
            self.saves.forget()

    def _dealt(self, rules: str, options: Collection[str], *, match: bool) -> AnyGame | AnyMatch:
        chosen: dict[str, Any] = dict.fromkeys(options, True)
        settings = self._settings()
        if not match:
            return get_ruleset(rules).game_class(**chosen)
        if rules == "101":
            return okey101.Match(hands=settings.hands, **chosen)
        return Match(
            start=settings.starting_score,
            show_indicator=settings.show_indicator,
            coloured_okey=settings.coloured_okey,
            **chosen,
        )

    def _resume(self, saved: Save) -> None:
        self.sitting, self.parked = saved
        sittings = list(filter(None, saved))
        specs = {spec for sitting in sittings for spec in sitting.opponents}
        seated = {spec: self._trusted(spec) for spec in sorted(specs)}
        for sitting in sittings:
            sitting.opponents = tuple(seated[spec] for spec in sitting.opponents)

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
                self.bots.prepare(path := lasting(spec), self.sitting.rules)
                return path
            except (ValueError, OSError) as error:
                notice = Message("agent_unreadable", reason=error)
        self.saves.folder.notices.append(notice)
        return STAND_IN


def lasting(spec: str) -> str:
    """A spec that will mean the same from another folder."""
    is_file = spec not in BUILT_IN and os.path.isfile(spec)  # noqa: PTH113
    return os.path.abspath(spec) if is_file else spec  # noqa: PTH100 (a link keeps its name)
