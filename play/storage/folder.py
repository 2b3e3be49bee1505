"""`Folder` reads and writes the player's data. Trouble becomes a notice, and never stops play."""

import json
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeVar, cast

import platformdirs

from okey_env.util.commands.outputs import claim
from okey_env.util.errors import Refusal
from okey_env.util.files.formats import FormatError
from okey_env.util.files.reading import read_json
from okey_env.util.files.writing import retry, write_atomically
from okey_env.util.words import Message
from play.storage.formats import is_from_later_release

T = TypeVar("T")


def default_folder() -> Path:
    """Return `$OKEY_HOME` if it is set, and otherwise the system's place for a user's data."""
    chosen = os.environ.get("OKEY_HOME")
    if chosen:
        return Path(chosen).expanduser()
    return platformdirs.user_data_path("okey", appauthor=False)


def cause_of(error: Exception, path: Path | str) -> Refusal:
    """Return why a file cannot be read, in a translatable form and without the file's path."""
    if not isinstance(error, Refusal):
        return Refusal(getattr(error, "strerror", None) or str(error))
    message = error.message
    if isinstance(message, str):
        return Refusal(message.removeprefix(f"{path}, "))
    if message.key == "file_located":
        return Refusal(cast(Message, message.values["cause"]))
    return Refusal(message)


class _WaitingWrite(NamedTuple):
    data: object
    replaces: bool  # If false, an existing file of that name wins.


class Folder:
    """A folder of JSON files that several windows, of any release, may use at once.

    A file's name is its path relative to the folder, with forward slashes. A file of a later
    release, or one that the system refuses to read, is never renamed, replaced or removed.
    With `path=None`, nothing is read and nothing is written.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.notices: list[Message] = []  # The app shows these one at a time.
        self._left_alone: set[str] = set()
        self._failed_writes: set[str] = set()
        self._waiting: dict[str, _WaitingWrite] = {}
        self._locks: dict[str, ExitStack] = {}

    def names(self, pattern: str) -> list[str]:
        """Return the sorted names that match a glob, with those that still wait to be written."""
        if self.path is None:
            return []
        names = {name for name in self.waiting if PurePosixPath("/", name).match(f"/{pattern}")}
        with suppress(OSError):
            names.update(path.relative_to(self.path).as_posix() for path in self.path.glob(pattern))
        return sorted(names)

    def read(self, name: str, parse: Callable[[object], T]) -> T | None:
        """Return the parsed file, or None if it is missing or unusable.

        An unusable file gets a notice. If it is damaged, it is also renamed out of the way.
        """
        if self.path is None or name in self._left_alone:
            return None
        if name in self._waiting:
            return parse(self._waiting[name].data)
        path = self.path / name
        try:
            return parse(retry(partial(read_json, path)))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._leave_alone(name, Message("unreadable", path=path, reason=cause_of(error, path)))
        except FormatError as error:
            if self.is_off_limits(name):
                self._leave_alone(name, Message("later_release", path=path))
            else:
                self._set_aside(name, path, error)
        return None

    def is_off_limits(self, name: str) -> bool:
        """Return whether the file must stay exactly as it is."""
        if self.path is None or name in self._left_alone:
            return True
        try:
            return is_from_later_release(read_json(self.path / name))
        except (OSError, FormatError):
            return False

    def _leave_alone(self, name: str, notice: Message) -> None:
        self._left_alone.add(name)
        self.notices.append(notice)

    def _set_aside(self, name: str, path: Path, error: FormatError) -> None:
        """Rename a damaged file to the first free `NAME.damaged-N`."""
        reason = cause_of(error, path)
        candidates = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
        try:
            kept = next(candidate for candidate in candidates if not candidate.exists())
            retry(partial(path.rename, kept))
        except OSError:
            self._leave_alone(name, Message("unreadable", path=path, reason=reason))
        else:
            self.notices.append(Message("damaged", name=path.name, reason=reason, kept=kept))

    def write(self, name: str, data: object) -> None:
        """Replace a file. If the disk refuses, the data waits for `write_waiting`."""
        self._write_or_wait(name, _WaitingWrite(data, replaces=True))

    def write_once(self, name: str, data: object) -> None:
        """Write a file as `write` does, unless there already is one of that name."""
        if name not in self._waiting:
            self._write_or_wait(name, _WaitingWrite(data, replaces=False))

    @property
    def waiting(self) -> list[str]:
        """The names of the files that the disk has refused so far."""
        return list(self._waiting)

    def write_waiting(self) -> None:
        """Try again to write the files that the disk has refused."""
        for name, write in list(self._waiting.items()):
            if not self.is_locked_elsewhere(name):
                self._write_or_wait(name, write)

    def _write_or_wait(self, name: str, write: _WaitingWrite) -> None:
        is_written_already = not write.replaces and self._exists(name)
        if is_written_already or self.try_write(name, write.data):
            self._waiting.pop(name, None)
        else:
            self._waiting[name] = write

    def _exists(self, name: str) -> bool:
        # `Path.exists` would raise in a folder that may not be searched.
        return self.path is not None and os.path.exists(self.path / name)  # noqa: PTH110

    def try_write(self, name: str, data: object) -> bool:
        """Replace a file in one step, unless it is off limits. Return False if the disk refuses.

        The player gets one notice, and no more until every refused file has been written.
        """
        if self.path is None or self.is_off_limits(name):
            return True
        try:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, json.dumps(data) + "\n")
        except OSError as error:
            if not self._failed_writes:
                self.notices.append(Message("cannot_save", reason=error.strerror, folder=self.path))
            self._failed_writes.add(name)
            return False
        self._failed_writes.discard(name)
        return True

    def cancel_write(self, name: str) -> None:
        """Forget any data that waits to be written to this file."""
        self._waiting.pop(name, None)
        self._failed_writes.discard(name)

    def remove(self, name: str) -> None:
        self.cancel_write(name)
        if self.path is not None and not self.is_off_limits(name):
            with suppress(OSError):
                retry((self.path / name).unlink)

    def lock(self, name: str) -> bool:
        """Keep other windows from a file until `unlock`. Return False if another window has it.

        Where not even a lock can be written, play goes on without one, and the next call tries
        again. A process that dies loses its locks.
        """
        if self.path is None or name in self._locks:
            return True
        lock = ExitStack()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.enter_context(claim([self.path / name]))
        except BlockingIOError:
            return False
        except OSError:
            return True
        self._locks[name] = lock
        return True

    def unlock(self, name: str) -> None:
        if name in self._locks:
            self._locks.pop(name).close()

    def unlock_all(self) -> None:
        for name in list(self._locks):
            self.unlock(name)

    def is_locked_elsewhere(self, name: str) -> bool:
        if name in self._locks:
            return False
        is_free = self.lock(name)
        self.unlock(name)
        return not is_free
