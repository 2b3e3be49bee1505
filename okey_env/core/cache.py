"""The folder that holds compiled code and the solver's tables between runs."""

import hashlib
import os
import secrets
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
import platformdirs

FOLDERS_KEPT = 6  # Several installs may share the cache, so more than one folder is live.


@cache
def cache_folder() -> Path | None:
    """A writable folder for this version of the core, or None where there is none."""
    root = _root()
    folder = root / f"core-{_source_hash()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`, which on Windows tries names for hours where it may not write.
        probe = folder / secrets.token_hex(8)
        probe.touch()
        with suppress(OSError):
            probe.unlink()
        folder.touch()
    except OSError:
        return None
    with suppress(OSError):  # Another process may be pruning too.
        newest_first = sorted(root.glob("core-*"), key=lambda old: -old.stat().st_mtime)
        for old in newest_first[FOLDERS_KEPT:]:
            shutil.rmtree(old, ignore_errors=True)
    return folder


def _root() -> Path:
    caches = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir())
    # Windows has one place for caches and data, and there the folder "okey" holds the saves.
    return caches / ("okey-cache" if caches == Path(platformdirs.user_data_dir()) else "okey")


def _source_hash() -> str:
    # Numba notices a change in a function's own file only, and ignores the bounds-check switch.
    digest = hashlib.sha256(f"{numba.__version__} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode())
    for source in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
