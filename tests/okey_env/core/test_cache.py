import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType
from unittest.mock import Mock

import pytest
from numba.core import caching

from okey_env.core import cache, kernel_cache
from okey_env.core.classic.solver import lookup

KERNEL = """
import numpy as np
from okey_env.core.jit import helper, kernel, record, scratch

BOX = record(("numbers", np.int64, 2), ("beyond", np.int64, 2))

@helper
def fill(box):
    box.numbers[0] = box.numbers[1] = box.beyond[0] = 7

@helper
def number(box, index):
    return box.numbers[index]

@kernel
def read(index):
    box = scratch(BOX)
    fill(box)
    return number(box, index)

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
    for source in core.rglob("*.py"):
        source.write_bytes(source.read_bytes() + b"\n")
        folders.append(fresh_folder())
    assert len(set(folders)) == len(folders) > 1


def test_on_windows_the_cache_is_not_in_the_saves_folder(fresh_folder, tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    for name in ("user_cache_dir", "user_data_dir"):  # Both are %LOCALAPPDATA% there.
        monkeypatch.setattr(cache.platformdirs, name, lambda: str(tmp_path))
    assert fresh_folder().parent == tmp_path / "okey-cache"


def test_a_folder_that_refuses_files_is_given_up_at_once(fresh_folder, monkeypatch):
    refuse = Mock(side_effect=PermissionError(13, "Access is denied"))
    monkeypatch.setattr(os, "open", refuse)
    assert (fresh_folder(), refuse.call_count) == (None, 1)


OTHER_FILE = """
import numpy as np
from okey_env.core.jit import helper

TABLE = np.arange(2000)
ONE = 1

@helper
def double(number):
    return 2 * number
"""
OUTSIDE_KERNEL = """
import other_file
from other_file import TABLE, double
from okey_env.core.jit import kernel

@kernel
def total():
    return double(TABLE[1000]) + other_file.ONE
"""


@pytest.fixture
def run_outside_kernel(tmp_path, monkeypatch):
    """Loads a kernel afresh, as a new process would, and gives its result and its cache hits."""
    monkeypatch.setattr(kernel_cache, "cache_folder", lambda: tmp_path / "cache")
    (tmp_path / "outside.py").write_text(OUTSIDE_KERNEL)

    def run(other_source=OTHER_FILE):
        other = ModuleType("other_file")
        exec(other_source, vars(other))
        monkeypatch.setitem(sys.modules, "other_file", other)
        outside = ModuleType("outside")
        monkeypatch.setitem(sys.modules, "outside", outside)
        exec(compile(OUTSIDE_KERNEL, tmp_path / "outside.py", "exec"), vars(outside))
        return outside.total(), len(outside.total.stats.cache_hits)

    return run


def test_a_kernel_follows_what_it_takes_from_another_file(run_outside_kernel):
    assert [run_outside_kernel(), run_outside_kernel()] == [(2001, 0), (2001, 1)]
    assert run_outside_kernel(OTHER_FILE.replace("2 * number", "3 * number")) == (3001, 0)
    assert run_outside_kernel(OTHER_FILE + "TABLE[1000] = 5") == (11, 0)
    assert run_outside_kernel(OTHER_FILE + "ONE = 2") == (2002, 0)
    assert run_outside_kernel(OTHER_FILE + "UNUSED = 2") == (2001, 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.delattr(caching, "FunctionCache"),
        lambda patch: patch.setattr(caching.FunctionCache, "__init__", lambda self, a, b: None),
        lambda patch: patch.setattr(caching.FunctionCache, "load_overload", lambda self: None),
        lambda patch: patch.setattr(caching.FunctionCache, "save_overload", lambda self: None),
    ],
    ids=["gone", "made otherwise", "loads otherwise", "saves otherwise"],
)
def test_a_numba_with_another_cache_runs_uncached(run_outside_kernel, monkeypatch, change):
    kernel_cache._say_uncached.cache_clear()
    change(monkeypatch)
    with pytest.warns(RuntimeWarning, match="runs uncached") as said:
        assert run_outside_kernel() == (2001, 0)
    assert len(said) == 1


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
