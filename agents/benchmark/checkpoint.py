"""The file from which an interrupted run resumes. Chunks finish in order, so sums are enough."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from agents.benchmark.chunks import Played
from agents.benchmark.tally import SUMS, Tally, is_possible
from agents.benchmark.variant import Variant
from okey_env.errors import brief
from okey_env.files import FormatError, PathLike, field, read_json, versioned, write_atomically

FORMAT = "okey-benchmark-progress"
VERSION = 2  # Version 1 knew only classic Okey without partners, and did not say so.
# Besides this one. Their built-in agents play as today's do, so their runs can be finished.
_RELEASES_THAT_PLAY_ALIKE = ("0.1.0",)
LONGEST = 2_000_000  # Characters. The largest league takes about 700,000.
_LARGEST_SUM = 2**80


class Checkpoint(NamedTuple):
    """How far a run has come."""

    tallies: tuple[Tally, ...]  # One a pairing.
    record_bytes: int = 0
    record_crc32: int = 0

    def after(self, pairing: int, played: Played) -> "Checkpoint":
        tallies = list(self.tallies)
        tallies[pairing] = tallies[pairing].copy()
        tallies[pairing].update(played.tally)
        return Checkpoint(
            tuple(tallies),
            self.record_bytes + len(played.records),
            zlib.crc32(played.records, self.record_crc32),
        )


def save(path: PathLike, run: dict[str, Any], checkpoint: Checkpoint) -> None:
    content = {"run": run, **checkpoint._asdict()}
    data = {"format": FORMAT, "version": VERSION, **content, "sha256": checksum(content)}
    write_atomically(path, json.dumps(data) + "\n")


def saved_seed(path: PathLike) -> object:
    """The seed that a progress file claims. `load` checks the file."""
    with suppress(OSError, FormatError, LookupError, TypeError):
        return read_json(path, LONGEST)["run"]["seed"]
    return None


def load(path: PathLike, run: dict[str, Any], chunk_sizes: Sequence[int], deals: int) -> Checkpoint:
    """The progress that this very run saved. Raises `FormatError` for anything else."""
    data = read_json(path, LONGEST)
    try:
        data = versioned(data, FORMAT, VERSION)
        content = {name: data.get(name) for name in ("run", *Checkpoint._fields)}
        if field(data, "sha256", str) != checksum(content):
            raise FormatError("the checksum does not match: the file was changed or damaged")
        _check_same_run(Variant()._asdict() | field(data, "run", dict), run)
        variant = Variant(*(run[name] for name in Variant._fields))
        sums, written = field(data, "tallies", list), field(data, "record_bytes", int)
        if len(sums) != len(chunk_sizes) or written < 0:
            raise FormatError("the sums do not fit the run")
        tallies = tuple(
            _tally(*each, variant, deals) for each in zip(sums, chunk_sizes, strict=True)
        )
        return Checkpoint(tallies, written, field(data, "record_crc32", int))
    except FormatError as error:
        raise FormatError(f"cannot resume from {path}: {error}") from None


def checksum(content: dict[str, Any]) -> str:
    """Of the values, so that an editor's line ends and indentation do not matter."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _check_same_run(saved: dict[str, Any], run: dict[str, Any]) -> None:
    for name, value in run.items():
        if saved.get(name) == value:
            continue
        if name == "okey" and saved.get(name) in _RELEASES_THAT_PLAY_ALIKE:
            continue
        if name == "fingerprints":
            raise FormatError("an agent's weights or code have changed since it was saved")
        if name == "recorded_deals":
            raise FormatError("keep the same records option, and with records the same deals")
        raise FormatError(
            f'it is from another run, with "{name}" {brief(saved.get(name), 200)}, '
            f"not {brief(value, 200)}"
        )


def _tally(sums: object, chunk_size: int, variant: Variant, deals: int) -> Tally:
    if not isinstance(sums, dict) or (sums and sums.keys() != SUMS):
        raise FormatError(f"expected a pairing's sums, not {brief(sums)}")
    tally = Tally({name: field(sums, name, int) for name in sums})
    too_large = any(abs(value) > _LARGEST_SUM for value in tally.values())
    if too_large or not is_possible(tally, variant):
        raise FormatError("no hands can give these sums")
    done = tally["deals"]
    if done > deals or (done < deals and done % chunk_size):
        raise FormatError(
            f"it holds {done:,} deals, which cannot be made into {deals:,}: "
            f"a run can only grow, and only from a multiple of {chunk_size}"
        )
    return tally
