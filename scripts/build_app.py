"""Builds the game as a folder that needs no Python, packs it in a zip, and tries that zip.

examples:
  python -m scripts.build_app

It needs the `app` extra, and builds for the system that it runs on. The result is dist/okey/, whose
program takes the flags of `python -m play`; on macOS there is dist/okey.app too.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import pygame
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from okey_env.engine.compiling.cache import SHIPPED_FOLDER
from okey_env.engine.rules.variant import GAME_NAMES
from play.startup.standalone import portable_environment
from play.ui.display import draw_icon

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST = ROOT / "build" / "app", ROOT / "dist"
PACKAGES = ("okey_env", "agents", "play")
UNUSED = ("matplotlib",)  # Only the benchmark draws charts.
UNUSED_MODULES = ("train", "tkinter", "readline")  # The last would bring a library under the GPL.
# A desktop's graphics drivers need its own, which may be newer than the builder's.
THE_SYSTEMS_OWN = ("libstdc++.so*", "libgcc_s.so*")
ICON_SIZE = 256
_WRITE_PERMISSIONS = 0o222
_LICENCE = re.compile(r"licen[cs]e|copying|notice|lgpl", re.IGNORECASE)


def bundled(name: str = "okey") -> set[str]:
    """Return a distribution and all that it needs to play, without extras."""
    needs = map(Requirement, metadata.requires(name) or ())
    names = {need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})}
    return {str(canonicalize_name(name))}.union(*map(bundled, names - {*UNUSED}))


def left_out() -> list[str]:
    """Return every other installed module, since libraries import any optional one they find."""
    kept = bundled() | {"pyinstaller"}
    owners = metadata.packages_distributions()
    others = (name for name in owners if kept.isdisjoint(map(canonicalize_name, owners[name])))
    return sorted({*filter(str.isidentifier, others), *UNUSED_MODULES} - {*PACKAGES})


def compile_games() -> Path:
    """Return a folder with just the compiled code that the window loads."""
    began = time.time()
    kept = BUILD / "cache"  # A later build compiles only what has changed.
    shipped = BUILD / "shipped"
    command = [sys.executable, "-m", "play.startup.warmup"]
    environment = portable_environment() | {"NUMBA_CACHE_DIR": str(kept)}
    children = [
        subprocess.Popen([*command, game], cwd=ROOT, env=environment) for game in GAME_NAMES
    ]
    if any([child.wait() for child in children]):  # noqa: C419 (wait for all)
        sys.exit("build_app: the games could not be compiled")
    shutil.rmtree(shipped, ignore_errors=True)
    shutil.copytree(kept / "okey", shipped)
    for path in shipped.iterdir():
        if path.stat().st_mtime < began:  # Loading a file touches it.
            path.unlink()
    return shipped


def write_icon() -> Path:
    path = BUILD / "okey.png"
    with path.open("wb") as file:
        pygame.image.save(draw_icon(ICON_SIZE), file, "png")
    return path


def freeze(compiled: Path, icon: Path) -> None:
    """Run PyInstaller, with our packages, their data files and the compiled code."""
    command = [
        sys.executable,
        "-m",
        "PyInstaller",
        str(ROOT / "play" / "startup" / "standalone.py"),
    ]
    command += ["--name=okey", "--windowed", "--noconfirm", "--noupx", "--log-level=WARN"]
    command += [f"--distpath={DIST}", f"--workpath={BUILD}", f"--specpath={BUILD}"]
    command += [
        f"--paths={ROOT}",
        f"--add-data={compiled}{os.pathsep}{SHIPPED_FOLDER.relative_to(ROOT)}",
    ]
    if sys.platform != "linux":
        command.append(f"--icon={icon}")
    command += [f"--exclude-module={module}" for module in left_out()]
    for path in (
        path.relative_to(ROOT) for name in PACKAGES for path in (ROOT / name).rglob("*.*")
    ):
        if path.suffix == ".py":  # Agents are imported by name.
            module = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
            command.append(f"--hidden-import={module}")
        elif path.suffix != ".pyc":
            command.append(f"--add-data={ROOT / path}{os.pathsep}{path.parent}")
    subprocess.run(command, check=True)


def licences(app: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each licence's file, and its place in the app's folder of them."""
    yield ROOT / "LICENSE", Path("okey", "LICENSE")
    yield ROOT / "play" / "assets" / "DejaVu-LICENSE.txt", Path("dejavu", "LICENSE.txt")
    yield ROOT / "scripts" / "pygame-libraries.txt", Path("pygame-ce", "libraries.txt")
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    pythons = (path for home in homes for path in home.glob("LICENSE*.txt"))
    yield next(pythons), Path("python", "LICENSE.txt")
    for name in (bundled() | {"pyinstaller"}) - {"okey"}:
        files = metadata.files(name) or ()
        texts = [file for file in files if _LICENCE.search(file.name) and ".py" not in file.suffix]
        if not texts:
            sys.exit(f"build_app: found no licence for {name}")
        for file in [file for file in texts if ".dist-info" in file.parts[0]] or texts:
            yield Path(file.locate()), Path(name, *file.parts[1:])
    if shutil.which("dpkg-query"):  # The libraries that Python itself took from the system.
        for library in (path for path in app.glob("*/lib*.so*") if not path.is_symlink()):
            search = ["dpkg-query", "--search", f"*/{library.name}"]
            owner = subprocess.run(search, capture_output=True, text=True).stdout.partition(":")[0]
            if (text := Path("/usr/share/doc", owner, "copyright")).is_file():
                yield text, Path(owner, "copyright")


