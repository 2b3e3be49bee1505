"""Times the jobs of another checkout in a process of its own, so that a run can pair them."""

import json
import os
import subprocess
import sys
from pathlib import Path

# This script runs in the other checkout. It names its jobs, and then times each one on request.
_SERVER = """
import json, sys
from benchmarks.speed import our_jobs, rate
jobs = our_jobs()
print(json.dumps(list(jobs)), flush=True)
for line in sys.stdin:
    name, seconds = json.loads(line)
    print(rate(jobs[name], seconds), flush=True)
"""


class OtherCheckout:
    """The speed benchmark of another copy of Okey. Its process ends when the caller's does."""

    def __init__(self, checkout: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVER],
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
        """Run one of its jobs for so long, and return how much the job did each second."""
        print(json.dumps([name, seconds]), file=self._process.stdin, flush=True)
        return float(self._answer())

    def _answer(self) -> str:
        line = self._process.stdout.readline() if self._process.stdout else ""
        return line or sys.exit("error: the other checkout's speed benchmark failed")
