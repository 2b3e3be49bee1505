"""A first start's compiling, done by child processes while the window only loads the results.

A compiler never gives its memory back, and it would keep the event loop waiting for the GIL.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

import agents
from okey_env.compiled import run_if_cached

Part = Literal["table", "opponents", "review"]
PARTS: tuple[Part, ...] = ("table", "opponents", "review")  # Each builds on those before it.


class Compiler:
    """`warm_up` calls all the kernels of one part of a game.

    Without it, or if a child fails, code is compiled where it is first called.
    """

    def __init__(self, warm_up: Callable[[str, Part], None] | None = None) -> None:
        self.warm_up = warm_up
        self._locks: dict[tuple[str, Part], threading.Lock] = {}
        self._tried: set[tuple[str, Part]] = set()

    def wait_for(self, game_name: str, last: Part) -> None:
        """It may take a minute, so it is no call for the event loop."""
        if self.warm_up is None:
            return
        for part in PARTS[: PARTS.index(last) + 1]:
            with self._locks.setdefault((game_name, part), threading.Lock()):
                work = partial(self.warm_up, game_name, part)
                if (game_name, part) not in self._tried and not run_if_cached(work):
                    with suppress(OSError):
                        _run_child(game_name, part)
                    work()
                self._tried.add((game_name, part))


def _run_child(game_name: str, part: Part) -> None:
    paths = filter(None, (str(Path(agents.__file__).parents[1]), os.environ.get("PYTHONPATH")))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "play.warmup", game_name, part],
        stdin=subprocess.PIPE,  # It closes when the window does, and the child then stops.
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
    ) as child:
        child.wait()
