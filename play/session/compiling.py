"""A first start's compiling, done by child processes while the window only loads the results.

A compiler never gives its memory back, and it would keep the event loop waiting for the GIL.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Literal

import agents
from okey_env.compiled import note

Part = Literal["table", "opponents", "review"]
PARTS: tuple[Part, ...] = ("table", "opponents", "review")  # Each builds on those before it.
_AGENTS = Path(agents.__file__).parent


class Compiler:
    """Unless it is `active`, or if a child fails, code is compiled where it is first called."""

    def __init__(self, *, active: bool = False) -> None:
        self.active = active
        self._locks: dict[tuple[str, Part], threading.Lock] = {}
        self._tried: set[tuple[str, Part]] = set()

    def wait_for(self, rules: str, last: Part) -> None:
        """It may take a minute, so it is no call for the event loop."""
        for part in PARTS[: PARTS.index(last) + 1] if self.active else ():
            with self._locks.setdefault((rules, part), threading.Lock()):
                if (rules, part) not in self._tried:
                    with suppress(OSError):
                        _compile(rules, part)
                    self._tried.add((rules, part))


def _compile(rules: str, part: Part) -> None:
    done = note(f"window-{rules}-{part}", _AGENTS)
    if done is None or done.exists():
        return
    paths = filter(None, (str(_AGENTS.parent), os.environ.get("PYTHONPATH")))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "play.session.warming", rules, part],
        stdin=subprocess.PIPE,  # It closes when the window does, and the child then stops.
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
    ) as child:
        if child.wait() == 0:
            done.parent.mkdir(parents=True, exist_ok=True)
            done.touch()
