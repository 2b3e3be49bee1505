"""The file from which an interrupted run resumes. Chunks finish in order, so sums are enough."""

import hashlib
import json
import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from agents.benchmark.chunks import Chunking, ChunkResult, chunk_size
from agents.benchmark.tally import Tally
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike, field, read_json, versioned, write_atomically
from okey_env.rules.variant import HOUSE_RULES, OPTIONS, Variant

FORMAT = "okey-benchmark-progress"
# Version 1 knew only classic Okey without partners. Version 3 is for a run with any of these
# members, which a reader of version 2 would overlook.
PLAIN_VERSION, VERSION = 2, 3
_VERSION_3_MEMBERS = ("house_rules", "against", "luck", "chunk")
# Besides this one. Their built-in agents play as today's do, but for `search` and new weights.
_RELEASES_THAT_PLAY_ALIKE = ("0.1.0", "0.2.0")
LONGEST = 2_000_000  # Characters. The largest league takes about 800,000.


class Checkpoint(NamedTuple):
    """How far a run has come."""

    tallies: tuple[Tally, ...]  # One a pairing.
    record_bytes: int = 0
    record_crc32: int = 0

    def after(self, results: Mapping[int, ChunkResult]) -> "Checkpoint":
        """With one more chunk of each of some pairings."""
        tallies, records = list(self.tallies), b"".join(each.records for each in results.values())
        for pairing, result in results.items():
            tallies[pairing] = tallies[pairing].copy()
            tallies[pairing].update(result.tally)
        crc32 = zlib.crc32(records, self.record_crc32)
        return Checkpoint(tuple(tallies), self.record_bytes + len(records), crc32)


def save(path: PathLike, run: dict[str, Any], checkpoint: Checkpoint) -> None:
    run = {name: value for name, value in run.items() if value or name not in _VERSION_3_MEMBERS}
    version = VERSION if run.keys() & _VERSION_3_MEMBERS else PLAIN_VERSION
    content = {"run": run, **checkpoint._asdict()}
    data = {"format": FORMAT, "version": version, **content, "sha256": _checksum(content)}
    write_atomically(path, json.dumps(data) + "\n")


def saved_run(path: PathLike | None) -> dict[str, Any]:
    """What a progress file says of its run, if there is one. `load` checks the file."""
    if path is not None and os.path.isfile(path):  # noqa: PTH113 (no error for a long name)
        with suppress(OSError, ValueError, LookupError, TypeError):
            return dict(read_json(path, LONGEST)["run"])
    return {}


def load(
    path: PathLike, run: dict[str, Any], chunkings: Sequence[Chunking], deals: int
) -> Checkpoint:
    """The progress that this very run saved. Raises `FormatError` for anything else."""
    data = read_json(path, LONGEST)
    try:
        data = versioned(data, FORMAT, VERSION)
        content = {name: data.get(name) for name in ("run", *Checkpoint._fields)}
        if field(data, "sha256", str) != _checksum(content):
            raise FormatError("the checksum does not match: the file was changed or damaged")
        _check_same_run(variant_members(Variant()) | data["run"], run)
        tallies = tuple(map(Tally, data["tallies"]))
        for tally, chunking in zip(tallies, chunkings, strict=True):
            _check_can_grow(tally["deals"], deals, chunking)
        return Checkpoint(tallies, data["record_bytes"], data["record_crc32"])
    except FormatError as error:
        raise FormatError(f"cannot resume from {path}: {error}") from None


def variant_members(variant: Variant) -> dict[str, Any]:
    """As a progress file and a result hold it: the options at their defaults are there too."""
    switches = {name: getattr(variant, name) for name in OPTIONS if name not in HOUSE_RULES}
    return {"game": variant.game, **switches, "house_rules": variant.house_rules}


def _checksum(content: dict[str, Any]) -> str:
    """Of the values, so that an editor's line ends and indentation do not matter."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _check_same_run(saved: dict[str, Any], run: dict[str, Any]) -> None:
    alike = saved.get("okey") in _RELEASES_THAT_PLAY_ALIKE and "search" not in run["agents"]
    for name, value in run.items():
        if saved.get(name) == value or (name == "okey" and alike):
            continue
        if name == "fingerprints":
            raise FormatError("an agent's weights or code have changed since it was saved")
        if name == "recorded_deals":
            raise FormatError("keep the same records option, and with records the same deals")
        if name == "luck":
            raise FormatError("keep the same luck option, and a release that values hands alike")
        raise FormatError(
            f'it is from another run, with "{name}" {brief(saved.get(name), 200)}, '
            f"not {brief(value, 200)}"
        )


def _check_can_grow(done: int, deals: int, chunking: Chunking) -> None:
    size = chunk_size(chunking, done)
    if done > deals or (done < deals and done % size):
        raise FormatError(
            f"it holds {done:,} deals, which cannot be made into {deals:,}: "
            f"a run can only grow, and only from a multiple of {size}"
        )
