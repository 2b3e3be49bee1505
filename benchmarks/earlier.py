"""Times the jobs of another checkout in a process of its own, so that a run can pair them."""

import json
import os
import subprocess
import sys
from pathlib import Path

# It runs in the other checkout, so it may use only what every release's speed benchmark has.
_SERVER = """
import json, runpy, sys
import okey_env
from benchmarks.speed import our_jobs, rate
jobs = our_jobs()
if hasattr(okey_env, "Games"):
    jobs |= {name: make() for name, make in runpy.run_path(sys.argv[1])["JOBS"].items()}
print(json.dumps(list(jobs)), flush=True)
for line in sys.stdin:
    name, seconds = json.loads(line)
    print(rate(jobs[name], seconds), flush=True)
"""


class Earlier:
    """Its process ends when the caller's does."""

    def __init__(self, checkout: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVER, str(Path(__file__).resolve().with_name("experts.py"))],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.names: list[str] = json.loads(self._answer())

    @property
    def pid(self) -> int:
        return self._process.pid

    def rate(self, name: str, seconds: float) -> float:
        print(json.dumps([name, seconds]), file=self._process.stdin, flush=True)
        return float(self._answer())

    def _answer(self) -> str:
        line = self._process.stdout.readline() if self._process.stdout else ""
        return line or sys.exit("error: the other checkout's speed benchmark failed")
