"""Time the real window from outside: its start, its memory and its idle load. Linux only.

examples:
  xvfb-run -s "-screen 0 1920x1200x24 -noreset" python -m scripts.measure_window
  python -m scripts.measure_window --runs 1 -- --game 101

It needs an X display and xdotool. The first run gets an empty compile cache, and the later runs
reuse it. "Playable" is when a key first sorts the rack. "Slowest answer" is the longest that a
key waited until then. Memory and processor time are the window's, without the children that
compile for it. Your own saves are left alone.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path

PATIENCE_SECONDS = 600
IDLE_SECONDS = 5


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.strip()


def content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def wait_for(program: subprocess.Popen[bytes], condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if program.poll() is not None or time.monotonic() > deadline:
            raise ChildProcessError("the window has closed or does not answer")
        time.sleep(0.01)


def press_until_playable(program: subprocess.Popen[bytes], home: Path) -> float:
    """Press keys until one sorts the rack, and return the longest wait for an answer.

    Any screen answers L by storing the language. Only the table answers S and P, by saving a sort.
    """
    settings = home / "settings.json"
    slowest = 0.0
    saves_seen = {b""}
    for sort_key in cycle("sp"):
        settings_before = written_at(settings)
        pressed_at = time.monotonic()
        xdotool("key", "--delay", "0", sort_key, "l")
        wait_for(program, partial(has_changed, settings, settings_before))
        slowest = max(slowest, time.monotonic() - pressed_at)
        saves_seen.add(b"".join(content(path) for path in sorted(home.glob("save*.json"))))
        if len(saves_seen) > 2:  # There has been no save, the dealt rack, and a sorted rack.
            break
        time.sleep(0.05)
    return slowest


def written_at(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def has_changed(path: Path, before: int) -> bool:
    """Go by the time of writing, since two switches of language leave the content as it was."""
    return written_at(path) != before


def cpu_seconds(pid: int) -> float:
    if sys.platform == "win32":
        sys.exit("measure_window: this needs Linux")
    _, _, after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")
    user_ticks, system_ticks = after_name.split()[11:13]  # These are utime and stime in proc(5).
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def is_quiet(pid: int) -> bool:
    """Return whether the window uses next to no processor time, as once the tiles are at rest."""
    before = cpu_seconds(pid)
    time.sleep(2)
    return cpu_seconds(pid) - before < 0.1


def peak_megabytes(pid: int) -> float:
    _, _, after_label = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
    kibibytes = after_label.split()[0]
    return int(kibibytes) * 1024 / 1e6


def measure(home: Path, cache: Path | None, arguments: Sequence[str]) -> dict[str, float]:
    """Start the window once, and return each figure by its heading."""
    environment = os.environ | {"OKEY_HOME": str(home)}
    if cache:
        environment["NUMBA_CACHE_DIR"] = str(cache)
    command = [sys.executable, "-m", "play", "--seed", "7", *arguments]
    began = time.monotonic()
    with subprocess.Popen(command, env=environment) as program:
        try:
            find_window = partial(xdotool, "search", "--onlyvisible", "--pid", str(program.pid))
            wait_for(program, find_window)
            shown = time.monotonic() - began
            xdotool("windowfocus", find_window())
            slowest = press_until_playable(program, home)
            playable = time.monotonic() - began
            cpu_until_playable = cpu_seconds(program.pid)
            wait_for(program, partial(is_quiet, program.pid))
            cpu_until_idle = cpu_seconds(program.pid)
            time.sleep(IDLE_SECONDS)
            return {
                "window shows, s": shown,
                "playable, s": playable,
                "playable, CPU s": cpu_until_playable,
                "slowest answer, s": slowest,
                "peak memory, MB": peak_megabytes(program.pid),
                "idle, % of a core": 100
                * (cpu_seconds(program.pid) - cpu_until_idle)
                / IDLE_SECONDS,
            }
        finally:
            program.kill()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=5, help="later runs, after the first")
    parser.add_argument("--warm", action="store_true", help="use your own compile cache")
    parser.add_argument("arguments", nargs="*", help="for the window, after --")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not (shutil.which("xdotool") and os.environ.get("DISPLAY")):
        parser.error("this needs xdotool and an X display: see the examples in --help")
    with tempfile.TemporaryDirectory() as scratch:
        cache = None if options.warm else Path(scratch, "cache")
        first, *later = (
            measure(Path(scratch, str(run)), cache, options.arguments)
            for run in range(1 + options.runs)
        )
    print(f"{'':20}{'first run':>10}{'later, median':>15}")
    for name, figure in first.items():
        print(f"{name:20}{figure:10.2f}{statistics.median(run[name] for run in later):15.2f}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"measure_window: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
