"""This module reads all of the player's results quickly, however many there are.

Opening thousands of files is slow on some systems, and judging a hand's luck is slow on all. So an
index remembers what each file came to. Deleting the index loses nothing.
"""

import gzip
import json
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import Any

from okey_env import records
from okey_env.engine.rules.variant import Variant
from okey_env.util.errors import Refusal
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import write_atomically
from play.session.hand_state import HUMAN
from play.storage.folder import cause_of
from play.storage.luck import HandLuck, luck_of_hand
from play.storage.results import (
    MATCHES_FOLDER,
    RECORDS_FOLDER,
    Result,
    read_hand_result,
    read_match_result,
)

INDEX_FILE = "statistics-5.gz"  # The number goes up whenever a result or its luck changes.
_SECONDS_BETWEEN_YIELDS = 0.5

# An index maps `Result.index_key` to the result, or to None for a file that does not count.
Index = dict[str, Result | None]


def read_results(home: Path) -> tuple[list[Result], list[tuple[str, Refusal]]]:
    """Return the results in the order in which they ended, and each unreadable file's cause."""
    old_index = _read_index(home)
    index: Index = {}
    unreadable = []
    for folder, read in ((RECORDS_FOLDER, read_hand_result), (MATCHES_FOLDER, read_match_result)):
        for file in _json_files(home / folder):
            name = f"{folder}/{file.name}"
            try:
                key = _index_key(name, file.stat())
                if key in old_index:
                    index[key] = old_index[key]
                else:
                    result = read(file)
                    index[key] = result._replace(index_key=key) if result else None
            except (FormatError, OSError) as error:
                unreadable.append((name, cause_of(error, file.path)))
    if index.keys() != old_index.keys():
        _write_index(home, index)
    results = [result for result in index.values() if result is not None]
    return sorted(results, key=attrgetter("finished_at")), unreadable


def judge_luck(home: Path, hands: Sequence[Result]) -> Iterator[list[Result]]:
    """Work out the luck of the hands that lack it, newest first, and yield all hands now and then.

    Whatever has been judged goes into the index, also if the caller stops early.
    """
    hands = list(hands)
    next_yield = time.monotonic() + _SECONDS_BETWEEN_YIELDS
    try:
        for number in reversed(range(len(hands))):
            if hands[number].luck is None:
                hands[number] = _with_luck(home, hands[number])
            if time.monotonic() > next_yield:
                yield hands.copy()
                next_yield = time.monotonic() + _SECONDS_BETWEEN_YIELDS
        yield hands
    finally:
        judged = {hand.index_key: hand for hand in hands if hand.luck is not None}
        _write_index(home, _read_index(home) | judged)


def _with_luck(home: Path, hand: Result) -> Result:
    try:
        game, players = records.read_record(home / file_name_of(hand.index_key))
        return hand._replace(luck=luck_of_hand(game, (players or ()).index(HUMAN)))
    except (ValueError, OSError):
        # The hand was counted by its stated outcome alone, and its moves cannot be replayed.
        return hand


def _index_key(file_name: str, status: os.stat_result) -> str:
    """Return a key that changes whenever the file does."""
    return f"{file_name} {status.st_size} {status.st_mtime_ns}"


def file_name_of(index_key: str) -> str:
    file_name, _size, _time = index_key.rsplit(" ", 2)
    return file_name


def _json_files(folder: Path) -> list[os.DirEntry[str]]:
    """Return the folder's JSON files by name, which orders results that ended at the same time."""
    try:
        with os.scandir(folder) as entries:
            files = [entry for entry in entries if entry.name.endswith(".json")]
    except OSError:
        return []
    return sorted(files, key=attrgetter("name"))


def _write_index(home: Path, index: Index) -> None:
    """Store the index if the disk allows. Each variant is stored once, and rows give its number."""
    variant_numbers: dict[Variant, int] = {}

    def row(result: Result) -> tuple[object, ...]:
        variant, level, won, kind, finished_at, score, luck, _key = result
        variant_number = variant_numbers.setdefault(variant, len(variant_numbers))
        return variant_number, level, won, kind, finished_at, score, luck

    rows = {key: row(result) if result else None for key, result in index.items()}
    variants = [variant.keywords for variant in variant_numbers]
    content = json.dumps([variants, rows]).encode()
    with suppress(OSError):
        write_atomically(home / INDEX_FILE, gzip.compress(content, compresslevel=1))


def _read_index(home: Path) -> Index:
    """Return the stored index, or an empty one. Damage shows in gzip's checksum."""

    def result(key: str, row: list[Any]) -> Result:
        variant_number, level, won, kind, finished_at, score, stored_luck = row
        luck = HandLuck(*stored_luck) if stored_luck else None
        return Result(variants[variant_number], level, won, kind, finished_at, score, luck, key)

    try:
        stored_variants, rows = json.loads(gzip.decompress((home / INDEX_FILE).read_bytes()))
        variants = [Variant.of(**keywords) for keywords in stored_variants]
        return {key: result(key, row) if row else None for key, row in rows.items()}
    except (OSError, EOFError, zlib.error, ValueError, TypeError, LookupError, AttributeError):
        return {}
