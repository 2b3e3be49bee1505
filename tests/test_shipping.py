import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pygame
import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
# These come with another library, under its licence.
PART_OF = {"asound": "alsa", "sharpyuv": "webp", "ogg": "ogg-vorbis", "vorbis": "ogg-vorbis"}


@pytest.mark.skipif(sys.platform != "linux", reason="only this wheel has the folder")
def test_every_library_in_pygames_wheel_has_its_licence_in_the_app():
    text = (ROOT / "scripts" / "pygame-libraries.txt").read_text("utf-8")
    sections = {name.lower() for name in re.findall(r"^===== (\w.*) =====$", text, re.M)}
    libraries = [*(Path(pygame.__file__).parents[1] / "pygame_ce.libs").iterdir()]
    assert libraries
    for library in libraries:
        name = library.name.removeprefix("lib").partition("-")[0].lower()
        name = next((whole for part, whole in PART_OF.items() if name.startswith(part)), name)
        assert name in sections or re.sub(r"(16|common|dec|demux)$", "", name) in sections


def required(name, requirements, python, intel_mac=False):
    machine = {"sys_platform": "darwin", "platform_machine": "x86_64"} if intel_mac else {}
    environment = {"python_version": python, "sys_platform": "linux"} | machine
    needs = [need for need in map(Requirement, requirements) if need.name == name]
    return [need for need in needs if not need.marker or need.marker.evaluate(environment)]


@pytest.mark.parametrize(
    ("python", "intel_mac", "exists"),
    [("3.14", False, True), ("3.15", False, False), ("3.13", True, True), ("3.14", True, False)],
)
def test_onnx_runtime_is_asked_for_only_where_it_exists(python, intel_mac, exists):
    extras = PROJECT["optional-dependencies"]
    needs = required("onnxruntime", extras["train"] + extras["onnx"], python, intel_mac)
    assert bool(needs) == exists


@pytest.mark.parametrize(("python", "allowed"), [("3.13", False), ("3.14", True)])
def test_an_intel_mac_is_held_to_an_older_numba_only_where_that_runs(python, allowed):
    needs = required("numba", PROJECT["dependencies"], python, intel_mac=True)
    assert all("0.68.1" in need.specifier for need in needs) == allowed


def test_folders_with_our_packages_names_beside_a_script_hide_nothing(tmp_path):
    """This goes by the install, and not by the path that pytest sets up."""
    for name in ("agents", "play", "train"):
        (tmp_path / name).mkdir()
    code = "import gymnasium, play.render, train.common; gymnasium.make('okey_env:Okey-v0')"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
