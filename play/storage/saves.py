"""Saved games. Each window locks one file, so no game is ever written over another."""

from itertools import count
from typing import IO

from okey_env import records
from play.session.sitting import Sitting
from play.storage.folder import Folder
from play.wording import Message

FIRST_SAVE = "save.json"
RECORDS = "records"


class Saves:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.name: str | None = None
        self._lock: IO[bytes] | None = None

    def resume(self) -> Sitting | None:
        """The first saved game that no other window has open."""
        for name in self._stored():
            if sitting := self._open(name):
                return sitting
            if name in self._stored() and self._taken(name):
                self.folder.notices.append(Message("second_window"))
                break
        return None

    def others(self) -> list[str]:
        return [name for name in self._stored() if name != self.name and not self._taken(name)]

    def switch(self) -> Sitting | None:
        """The next saved game, going round."""
        others = self.others()
        later = [name for name in others if _rank(name) > _rank(self.name or "")]
        return next(filter(None, map(self._open, later or others)), None)

    def claim_new(self) -> None:
        names = (FIRST_SAVE if number == 1 else f"save-{number}.json" for number in count(1))
        for name in names:
            if name not in self._stored():
                try:
                    self._hold(name, self.folder.lock(name))
                    return
                except BlockingIOError:
                    continue

    def keep(self, sitting: Sitting) -> None:
        """Store the sitting. Its save goes only after its record is safely written."""
        recorded = self.record(sitting)
        if self.name is None:
            return
        if recorded and not sitting.resumable:
            self.folder.remove(self.name)
        else:
            self.folder.write(self.name, sitting.to_data())

    def record(self, sitting: Sitting) -> bool:
        """False if a finished hand could not be written."""
        if sitting.game.outcome is None:
            return True
        data = records.to_data(sitting.game, sitting.players())
        return self.folder.write(f"{RECORDS}/{sitting.name}.json", data)

    def close(self) -> None:
        self._hold(None, None)

    def _stored(self) -> list[str]:
        return sorted(
            [*self.folder.names(FIRST_SAVE), *self.folder.names("save-*.json")], key=_rank
        )

    def _open(self, name: str) -> Sitting | None:
        try:
            lock = self.folder.lock(name)
        except BlockingIOError:
            return None
        sitting = self.folder.read(name, Sitting.from_data)
        if sitting:
            self._hold(name, lock)
        elif lock:
            lock.close()
        return sitting

    def _taken(self, name: str) -> bool:
        try:
            lock = self.folder.lock(name)
        except BlockingIOError:
            return True
        if lock:
            lock.close()
        return False

    def _hold(self, name: str | None, lock: IO[bytes] | None) -> None:
        if self._lock:
            self._lock.close()
        self.name, self._lock = name, lock


def _rank(name: str) -> tuple[int, str]:
    return len(name), name
