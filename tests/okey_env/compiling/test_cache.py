import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from types import ModuleType
from unittest.mock import Mock

import numba
import numpy as np
import pytest
from numba.core import event
from packaging.requirements import Requirement

from okey_env.classic.kernels.solver import lookup
from okey_env.engine import jit
from okey_env.engine.compiling import cache, kernel_cache

KERNEL = """
import numpy as np
from okey_env.engine.jit import helper, kernel, record, scratch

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
            "PYTHONPATH": str(Path(cache.__file__).parents[3]),
        }
        done = subprocess.run([sys.executable, script], env=env, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout.strip()

    return run


def test_kernels_are_cached_and_bounds_checks_get_code_of_their_own(run_kernel, tmp_path):
    assert run_kernel(tmp_path / "cache") == "unchecked 7 compiled"
    assert run_kernel(tmp_path / "cache") == "unchecked 7 cached"
    assert run_kernel(tmp_path / "cache", boundscheck="1") == "checked"


def test_damaged_compiled_code_is_compiled_again(run_outside_kernel, folder):
    run_outside_kernel()
    stored = list(folder.glob("*.okey-cache"))
    assert stored
    for path in stored:
        path.write_bytes(b"")  # What a power cut leaves of a file that was just written.
    assert [run_outside_kernel(), run_outside_kernel()] == [(2001, 0), (2001, 1)]


def test_kernels_compile_where_nothing_is_writable(run_outside_kernel, folder, tmp_path, capfd):
    folder.touch()  # Permissions would not stop root.
    assert [run_outside_kernel(), run_outside_kernel()] == [(2001, 0), (2001, 0)]
    assert (list(tmp_path.iterdir()), capfd.readouterr().err) == ([folder], "")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return cache.cache_folder()


def test_on_windows_the_cache_is_not_in_the_saves_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    for name in ("user_cache_dir", "user_data_dir"):  # Both are %LOCALAPPDATA% there.
        monkeypatch.setattr(cache.platformdirs, name, lambda: str(tmp_path))
    assert cache.cache_folder() == tmp_path / "okey-cache"


def test_a_folder_that_refuses_files_is_given_up_at_once(folder, monkeypatch):
    refuse = Mock(side_effect=PermissionError(13, "Access is denied"))
    monkeypatch.setattr(Path, "write_bytes", refuse)
    cache.store("name", b"key", b"content")
    assert (cache.load("name", b"key"), refuse.call_count) == (None, 1)


def test_a_full_disk_leaves_no_file(folder, monkeypatch):
    def write_half(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    cache.store("name", b"key", b"content")
    assert list(folder.iterdir()) == []


def test_only_the_releases_of_numba_that_ci_runs_can_be_installed():
    root = Path(__file__).parents[3]
    pinned = re.findall(r"^numba==(\d+\.\d+)", (root / "constraints.txt").read_text(), re.M)
    needs = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    allowed = next(need for need in map(Requirement, needs) if need.name == "numba").specifier
    assert set(allowed.filter(f"0.{minor}" for minor in range(100))) == set(pinned)


def test_a_helper_is_lowered_once_whoever_calls_it(folder):
    deep = jit.helper(lambda number: number + 1)
    small = jit.inline(lambda number: deep(number) + 1)
    both = jit.kernel(lambda number: small(number) + deep(number))
    with event.install_recorder("numba:run_pass") as recorder:
        assert both(0) == 3
    started = [each.data["name"] for _, each in recorder.buffer if each.is_start]
    assert sum(name.startswith("native_lowering") for name in started) == 3


CLASHING = """
from okey_env.engine.jit import helper, kernel

def make(step):
    walk = helper(lambda count: count * step)

    @kernel
    def run(count):
        return walk(count)

    return run
