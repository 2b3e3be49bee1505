"""Agents and helpers for the benchmark's tests. Worker processes import them by name."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from agents.benchmark.entrants import Entrant
from agents.benchmark.pairing import Pairing
from agents.benchmark.result import summarise
from agents.benchmark.tally import tally_hands
from agents.trained import Weights
from okey_env import DECLARE, DRAW, Agent, Game, Games, make_agent
from okey_env.deal import SEED_RANGES

ROOT = Path(__file__).parents[2]
DOOMED_DEAL = SEED_RANGES["test"].start + 3  # Some chunks into a run of seed 0.
_DOOMED_HAND = Game(seed=DOOMED_DEAL).view(0).hand


def environment(**more):
    """For a child process that must find Okey and these bots."""
    paths = os.pathsep.join([str(ROOT), str(Path(__file__).parent)])
    return {**os.environ, "PYTHONPATH": paths, "OMP_NUM_THREADS": "1", **more}


@contextmanager
def in_a_terminal(module, flags, **variables):
    """Run a command on a terminal of its own, which is closed when the block ends. POSIX only."""
    start = (
        "import os, runpy, signal; os.login_tty(0); signal.signal(signal.SIGHUP, signal.SIG_DFL); "
        f"runpy.run_module({module!r}, run_name='__main__', alter_sys=True)"
    )
    window, terminal = os.openpty()
    line = [sys.executable, "-c", start, *flags.split()]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(line, **streams, env=environment(**variables))
    os.close(terminal)
    try:
        yield process
    finally:
        os.close(window)
        try:
            process.wait(60)
        finally:
            process.kill()


def write_weights(path, seed):
    """A one-layer network with random weights, which plays legally and badly."""
    width = Games(1).observe("tiles").shape[1]
    weight = np.random.default_rng(seed).normal(size=(56, width)).astype(np.float32)
    bias = np.zeros(56, np.float32)
    bias[DRAW] = 100
    Weights("mlp", {"layers.0.weight": weight, "layers.0.bias": bias}, "tiles").save(path)
    return path


def made_up_pairing(variant):
    agent = Entrant("made up", "easy")
    return Pairing(agent, (agent,), variant)


def result_of(hands, variant, lead=None):
    """The result of some made-up hands, perhaps with the sums of a lead over another agent."""
    pairing = made_up_pairing(variant)
    tally = tally_hands(hands, pairing)
    tally.update(lead)
    return summarise(pairing, tally, split="test", seed=0, first_deal=0, lead_over=lead and "other")


def stop_after(hands):
    """A progress callback that presses Ctrl-C."""

    def progress(done, total):
        if done >= hands:
            raise KeyboardInterrupt

    return progress


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def dice(view):
    return random.choice(view.legal_actions)


def chatty(view):
    print("thinking")
    return view.legal_actions[0]


def crash(view):
    os._exit(3)


def stall(view):
    Path(f"stalled-{os.getpid()}").touch()
    time.sleep(600)


class Raising(Agent):
    """Plays as `easy`, except on the opening move of one deal."""

    def __init__(self):
        self.easy = make_agent("easy")

    def act(self, views, rng):
        actions = self.easy.act(views, rng)
        for row in np.flatnonzero((views.seat == 0) & (views.stock_size == 48)):
            if views[row].hand == _DOOMED_HAND:
                actions[row] = self.fail()
        return actions

    def fail(self):
        raise ZeroDivisionError("no luck")


class Cheating(Raising):
    def fail(self):
        return DECLARE


class Gated(Agent):
    """Plays as `easy`. In a folder with a file named "hold" it says so, and waits there."""

    def act(self, views, rng):
        if Path("hold").exists():
            Path("held").touch()
            time.sleep(600)
        return make_agent("easy").act(views, rng)


class Stopping(Agent):
    """Plays as `easy`, and in one batch sends a signal, or fails, once few hands are in play."""

    def __init__(self, signal_number, batch, hands_in_play):
        self.signal_number, self.batches_left, self.few = signal_number, batch, hands_in_play

    def act(self, views, rng):
        self.batches_left -= not views[0].history
        if not self.batches_left and len(views) <= self.few and views[0].offered:
            if self.signal_number is None:
                raise ZeroDivisionError
            signal.raise_signal(self.signal_number)
        return make_agent("easy").act(views, rng)
