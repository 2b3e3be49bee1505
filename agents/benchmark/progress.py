"""Keeps what a run has finished: the sums, the file of records, and the file to resume from."""

import json
import warnings
import zlib
from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from time import monotonic

from agents.benchmark.checkpoint import Checkpoint, Description, save_checkpoint
from agents.benchmark.chunks import ChunkResult, player_names
from agents.benchmark.pairing import Pairing
from okey_env.util.commands.process import explained
from okey_env.util.files.writing import LineAppender, PathLike

SAVE_SECONDS = 1.0
_BLOCK_BYTES = 2**20


class Progress:
    """Counts finished chunks from a checkpoint on, and writes them to the run's files."""

    def __init__(
        self,
        start: Checkpoint,
        description: Description,
        resume: PathLike | None,
        records: PathLike | None,
    ) -> None:
        self.reached = start
        self.repeats = 0  # Among the hands recorded since the start.
        self._description = description
        self._resume = resume
        # Any hands that were written after the checkpoint are cut off, and played again.
        self._records = None if records is None else LineAppender(records, start.record_bytes)
        self._saved = start
        self._saved_at = (
            -inf
        )  # The first chunk is saved at once, which ties the two files together.
        self._has_warned = False

    @property
    def deals_done(self) -> int:
        return sum(tally["deals"] for tally in self.reached.tallies)

    def add(self, results: Mapping[int, ChunkResult]) -> None:
        """Count one more chunk of each of some pairings, given by index."""
        if self._records is not None:
            for result in results.values():
                self._records.append(result.records)
                self.repeats += result.repeats
        # With one assignment, an interrupt finds a chunk either counted in full or not at all.
        self.reached = self.reached.after(results)
        if monotonic() - self._saved_at >= SAVE_SECONDS:
            self._save()

    def close(self) -> None:
        try:
            self._save()
        finally:
            if self._records is not None:
                self._records.close()

    def _save(self) -> None:
        """Save the checkpoint. If that fails the run goes on, since its results are worth more."""
        if self._resume is None or self.reached is self._saved:
            return
        if self._records is not None:
            self._records.sync()  # A checkpoint must never count hands that a power cut can lose.
        self._saved_at = monotonic()
        try:
            save_checkpoint(self._resume, self._description, self.reached)
        except OSError as error:
            if not self._has_warned:
                self._has_warned = True
                warnings.warn(f"the progress is not being saved: {explained(error)}", stacklevel=1)
        else:
            self._saved = self.reached


def holds_the_counted_hands(records: Path, checkpoint: Checkpoint) -> bool:
    """Return whether a file of records still starts with the hands that a checkpoint counts."""
    bytes_left = checkpoint.record_bytes
    crc32 = 0
    if records.is_file():
        with records.open("rb") as file:
            while block := file.read(min(bytes_left, _BLOCK_BYTES)):
                bytes_left -= len(block)
                crc32 = zlib.crc32(block, crc32)
    return bytes_left == 0 and crc32 == checkpoint.record_crc32


def holds_other_hands(
    records: Path, checkpoint: Checkpoint, pairings: Sequence[Pairing], seeds: range
) -> bool:
    """Return whether anything follows the counted hands that this run would not play again.

    A run that was killed leaves hands of its own there, and perhaps half a line.
    """
    line_ups = [
        list(player_names(pairing, seating))
        for pairing in pairings
        for seating in range(pairing.seatings)
    ]

    def is_own_hand(line: bytes) -> bool:
        try:
            hand = json.loads(line)
            return (
                type(hand["seed"]) is int and hand["seed"] in seeds and hand["players"] in line_ups
            )
        except (ValueError, LookupError, TypeError):
            return not line.endswith(b"\n")

    with records.open("rb") as file:
        file.seek(checkpoint.record_bytes)
        return not all(is_own_hand(line) for line in file if not line.isspace())