"""


def test_kernels_that_two_processes_compiled_keep_their_own_code_in_a_third(tmp_path, folder):
    """Both processes count alike, so Numba alone would give both bodies the same symbols."""
    (tmp_path / "clashing.py").write_text(CLASHING)

    def run(*steps):
        code = f"from clashing import make; print([make(step)(10) for step in {steps}])"
        env = os.environ | {"PYTHONPATH": str(Path(cache.__file__).parents[3])}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env).strip()

    assert [run(1), run(2)] == [b"[10]", b"[20]"]
    assert len(list(folder.iterdir())) == 2
    assert [run(1, 2), run(2, 1)] == [b"[10, 20]", b"[20, 10]"]


def test_a_kernel_exports_no_symbol_but_its_own(folder):
    large = jit.helper(lambda values: np.sin(values[0]) + max(values[1], values[2]))
    compiled = jit.kernel(lambda values: large(values) + large(values[1:]))
    compiled(np.zeros(4))
    [result] = compiled.overloads.values()
    unique = result.fndesc.qualname[-16:]
    functions = result.library.get_defined_functions()
    exported = [each.name for each in functions if each.linkage.name not in ("internal", "private")]
    assert exported
    assert [name for name in exported if unique not in name] == []


def test_code_for_a_mac_serves_every_version_of_its_system():
    def key(triple, processor="generic"):
        codegen = Mock(magic_tuple=lambda: (triple, processor, ""))
        return kernel_cache.KernelCache(lambda: 0, lambda: b"")._key((), codegen)

    assert key("arm64-apple-darwin23.6.0") == key("arm64-apple-darwin25.0.0")
    assert key("x86_64-apple-darwin23.6.0") != key("arm64-apple-darwin23.6.0")
    assert key("arm64-apple-darwin23.6.0", "apple-m1") != key("arm64-apple-darwin23.6.0")


OTHER_FILE = """
import numpy as np
from okey_env.engine.jit import helper

TABLE = np.arange(2000)
ONE = 1

@helper
def double(number):
    return 2 * number
"""
OUTSIDE_KERNEL = """
import other_file
from other_file import TABLE, double
from okey_env.engine.jit import kernel

@kernel
def total():
    return double(TABLE[1000]) + other_file.ONE
"""


@pytest.fixture
def run_outside_kernel(tmp_path, folder, monkeypatch):
    """Loads a kernel afresh, as a new process would, and gives its result and its cache hits."""

    def run(other_source=OTHER_FILE, path="outside.py"):
        other = ModuleType("other_file")
        exec(other_source, vars(other))
        monkeypatch.setitem(sys.modules, "other_file", other)
        outside = ModuleType("outside")
        monkeypatch.setitem(sys.modules, "outside", outside)
        exec(compile(OUTSIDE_KERNEL, tmp_path / path, "exec"), vars(outside))
        return outside.total(), len(outside.total.stats.cache_hits)

    return run


def test_a_kernel_follows_what_it_takes_from_another_file(run_outside_kernel):
    assert [run_outside_kernel(), run_outside_kernel()] == [(2001, 0), (2001, 1)]
    assert run_outside_kernel(OTHER_FILE.replace("2 * number", "3 * number")) == (3001, 0)
    assert run_outside_kernel(OTHER_FILE + "TABLE[1000] = 5") == (11, 0)
    assert run_outside_kernel(OTHER_FILE + "ONE = 2") == (2002, 0)
    assert run_outside_kernel(OTHER_FILE + "UNUSED = 2") == (2001, 1)


def test_a_comment_or_a_move_to_another_folder_compiles_nothing(run_outside_kernel):
    assert run_outside_kernel() == (2001, 0)
    commented = OTHER_FILE.replace("    return", "    # A reason.\n\n    return")
    assert run_outside_kernel(commented, "elsewhere/outside.py") == (2001, 1)


def test_a_helper_that_becomes_inline_is_compiled_again(run_outside_kernel):
    assert run_outside_kernel() == (2001, 0)
    assert run_outside_kernel(OTHER_FILE.replace("helper", "inline")) == (2001, 0)


def test_one_signature_never_gets_the_code_of_another(folder):
    def first(values):
        return values[0]

    def run():
        compiled = jit.kernel(first)
        results = [compiled(np.array([3, 1], kind)) for kind in (np.int8, np.int64)]
        return results, sum(compiled.stats.cache_hits.values())

    assert [run(), run()] == [([3, 3], 0), ([3, 3], 2)]
    one, other = folder.iterdir()
    shutil.copy(one, other)
    assert [run(), run()] == [([3, 3], 1), ([3, 3], 2)]


def test_a_helper_whose_parameters_swap_names_is_compiled_again(run_outside_kernel):
    source = (
        OTHER_FILE
        + """
