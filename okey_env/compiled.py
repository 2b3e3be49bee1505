"""Notes in the compile cache that say what a program has had compiled already."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import numba

from okey_env.core.cache import cache_folder


def note(name: str, *packages: Path) -> Path | None:
    """The file that stands for some compiled work, or None where nothing can be cached.

    It goes when the cache is deleted, and its name changes with the packages' code.
    """
    folder, config = cache_folder(), vars(numba.config)
    if config["DISABLE_JIT"]:
        return None
    return Path(folder, f"{name}-{_edition(Path(__file__).parent, *packages)}")


@cache
def _edition(*packages: Path) -> str:
    sources = sorted(source for package in packages for source in package.rglob("*.py"))
    stamps = [(source, source.stat().st_mtime_ns) for source in sources]
    return hashlib.sha256(repr((sys.version, numba.__version__, stamps)).encode()).hexdigest()[:12]
