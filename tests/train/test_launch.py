import subprocess
import sys

SCRIPTS = ["selfplay", "ppo", "imitate", "forecast", "best_response", "seeds", "compare"]
LAUNCH = """
import runpy, sys

def launch(script, *flags):
    sys.argv = [f"train/{script}.py", *flags]
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        return stop.code
"""


def in_a_new_python(code):
    command = [sys.executable, "-c", f"{LAUNCH}\nSCRIPTS = {SCRIPTS}\n{code}"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done


def test_without_the_extra_a_script_says_what_to_install_but_exporting_needs_none():
    done = in_a_new_python("""
sys.modules["torch"] = None
for script in SCRIPTS:
    said = launch(script, "--out", "unused")
    assert said.startswith("Training needs torch") and '-m pip install -e ".[train]"' in said
assert launch("export", "--help") == 0
assert launch("export", "absent.zip", "unused") == 2
""")
    assert "python train/export.py model.zip" in done.stdout
    assert "absent.zip" in done.stderr


def test_help_and_bad_flags_import_neither_torch_nor_the_engine():
    in_a_new_python("""
for script in [*SCRIPTS, "export"]:
    assert launch(script, "--help") == 0
    for flags in (["--steps", "0"], ["--rule", "opening=5"], ["--no-such-flag"]):
        assert launch(script, "--out", "unused", *flags) == 2
assert not {"torch", "numba"} & sys.modules.keys()
""")