@helper
def less({0}, {1}):
    return {0} - {1}

double = helper(lambda number: less(first=number, second=1))
"""
    )
    assert run_outside_kernel(source.format("first", "second")) == (1000, 0)
    assert run_outside_kernel(source.format("second", "first")) == (-998, 0)


@pytest.mark.parametrize(
    ("setting", "hits"),
    [
        ("LOOP_VECTORIZE", 0),
        ("SLP_VECTORIZE", 0),
        ("LLVM_REFPRUNE_PASS", 0),
        ("NUMBA_NUM_THREADS", 1),
    ],
)
def test_a_setting_that_shapes_the_code_compiles_it_again(
    run_outside_kernel, monkeypatch, setting, hits
):
    assert run_outside_kernel() == (2001, 0)
    monkeypatch.setattr(numba.config, setting, int(not getattr(numba.config, setting)))
    assert run_outside_kernel() == (2001, hits)


def test_the_apps_shipped_code_is_read_and_never_written(folder, tmp_path, monkeypatch):
    cache.store("shipped", b"key", b"content")
    shipped = folder.rename(tmp_path / "shipped")
    monkeypatch.setattr(cache, "SHIPPED_FOLDER", shipped)
    [path] = shipped.iterdir()
    os.utime(path, (1, 1))
    cache._prune.cache_clear()
    cache.store("missed", b"key", b"more")
    assert (cache.load("shipped", b"key"), cache.load("missed", b"key")) == (b"content", b"more")
    assert [(each, each.stat().st_mtime) for each in shipped.iterdir()] == [(path, 1)]


def test_only_our_own_files_that_have_long_been_unused_are_pruned(folder):
    for name in ("used", "unused"):
        cache.store(name, b"key", b"content")
    (folder / "notes").touch()
    long_ago = time.time() - (cache.MAX_UNUSED_DAYS + 1) * 24 * 3600
    for path in folder.iterdir():
        os.utime(path, (long_ago, long_ago))
    assert cache.load("used", b"key") == b"content"
    cache._prune.cache_clear()  # As in a new process.
    cache.store("new", b"key", b"content")
    assert {path.name.split("-")[0] for path in folder.iterdir()} == {"notes", "used", "new"}


@pytest.fixture(scope="module")
def tables():
    return lookup.lookups()


@pytest.fixture
def load_tables(tables, folder, monkeypatch):
    """Loads the solver's tables from an empty folder, and says whether they had to be built."""
    builds = []
    monkeypatch.setattr(lookup, "fingerprint", lambda _: b"key")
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
def test_a_damaged_lookup_file_is_replaced(load_tables, folder, damage):
    assert [load_tables(), load_tables()] == ["built", "read"]
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [load_tables(), load_tables()] == ["built", "read"]
    assert list(folder.iterdir()) == [path]


def test_tables_that_cannot_be_stored_still_serve(load_tables, folder):
    folder.touch()
    assert [load_tables(), load_tables()] == ["built", "built"]


def test_with_no_folder_the_tables_are_built_afresh(tables, monkeypatch):
    stored = tables
    monkeypatch.setattr(lookup, "load", lambda *_: None)
    built = lookup.lookups.__wrapped__()
    assert built is not stored
    assert built.tobytes() == stored.tobytes()
