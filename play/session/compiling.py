"""A first start's compiling, done by child processes while the window only loads the results.

A compiler never gives its memory back, and it would keep the event loop waiting for the GIL.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import agents
from okey_env.compiled import run_if_cached
from okey_env.rules.variant import Variant
from play.jobs import Job

MOST_CHILDREN = 3  # More would mostly repeat each other's work.
_CHILD = ("-P", "-m", "play.warmup")


class Progress(NamedTuple):
    variant: Variant
    done: list[str]  # The steps that are compiled. It grows.
    steps: int


class Compiler:
    """`warm_up` calls the kernels of one of a game's `steps`.

    With no steps, or if a child fails, code is compiled where it is first called.
    """

    def __init__(
        self, warm_up: Callable[[str, str], object] = print, steps: Collection[str] = ()
    ) -> None:
        self.progress: Progress | None = None  # While something is being compiled.
        self._warm_up, self._steps = warm_up, steps
        self._children: list[subprocess.Popen[bytes]] = []
        self._is_closed = False

    def prepare(self, variant: Variant) -> None:
        """Load all of a game's code. It may take a minute, so it is no call for the event loop."""
        warm_up = partial(self._warm_up, variant.game)
        lacking = [step for step in self._steps if not run_if_cached(partial(warm_up, step))]
        if not lacking:
            return
        done = [step for step in self._steps if step not in lacking]
        self.progress = Progress(variant, done, len(self._steps))
        work = partial(self._feed_a_child, variant.game, iter(lacking), done)
        for job in [Job(work) for _ in range(min(len(lacking), _children_allowed()))]:
            job.result()
        for step in () if self._is_closed else lacking:
            warm_up(step)
            done += [step] * (step not in done)
        self.progress = None

    def close(self) -> None:
        """The child of a window that is killed stops only after its step."""
        self._is_closed = True
        for child in self._children:
            child.kill()

    def _feed_a_child(self, game_name: str, steps: Iterator[str], done: list[str]) -> None:
        paths = filter(None, (str(Path(agents.__file__).parents[1]), os.environ.get("PYTHONPATH")))
        with (
            suppress(OSError),
            subprocess.Popen(
                [sys.executable, *_CHILD],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
                bufsize=0,
            ) as child,
        ):
            self._children.append(child)
            for step in steps:
                if child.stdin and child.stdout and not self._is_closed:
                    child.stdin.write(f"{game_name} {step}\n".encode())
                    if not child.stdout.readline():
                        break
                    done.append(step)


def _children_allowed() -> int:
    if getattr(sys, "frozen", False):  # The app has no interpreter to start.
        return 0
    cores = os.cpu_count()
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return min(MOST_CHILDREN, cores or 1)
