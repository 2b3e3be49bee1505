"""`Compiler` has child processes compile a game on its first start, and then loads their results.

Compiling in the window's own process would take memory that is never given back, and would keep
the event loop waiting for the GIL.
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
from okey_env.engine.compiling.tracking import run_if_cached
from okey_env.engine.rules.variant import Variant
from play.session.jobs import Job

MAX_CHILDREN = 3  # More children would mostly repeat each other's work.
# With -P, a file in the working folder cannot be imported in place of one of Okey's packages.
_CHILD_ARGUMENTS = ("-P", "-m", "play.startup.warmup")


class Progress(NamedTuple):
    variant: Variant
    done: list[str]  # The steps that are compiled. Other threads append to this list.
    step_count: int


class Compiler:
    """A compiler loads a game's kernels, in steps that child processes can share between them.

    `warm_up(game_name, step)` calls the kernels of one of the `steps`. With no steps, or if a child
    fails, each kernel is compiled where it is first called.
    """

    def __init__(
        self,
        warm_up: Callable[[str, str], object] = lambda game_name, step: None,
        steps: Collection[str] = (),
    ) -> None:
        self.progress: Progress | None = None  # None unless something is being compiled.
        self._warm_up = warm_up
        self._steps = steps
        self._children: list[subprocess.Popen[bytes]] = []
        self._is_closed = False

    def load_game(self, variant: Variant) -> None:
        """Load all of a game's code. That may take a minute, so call it on a thread."""
        warm_up = partial(self._warm_up, variant.game)
        uncached = [step for step in self._steps if not run_if_cached(partial(warm_up, step))]
        if not uncached:
            return
        done = [step for step in self._steps if step not in uncached]
        self.progress = Progress(variant, done, len(self._steps))
        self._compile_in_children(variant.game, uncached, done)
        if not self._is_closed:
            for step in uncached:
                warm_up(step)
                if step not in done:
                    done.append(step)
        self.progress = None

    def close(self) -> None:
        """Stop the children. If the window is killed instead, each stops after its current step."""
        self._is_closed = True
        for child in self._children:
            child.kill()

    def _compile_in_children(self, game_name: str, steps: list[str], done: list[str]) -> None:
        # The children share one iterator, so each takes the next step when it is free.
        run_child = partial(self._run_child, game_name, iter(steps), done)
        jobs = [Job(run_child) for _ in range(min(len(steps), _max_children()))]
        for job in jobs:
            job.result()

    def _run_child(self, game_name: str, steps: Iterator[str], done: list[str]) -> None:
        """Start a child, and send it one step after another until none is left or it fails."""
        with suppress(OSError), _start_child() as child:
            self._children.append(child)
            assert child.stdin is not None
            assert child.stdout is not None
            for step in steps:
                if self._is_closed:
                    return
                child.stdin.write(f"{game_name} {step}\n".encode())
                if not child.stdout.readline():
                    return
                done.append(step)


def _start_child() -> subprocess.Popen[bytes]:
    # The child must import the same copy of Okey as this process, whether it is installed or not.
    import_path = [str(Path(agents.__file__).parents[1])]
    if inherited_path := os.environ.get("PYTHONPATH"):
        import_path.append(inherited_path)
    return subprocess.Popen(
        [sys.executable, *_CHILD_ARGUMENTS],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(import_path)},
        bufsize=0,
    )


def _max_children() -> int:
    if getattr(sys, "frozen", False):  # The app has no interpreter to start.
        return 0
    cores = os.cpu_count()
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    return min(MAX_CHILDREN, cores or 1)
