"""Keeps compiled code and the solver's tables between runs, each in a file named after its key.

A file is written whole and then renamed, and ends in a digest of its key and content. So whatever
happens to the folder, the cost is making the content again.
"""

import hashlib
import os
import secrets
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

DAYS_KEPT = 30  # Unused. Several installs may share the folder, so no other file is known stale.
_SUFFIX = ".okey-cache"
_DIGEST_SIZE = hashlib.sha256().digest_size


def cache_folder() -> Path:
    caches = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir())
    # Windows has one place for caches and data, and there the folder "okey" holds the saves.
    return caches / ("okey-cache" if caches == Path(platformdirs.user_data_dir()) else "okey")


def load(name: str, key: bytes) -> bytearray | None:
    """What was stored under a key, unless it is missing or damaged. The name is for people."""
    path = _path(name, key)
    try:
        content = bytearray(path.read_bytes())
    except OSError:
        return None
    digest = content[-_DIGEST_SIZE:]
    del content[-_DIGEST_SIZE:]
    if digest != _digest(key, content):
        return None
    with suppress(OSError):
        os.utime(path)
    return content


def store(name: str, key: bytes, content: bytes) -> None:
    """Where nothing can be written, nothing is kept."""
    path = _path(name, key)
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


def _path(name: str, key: bytes) -> Path:
    return cache_folder() / f"{name}-{hashlib.sha256(key).hexdigest()[:20]}{_SUFFIX}"


def _digest(key: bytes, content: bytes | bytearray) -> bytes:
    digest = hashlib.sha256(key)
    digest.update(content)
    return digest.digest()


@cache
def _prune(folder: Path) -> None:
    for path in folder.glob(f"*{_SUFFIX}"):
        with suppress(OSError):  # Another process may be pruning too.
            if path.stat().st_mtime < time.time() - DAYS_KEPT * 24 * 3600:
                path.unlink()
