import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from okey_env.core import cache
from okey_env.core.solver import lookup

KERNEL = """
import numpy as np
from okey_env.core.jit import kernel, record, scratch

BOX = record(("numbers", np.int64, 2), ("beyond", np.int64, 2))

@kernel
def read(index):
    box = scratch(BOX)
    box.numbers[0] = box.numbers[1] = box.beyond[0] = 7
    return box.numbers[index]

try:
    read(2)
    print("unchecked", read(1), "cached" if read.stats.cache_hits else "compiled")
except IndexError:
    print("checked")
"""


@pytest.fixture
def run_kernel(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(KERNEL)

    def run(cache_root, boundscheck="0"):
        env = os.environ | {
            "NUMBA_CACHE_DIR": str(cache_root),
            "NUMBA_BOUNDSCHECK": boundscheck,
            "PYTHONPATH": str(Path(cache.__file__).parents[2]),
        }
        done = subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout.strip()

    return run


def test_kernels_are_cached_and_bounds_checks_get_code_of_their_own(run_kernel, tmp_path):
    assert run_kernel(tmp_path / "cache") == "unchecked 7 compiled"
    assert run_kernel(tmp_path / "cache") == "unchecked 7 cached"
    assert run_kernel(tmp_path / "cache", boundscheck="1") == "checked"


def test_damaged_compiled_code_is_compiled_again(run_kernel, tmp_path):
    run_kernel(tmp_path / "cache")
    stored = list((tmp_path / "cache").rglob("*.nb[ic]"))
    assert stored
    for path in stored:
        path.write_bytes(b"")  # What a power cut leaves of a file that was just written.
    assert run_kernel(tmp_path / "cache") == "unchecked 7 compiled"


def test_kernels_compile_where_nothing_is_writable(run_kernel, tmp_path):
    blocked = tmp_path / "a file"  # Permissions would not stop root.
    blocked.touch()
    assert run_kernel(blocked / "cache") == "unchecked 7 compiled"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a file", "script.py"]


@pytest.fixture
def fresh_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return cache.cache_folder.__wrapped__


def test_a_change_to_any_core_file_moves_the_cache(fresh_folder, tmp_path, monkeypatch):
    core = shutil.copytree(Path(cache.__file__).parent, tmp_path / "copy")
    monkeypatch.setattr(cache, "__file__", str(core / "cache.py"))
    folders = [fresh_folder()]
    assert fresh_folder() == folders[0]
    for source in core.glob("*.py"):
        source.write_bytes(source.read_bytes() + b"\n")
        folders.append(fresh_folder())
    assert len(set(folders)) == len(folders) > 1


def test_only_the_oldest_of_our_own_folders_are_pruned(fresh_folder, tmp_path):
    names = ["notes", *(f"core-{age}" for age in range(10))]
    for time, name in enumerate(names, start=1):
        (tmp_path / "okey" / name).mkdir(parents=True)
        os.utime(tmp_path / "okey" / name, (time, time))
    folder = fresh_folder()
    left = {path.name for path in folder.parent.iterdir()}
    assert left == {"notes", folder.name, *names[1 - cache.FOLDERS_KEPT :]}


@pytest.fixture
def load_tables(tmp_path, monkeypatch):
    """Loads the solver's tables from an empty folder, and says whether they had to be built."""
    tables, builds = lookup.lookups(), []
    monkeypatch.setattr(lookup, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(lookup, "_build", lambda: builds.append(1) or tables)

    def load():
        builds.clear()
        assert lookup.lookups.__wrapped__().tobytes() == tables.tobytes()
        return "built" if builds else "read"

    return load


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda stored: stored[:-1],
        lambda stored: stored + b"\0",
        lambda stored: bytes(len(stored)),
        lambda stored: stored[:50_000] + bytes([stored[50_000] ^ 1]) + stored[50_001:],
    ],
    ids=["empty", "short", "long", "zeros", "one bit"],
)
def test_a_damaged_lookup_file_is_replaced(load_tables, tmp_path, damage):
    assert [load_tables(), load_tables()] == ["built", "read"]
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [load_tables(), load_tables()] == ["built", "read"]
    assert list(tmp_path.iterdir()) == [path]


def test_tables_that_cannot_be_stored_still_serve(load_tables, tmp_path):
    tmp_path.rmdir()
    assert [load_tables(), load_tables()] == ["built", "built"]


def test_with_no_folder_the_tables_are_built_afresh(monkeypatch):
    stored = lookup.lookups()
    monkeypatch.setattr(lookup, "cache_folder", lambda: None)
    built = lookup.lookups.__wrapped__()
    assert built is not stored
    assert built.tobytes() == stored.tobytes()
