"""Saved games. Each window locks one file, so no game is ever written over another."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import chain, count

from okey_env import records
from play.games import GAMES
from play.session.hand_session import AnySession
from play.storage.folder import Folder
from play.storage.results import MATCHES, RECORDS, match_result
from play.storage.save_format import Save
from play.wording import Message


class Saves:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.name: str | None = None
        self._lock = ExitStack()
        self._unwritten: dict[str, object] = {}  # Results that wait for room on the disk.

    @property
    def holds_the_first(self) -> bool:
        return self.name in [_name(game_name, 1) for game_name in GAMES]

    @property
    def any_stored(self) -> bool:
        return any(map(self._stored, GAMES))

    def resume(self, game_name: str, wanted: Callable[[Save], bool] = bool) -> Save | None:
        """The first wanted save of this game, unless another window has an earlier one open."""
        for name in self._stored(game_name):
            if self._taken(name):
                self.folder.notices.append(Message("second_window"))
                break
            if save := self._open(name, wanted):
                return save
        return None

    def others(self, game_name: str) -> list[str]:
        return [
            name for name in self._stored(game_name) if name != self.name and not self._taken(name)
        ]

    def switch(self, game_name: str) -> Save | None:
        """This game's next save, going round."""
        others, stored = self.others(game_name), self._stored(game_name)
        later = stored[stored.index(self.name) :] if self.name in stored else ()
        others.sort(key=lambda name: name not in later)
        return next(filter(None, map(self._open, others)), None)

    def claim(self, game_name: str, replaced: str | None = None) -> None:
        """Take the save that is to be replaced, if it is free, or else a name that is unused."""
        unused = (_name(game_name, number) for number in count(1))
        unused = (name for name in unused if name not in self._stored(game_name))
        for name in chain([replaced] if replaced else [], unused):
            with suppress(BlockingIOError):
                self._hold(name, self.folder.lock(name))
                return

    def keep(self, save: Save) -> None:
        """Store the game. Its save goes only after its results are safely written."""
        session, recorded = save.session, self._record(save.session)
        if session.day and session.over:
            self.folder.remove(daily_save(session.game_name))
        elif session.day:  # It goes on from here even after it has been left for another game.
            self.folder.write(daily_save(session.game_name), Save(session).to_data())
        if recorded and not save.main.resumable:
            self.forget()
        elif self.name is not None:
            self.folder.write(self.name, save.to_data())

    def forget(self) -> None:
        if self.name is not None:
            self.folder.remove(self.name)

    def close(self) -> None:
        self._hold(None, ExitStack())

    def _record(self, session: AnySession) -> bool:
        """False if a finished hand or match could not be written."""
        finished = {}
        if session.game.outcome is not None:
            finished[RECORDS] = records.to_data(session.game, session.players())
        if session.match is not None and session.match.over:
            finished[MATCHES] = match_result(session)
        self._unwritten |= {f"{kind}/{session.name}.json": data for kind, data in finished.items()}
        for name, data in list(self._unwritten.items()):
            if self.folder.write(name, data):
                del self._unwritten[name]
        return not self._unwritten

    def _stored(self, game_name: str) -> list[str]:
        extra = self.folder.names(f"{GAMES[game_name].save_stem}-*.json")
        return [*self.folder.names(_name(game_name, 1)), *sorted(extra, key=len)]

    def _open(self, name: str, wanted: Callable[[Save], bool] = bool) -> Save | None:
        with suppress(BlockingIOError), self.folder.lock(name) as lock:
            if (save := self.folder.read(name, Save.from_data)) and wanted(save):
                self._hold(name, lock.pop_all())
                return save
        return None

    def _taken(self, name: str) -> bool:
        with suppress(BlockingIOError), self.folder.lock(name):
            return False
        return True

    def _hold(self, name: str | None, lock: ExitStack) -> None:
        self._lock.close()
        self.name, self._lock = name, lock


def daily_save(game_name: str) -> str:
    return f"daily-{game_name}.json"


def _name(game_name: str, number: int) -> str:
    """Each game has saves of its own, such as save.json, save-2.json and so on."""
    stem = GAMES[game_name].save_stem
    return f"{stem}.json" if number == 1 else f"{stem}-{number}.json"
