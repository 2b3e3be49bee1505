"""Saved games. Each window locks one file, so no game is ever written over another."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import chain, count

from okey_env import records
from play.session.sitting import Sitting
from play.storage.folder import Folder
from play.storage.results import MATCHES, RECORDS, match_result
from play.storage.save_format import Save
from play.wording import Message

# Each game has saves of its own: save.json, save-2.json, … and save101.json, save101-2.json, …
_STEMS = {"classic": "save", "101": "save101"}


class Saves:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.name: str | None = None
        self._lock = ExitStack()

    @property
    def holds_the_first(self) -> bool:
        return self.name in [_name(rules, 1) for rules in _STEMS]

    def resume(self, rules: str, wanted: Callable[[Save], bool] = bool) -> Save | None:
        """The first wanted save of this game, unless another window has an earlier one open."""
        for name in self._stored(rules):
            if self._taken(name):
                self.folder.notices.append(Message("second_window"))
                break
            if save := self._open(name, wanted):
                return save
        return None

    def others(self, rules: str) -> list[str]:
        return [name for name in self._stored(rules) if name != self.name and not self._taken(name)]

    def switch(self, rules: str) -> Save | None:
        """This game's next save, going round."""
        others, stored = self.others(rules), self._stored(rules)
        later = stored[stored.index(self.name) :] if self.name in stored else ()
        others.sort(key=lambda name: name not in later)
        return next(filter(None, map(self._open, others)), None)

    def claim(self, rules: str, replaced: str | None = None) -> None:
        """Take the save that is to be replaced, if it is free, or else a name that is unused."""
        unused = (_name(rules, number) for number in count(1))
        unused = (name for name in unused if name not in self._stored(rules))
        for name in chain([replaced] if replaced else [], unused):
            with suppress(BlockingIOError):
                self._hold(name, self.folder.lock(name))
                return

    def keep(self, save: Save) -> None:
        """Store the game. Its save goes only after its results are safely written."""
        recorded = self._record(save.sitting)
        if recorded and not save.main.resumable:
            self.forget()
        elif self.name is not None:
            self.folder.write(self.name, save.to_data())

    def forget(self) -> None:
        if self.name is not None:
            self.folder.remove(self.name)

    def close(self) -> None:
        self._hold(None, ExitStack())

    def _record(self, sitting: Sitting) -> bool:
        """False if a finished hand or match could not be written."""
        finished = {}
        if sitting.game.outcome is not None:
            finished[RECORDS] = records.to_data(sitting.game, sitting.players())
        if sitting.match is not None and sitting.match.over:
            finished[MATCHES] = match_result(sitting)
        name = f"{sitting.name}.json"
        return all(self.folder.write(f"{kind}/{name}", data) for kind, data in finished.items())

    def _stored(self, rules: str) -> list[str]:
        extra = self.folder.names(f"{_STEMS[rules]}-*.json")
        return [*self.folder.names(_name(rules, 1)), *sorted(extra, key=len)]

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


def _name(rules: str, number: int) -> str:
    return f"{_STEMS[rules]}.json" if number == 1 else f"{_STEMS[rules]}-{number}.json"