def finish(app: Path, icon: Path) -> None:
    """Remove the libraries that a desktop must supply itself, and add the icon and licences."""
    for pattern in THE_SYSTEMS_OWN:
        for library in app.glob(f"*/{pattern}"):
            library.unlink()
    shutil.copy(icon, app)
    for source, place in list(licences(app)):
        (target := app / "licences" / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def pack(*members: Path) -> Path:
    """Make a zip that keeps links, through which the app finds its libraries."""
    system = platform.system().lower().replace("darwin", "macos")
    path = DIST / f"okey-{metadata.version('okey')}-{system}-{platform.machine().lower()}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(file for member in members for file in member.rglob("*")):
            name = file.relative_to(DIST).as_posix()
            if file.is_symlink():
                link = zipfile.ZipInfo(name)
                link.external_attr = file.lstat().st_mode << 16
                archive.writestr(link, str(file.readlink()))
            elif file.is_file():
                archive.write(file, name)
    return path


def unpack(archive: Path, folder: Path) -> None:
    """Unpack the zip as a player's system would, with its links and permissions."""
    if sys.platform == "win32":
        shutil.unpack_archive(archive, folder)
    else:  # Python's own unpacking restores neither.
        subprocess.run(["unzip", "-q", archive, "-d", folder], check=True)


def try_out(archive: Path) -> None:
    """Unpacked under a Turkish name and read-only, the app must play without compiling."""
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        folder = Path(scratch, "Çağrı'nın oyunları")
        unpack(archive, folder)
        for path in folder.rglob("*"):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode & ~_WRITE_PERMISSIONS)
        program = "okey.app/Contents/MacOS/okey" if sys.platform == "darwin" else "okey/okey"
        environment = os.environ | {
            "OKEY_HOME": str(Path(scratch, "saves")),
            "XDG_CACHE_HOME": str(Path(scratch, "cache")),  # So that only the app's code is found.
        }
        for flags in (["--self-test"], ["--game", "101", "--screenshot", "masa ş.png"]):
            # Through a pipe, since a program with no console has nowhere else to write.
            command = [str(folder / program), *flags]
            done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True)
            print((done.stdout + done.stderr).decode("ascii", "backslashreplace"), end="")
            if done.returncode:
                archive.unlink()
                sys.exit(f"build_app: okey {flags[0]} failed")


def main() -> None:
    formatter = argparse.RawDescriptionHelpFormatter
    argparse.ArgumentParser(description=__doc__, formatter_class=formatter).parse_args()
    BUILD.mkdir(parents=True, exist_ok=True)
    app = DIST / "okey"
    icon = write_icon()
    freeze(compile_games(), icon)
    finish(app, icon)
    archive = pack(DIST / "okey.app", app / "licences") if sys.platform == "darwin" else pack(app)
    try_out(archive)
    print(f"Built dist/okey and dist/{archive.name}, {archive.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
