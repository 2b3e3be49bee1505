"""Keeps compiled code and the solvers' lookups between runs, each in a file named by its key.

A file is written whole and then renamed, and ends in a digest of its key and content. So whatever
happens to the folder, the only cost is making the content again.
"""

import hashlib
import os
import secrets
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

# Delete cache files that have not been loaded for this many days. Several installs may share the
# folder, so age is the only sign that a file is stale.
MAX_UNUSED_DAYS = 30
# The app that needs no Python carries its compiled code here. Nothing is ever written to it.
SHIPPED_FOLDER = Path(__file__).with_name("shipped")

_SUFFIX = ".okey-cache"
_DIGEST_SIZE = hashlib.sha256().digest_size


def cache_folder() -> Path:
    """Return the user's folder of cache files."""
    caches = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir())
    # Windows has one place for caches and data, and there the folder "okey" holds the saves.
    return caches / ("okey-cache" if caches == Path(platformdirs.user_data_dir()) else "okey")


def load(name: str, key: bytes) -> bytearray | None:
    """Return the content that was stored under a key, or None if it is missing or damaged.

    The name only makes the file easy for a person to recognise.
    """
    file_name = _file_name(name, key)
    shipped = _read(SHIPPED_FOLDER / file_name, key)
    if shipped is not None:
        return shipped
    path = cache_folder() / file_name
    with suppress(OSError):
        os.utime(path)  # Marks the file as used, so that it is not pruned.
    return _read(path, key)


def store(name: str, key: bytes, content: bytes) -> None:
    """Store content under a key. If the folder cannot be written, do nothing."""
    path = cache_folder() / _file_name(name, key)
    # Not `tempfile`, which on Windows tries names for hours where it may not write.
    draft = path.with_stem(secrets.token_hex(8))
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        _prune(path.parent)
        try:
            draft.write_bytes(content + _digest(key, content))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _read(path: Path, key: bytes) -> bytearray | None:
    """Return a file's content without its digest, or None if the digest does not match."""
    try:
        content = bytearray(path.read_bytes())
    except OSError:
        return None
    digest = content[-_DIGEST_SIZE:]
    del content[-_DIGEST_SIZE:]
    return content if digest == _digest(key, content) else None


def _file_name(name: str, key: bytes) -> str:
    return f"{name}-{hashlib.sha256(key).hexdigest()[:20]}{_SUFFIX}"


def _digest(key: bytes, content: bytes | bytearray) -> bytes:
    digest = hashlib.sha256(key)
    digest.update(content)
    return digest.digest()


@cache
def _prune(folder: Path) -> None:
    """Delete the files that have long been unused, once in each process."""
    oldest_kept = time.time() - MAX_UNUSED_DAYS * 24 * 3600
    for path in folder.glob(f"*{_SUFFIX}"):
        with suppress(OSError):  # Another process may be pruning too.
            if path.stat().st_mtime < oldest_kept:
                path.unlink()
