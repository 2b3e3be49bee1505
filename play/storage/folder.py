"""The player's data folder. Trouble with it becomes a notice, and never stops play."""

import json
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

from agents.commands import claim
from okey_env.errors import Refusal
from okey_env.files import FormatError, patiently, read_json, write_atomically
from play.wording import Message

T = TypeVar("T")


def default_folder() -> Path:
    chosen = os.environ.get("OKEY_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("okey", False)


def cause(error: Exception, path: Path | str) -> Refusal:
    """Why a file cannot be read, in both languages and without the file's own name."""
    if not isinstance(error, Refusal):
        return Refusal(getattr(error, "strerror", None) or str(error))
    said = error.message
    if isinstance(said, str):
        return Refusal(said.removeprefix(f"{path}, "))
    return Refusal(cast(Message, said.values["cause"]) if said.key == "file_located" else said)


class Folder:
    """With no path, nothing is read and nothing is written."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.notices: list[Message] = []
        self._unreadable: set[str] = set()
        self._failing = False

    def names(self, pattern: str) -> list[str]:
        with suppress(OSError):
            if self.path is not None:
                return sorted(p.relative_to(self.path).as_posix() for p in self.path.glob(pattern))
        return []

    def read(self, name: str, parse: Callable[[object], T]) -> T | None:
        if self.path is None:
            return None
        try:
            return parse(patiently(partial(read_json, self.path / name)))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, FormatError) as error:
            self._set_aside(self.path / name, error)
            return None

    def write(self, name: str, data: object) -> bool:
        """Replace the file in one step: a crash leaves the old content or the new."""
        if self.path is None or name in self._unreadable:
            return False
        try:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path / name, json.dumps(data) + "\n")
        except OSError as error:
            if not self._failing:
                self.notices.append(Message("cannot_save", reason=error.strerror, folder=self.path))
            self._failing = True
            return False
        self._failing = False
        return True

    def remove(self, name: str) -> None:
        if self.path is not None and name not in self._unreadable:
            with suppress(OSError):
                patiently((self.path / name).unlink)

    def lock(self, name: str) -> ExitStack:
        """Hold `name` until the result is closed or the process dies.

        Raises BlockingIOError if another window holds it. Where nothing can be written, nothing
        needs holding.
        """
        held = ExitStack()
        if self.path is not None:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                held.enter_context(claim([self.path / name]))
            except OSError as error:
                if isinstance(error, BlockingIOError):
                    raise
        return held

    def _set_aside(self, path: Path, error: Exception) -> None:
        spares = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
        try:
            spare = next(spare for spare in spares if not spare.exists())
            patiently(partial(path.rename, spare))
        except OSError:
            self._unreadable.add(path.name)
            spare = path
        reason = cause(error, path)
        self.notices.append(Message("damaged", name=path.name, reason=reason, kept=spare))
