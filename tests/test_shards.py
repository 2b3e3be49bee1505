import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FOLDERS = ("", "play", "okey_env", "agents/coach", "train")
TEST = """
with open("imported", "a") as file:
    print({folder!r}, file=file)

def test_it():
    assert {folder!r} != "train"
"""


@pytest.mark.parametrize(
    ("paths", "status", "summary"), [((), 1, "1 failed, 4 passed"), (("play",), 0, "1 passed")]
)
def test_each_test_is_imported_and_run_once_and_counts(tmp_path, paths, status, summary):
    (tmp_path / "support").mkdir()
    shutil.copy(Path(__file__).parent / "support" / "shards.py", tmp_path / "support")
    for number, folder in enumerate(FOLDERS):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / f"test_{number}.py").write_text(TEST.format(folder=folder))
    command = [sys.executable, "-m", "pytest", "-q", "-n2", "--dist=each", "-p", "support.shards"]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "xdist.plugin"}
    done = subprocess.run([*command, *paths], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1].split(" in ")[0]) == (status, summary)
    assert sorted((tmp_path / "imported").read_text().splitlines()) == sorted(paths or FOLDERS)
