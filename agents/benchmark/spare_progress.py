"""The progress file that the command keeps in the temporary folder when it is given no --resume.

Nobody knows beforehand that a run will be stopped, so every run can be resumed. The file's name
starts with a hash of the command line. That lets the same command point to the file later, for a
user whose terminal was closed before it could be told.
"""

import hashlib
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from agents.benchmark.checkpoint import read_checkpoint


class SpareProgress:
    """The spare file of one run, and those that earlier runs of the same command have left."""

    def __init__(self, argv: Sequence[str]) -> None:
        self.path: Path | None = None
        self._earlier_deals: dict[Path, int] = {}
        with suppress(OSError):  # With no folder to write in, the run has no spare file.
            folder = Path(tempfile.gettempdir())
            command_hash = hashlib.sha256(ascii([Path.cwd(), *argv]).encode()).hexdigest()
            prefix = f"okey-benchmark-{command_hash[:8]}"
            self.path = folder / f"{prefix}-{secrets.token_hex(4)}.json"
            self._earlier_deals = {
                path: _deals_in(path) for path in folder.glob(f"{prefix}-*.json")
            }

    def furthest_earlier(self) -> Path | None:
        """Return the file of the earlier run that came furthest, if there is one."""
        sound = [path for path, deals in self._earlier_deals.items() if deals]
        return max(sound, key=self._earlier_deals.__getitem__, default=None)

    def discard(self, deals_played: int) -> None:
        """Delete this run's file, and each earlier file that holds no more than this run played."""
        surpassed = [path for path, deals in self._earlier_deals.items() if deals <= deals_played]
        for path in filter(None, [self.path, *surpassed]):
            with suppress(OSError):
                path.unlink()


def _deals_in(path: Path) -> int:
    """Return the deals that a progress file counts over all pairings, or 0 if it is damaged."""
    try:
        _, checkpoint = read_checkpoint(path)
    except (OSError, ValueError):
        return 0
    return sum(tally["deals"] for tally in checkpoint.tallies)
