"""The file from which a stopped run resumes. Chunks finish in order, so their sums are enough."""

import hashlib
import json
import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from agents.benchmark.chunks import Chunking, ChunkResult, chunk_size
from agents.benchmark.tally import Tally
from okey_env.util.errors import short_repr
from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.reading import read_json
from okey_env.util.files.writing import PathLike, write_atomically

# Everything that a run's results depend on, as JSON. A file resumes only the run that it describes.
Description = dict[str, Any]

FORMAT = "okey-benchmark-progress"
VERSION = 3
MAX_FILE_CHARS = 2_000_000  # The largest league takes about 800,000.

# What a stored description means by leaving a member out, as versions 1 and 2 do.
_ABSENT_MEMBERS: Description = {
    "game": "classic",
    "partners": False,
    "rising": False,
    "house_rules": {},
    "against": None,
    "luck": None,
    "chunk": None,
}
# The built-in agents of these releases play as today's do, but for `search` and for new weights.
_RELEASES_THAT_PLAY_ALIKE = ("0.1.0", "0.2.0", "0.3.0")
# For the members whose values would tell a user nothing.
_MISMATCH_ADVICE = {
    "fingerprints": "an agent's weights or code have changed since it was saved",
    "recorded_deals": "keep the same records option, and with records the same deals",
    "luck": "keep the same luck option, and a release that values hands alike",
}


class Checkpoint(NamedTuple):
    """How far a run has come."""

    tallies: tuple[Tally, ...]  # One for each pairing.
    record_bytes: int = 0
    record_crc32: int = 0

    def after(self, results: Mapping[int, ChunkResult]) -> "Checkpoint":
        """Return a checkpoint with one more chunk of each of some pairings, given by index."""
        tallies = list(self.tallies)
        for index, result in results.items():
            tallies[index] = tallies[index].copy()
            tallies[index].update(result.tally)
        records = b"".join(result.records for result in results.values())
        crc32 = zlib.crc32(records, self.record_crc32)
        return Checkpoint(tuple(tallies), self.record_bytes + len(records), crc32)


def save_checkpoint(path: PathLike, description: Description, checkpoint: Checkpoint) -> None:
    content = {"run": description, **checkpoint._asdict()}
    data = {"format": FORMAT, "version": VERSION, **content, "sha256": _checksum(content)}
    write_atomically(path, json.dumps(data) + "\n")


def load_checkpoint(
    path: PathLike, description: Description, chunkings: Sequence[Chunking], deals: int
) -> Checkpoint:
    """Return the progress that this very run saved. Raises `FormatError` for any other file."""
    saved, checkpoint = read_checkpoint(path)
    cause = _difference(saved, description)
    if cause is None:
        for tally, chunking in zip(checkpoint.tallies, chunkings, strict=True):
            cause = cause or _why_it_cannot_grow(tally["deals"], deals, chunking)
    if cause is not None:
        raise FormatError(f"cannot resume from {path}: {cause}")
    return checkpoint


def read_checkpoint(path: PathLike) -> tuple[Description, Checkpoint]:
    """Return what a progress file of any version holds. Raises `FormatError` if it is damaged."""
    data = read_json(path, MAX_FILE_CHARS)
    try:
        data = versioned(data, FORMAT, VERSION)
        content = {name: data.get(name) for name in ("run", *Checkpoint._fields)}
        if field(data, "sha256", str) != _checksum(content):
            raise FormatError("the checksum does not match: the file was changed or damaged")
    except FormatError as error:
        raise FormatError(f"cannot resume from {path}: {error}") from None
    tallies = tuple(map(Tally, data["tallies"]))
    checkpoint = Checkpoint(tallies, data["record_bytes"], data["record_crc32"])
    return _ABSENT_MEMBERS | data["run"], checkpoint


def saved_description(path: PathLike | None) -> Description | None:
    """Return the description in a progress file, if there is a sound file at that path."""
    # Path.is_file raises on a name that is too long.
    if path is not None and os.path.isfile(path):  # noqa: PTH113
        with suppress(OSError, FormatError):  # `load_checkpoint` will tell the cause.
            description, _ = read_checkpoint(path)
            return description
    return None


def _checksum(content: dict[str, Any]) -> str:
    """Return a hash of the values, to which an editor's line ends and indentation do not matter."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _difference(saved: Description, wanted: Description) -> str | None:
    """Return the first way in which the saved run is not the wanted run, if there is any."""
    plays_alike = saved["okey"] in _RELEASES_THAT_PLAY_ALIKE and "search" not in wanted["agents"]
    for name, value in wanted.items():
        if saved.get(name) == value or (name == "okey" and plays_alike):
            continue
        if name in _MISMATCH_ADVICE:
            return _MISMATCH_ADVICE[name]
        return (
            f'it is from another run, with "{name}" {short_repr(saved.get(name), 200)}, '
            f"not {short_repr(value, 200)}"
        )
    return None


def _why_it_cannot_grow(deals_done: int, deals: int, chunking: Chunking) -> str | None:
    """Return why a finished run cannot be extended to more deals, or None if it can.

    A run that ended in the middle of a chunk cannot go on as an unbroken run would have.
    """
    size = chunk_size(chunking, deals_done)
    if deals_done == deals or (deals_done < deals and deals_done % size == 0):
        return None
    return (
        f"it holds {deals_done:,} deals, which cannot be made into {deals:,}: "
        f"a run can only grow, and only from a multiple of {size}"
    )
