"""Keeps what a run has finished: the sums, the records file, and the file to resume from."""

import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, Any

from agents.benchmark.checkpoint import Checkpoint, load, save
from agents.benchmark.chunks import Chunking, ChunkResult
from agents.benchmark.tally import Tally
from okey_env.files import FormatError, PathLike, naming

SAVE_SECONDS = 1.0
_BLOCK = 1 << 20


class Progress:
    """`run` describes the run, so that no other run's progress is taken for its own."""

    def __init__(
        self,
        run: dict[str, Any],
        chunkings: Sequence[Chunking],  # One a pairing.
        deals: int,
        resume: PathLike | None,
        records: PathLike | None,
    ) -> None:
        self._run, self._resume, self._records = run, resume, records
        self._stream: IO[bytes] | None = None
        self.repeats = 0  # Of the hands recorded since this start.
        self.reached = Checkpoint(tuple(Tally() for _ in chunkings))
        if resume is not None and Path(resume).exists() and Path(resume).stat().st_size:
            self.reached = load(resume, run, chunkings, deals)
            if records is not None and not self._records_are_intact(Path(records)):
                raise FormatError(
                    f"cannot resume from {resume}: {records} no longer holds the hands so far"
                )
        self._saved, self._saved_at = self.reached, monotonic()

    @property
    def deals_done(self) -> int:
        return sum(tally["deals"] for tally in self.reached.tallies)

    def add(self, results: Mapping[int, ChunkResult]) -> None:
        """Count a chunk of each of some pairings."""
        if self._records is not None:
            with naming(self._records):
                self._stream = self._stream or self._open_records(Path(self._records))
                self._stream.writelines(result.records for result in results.values())
                self._stream.flush()
            self.repeats += sum(result.repeats for result in results.values())
        # One assignment, so that an interrupt finds a chunk either counted in full or not at all.
        self.reached = self.reached.after(results)
        if monotonic() - self._saved_at >= SAVE_SECONDS:
            self._save()

    def close(self) -> None:
        try:
            self._save()
        finally:
            if self._stream:
                with suppress(OSError):  # Only a write that has failed already is left to flush.
                    self._stream.close()

    def _save(self) -> None:
        if self._resume is None or self.reached is self._saved:
            return
        if self._stream:
            with suppress(OSError):  # A pipe cannot be synced.
                os.fsync(self._stream.fileno())
        save(self._resume, self._run, self.reached)
        self._saved, self._saved_at = self.reached, monotonic()

    def _open_records(self, path: Path) -> IO[bytes]:
        """Late, so that a run which fails at once leaves an older file as it was."""
        if path.is_file():  # Hands written after the last save are about to be played again.
            os.truncate(path, self.reached.record_bytes)
        return path.open("ab")

    def _records_are_intact(self, path: Path) -> bool:
        left, crc32 = self.reached.record_bytes, 0
        if path.is_file():
            with path.open("rb") as file:
                while block := file.read(min(left, _BLOCK)):
                    left, crc32 = left - len(block), zlib.crc32(block, crc32)
        return left == 0 and crc32 == self.reached.record_crc32
