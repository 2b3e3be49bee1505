"""`Saves` decides which file a window's game is saved in, and keeps that file up to date."""

from collections.abc import Callable
from itertools import count

from okey_env.util.words import Message
from play.games import GAMES
from play.session.hand_session import AnySession
from play.storage.folder import Folder
from play.storage.results import has_unwritten_results, write_results
from play.storage.save_format import Save


class Saves:
    """A window holds the lock of one save file, so no window writes over another's game.

    Each game has numbered files of its own: save.json, save-2.json and so on.
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.name: str | None = None  # The file that this window holds.

    @property
    def holds_first_file(self) -> bool:
        return any(self.name == _save_file(game_name, 1) for game_name in GAMES)

    @property
    def any_exist(self) -> bool:
        return any(self._existing_files(game_name) for game_name in GAMES)

    def resume(self, game_name: str, is_wanted: Callable[[Save], bool]) -> Save | None:
        """Open this game's first wanted save, unless another window has an earlier one open."""
        for name in self._existing_files(game_name):
            if self.folder.is_locked_elsewhere(name):
                self.folder.notices.append(Message("second_window"))
                return None
            if save := self._open(name, is_wanted):
                return save
        return None

    def other_files(self, game_name: str) -> list[str]:
        """Return this game's saves that the window could open or replace, besides its own."""
        return [
            name
            for name in self._existing_files(game_name)
            if name != self.name
            and not self.folder.is_off_limits(name)
            and not self.folder.is_locked_elsewhere(name)
        ]

    def open_next(self, game_name: str) -> Save | None:
        """Open this game's next save after the one held, going round to the first."""
        names = self._existing_files(game_name)
        if self.name in names:
            own = names.index(self.name)
            names = names[own + 1 :] + names[:own]
        for name in names:
            if save := self._open(name):
                return save
        return None

    def claim_unused_file(self, game_name: str) -> None:
        """Hold the lowest-numbered file of this game that neither exists nor is held elsewhere."""
        for number in count(1):
            name = _save_file(game_name, number)
            if not self.folder.names(name) and self.folder.lock(name):
                self._hold(name)
                return

    def claim_file_to_replace(self, game_name: str) -> None:
        """Hold this game's first save, for a new game to replace, or else an unused file."""
        others = self.other_files(game_name)
        if others and self.folder.lock(others[0]):
            self._hold(others[0])
        else:
            self.claim_unused_file(game_name)

    def write(self, save: Save) -> None:
        """Store the game. A finished game's save is deleted only once its results are written."""
        if self.name is not None and not self.folder.lock(self.name):
            # The disk had no room for a lock earlier, and another window has taken the file since.
            self.folder.cancel_write(self.name)
            self.claim_unused_file(save.session.game_name)
        self.folder.write_waiting()
        write_results(self.folder, save.session)
        self._write_daily_save(save.session)
        if self.name is None:
            return
        if save.main_session.resumable or has_unwritten_results(self.folder):
            self.folder.write(self.name, save.to_data())
        else:
            self.delete()

    def delete(self) -> None:
        if self.name is not None:
            self.folder.remove(self.name)

    def _write_daily_save(self, session: AnySession) -> None:
        """Store a deal of the day in a file of its own too, which is locked while it is played.

        Every window continues the deal from that file, so leaving the deal gives no second try.
        """
        name = daily_save_file(session.game_name)
        is_in_play = session.day is not None and not session.over
        for game_name in GAMES:
            if not (is_in_play and game_name == session.game_name):
                self.folder.unlock(daily_save_file(game_name))
        if is_in_play:
            if self.folder.lock(name):
                self.folder.write(name, Save(session).to_data())
        elif session.day and self._is_save_of(name, session):
            if has_unwritten_results(self.folder):
                self.folder.write(name, Save(session).to_data())
            else:
                self.folder.remove(name)

    def _is_save_of(self, name: str, session: AnySession) -> bool:
        save = self.folder.read(name, Save.from_data)
        return save is not None and save.session.record_name == session.record_name

    def _existing_files(self, game_name: str) -> list[str]:
        first = self.folder.names(_save_file(game_name, 1))
        numbered = self.folder.names(f"{GAMES[game_name].save_stem}-*.json")
        return first + sorted(numbered, key=_numeric_order)

    def _open(
        self, name: str, is_wanted: Callable[[Save], bool] = lambda save: True
    ) -> Save | None:
        """Return the save in a file and hold the file, if it is free, readable and wanted."""
        if not self.folder.lock(name):
            return None
        save = self.folder.read(name, Save.from_data)
        if save is None or not is_wanted(save):
            self.folder.unlock(name)
            return None
        self._hold(name)
        return save

    def _hold(self, name: str) -> None:
        """Make a file that has just been locked the window's own, and free the previous one."""
        if self.name is not None and self.name != name:
            self.folder.unlock(self.name)
        self.name = name


def daily_save_file(game_name: str) -> str:
    return f"daily-{game_name}.json"


def _save_file(game_name: str, number: int) -> str:
    stem = GAMES[game_name].save_stem
    return f"{stem}.json" if number == 1 else f"{stem}-{number}.json"


def _numeric_order(name: str) -> tuple[int, str]:
    """Return a key that sorts save.json, save-9.json and save-10.json in that order."""
    return len(name), name
