import io
import os
import subprocess
import sys

import pytest

from agents.commands import install_command, pasteable, prepare_streams, read_piped

WORDS = ["plain-1.json", ".[train]", "Çağrı'nın koşusu", "a&b (1)", "C:\\my runs\\", "%PATH%", ""]


def test_this_systems_shell_reads_a_printed_command_back():
    words = WORDS if os.name == "nt" else [*WORDS, "$HOME `id` !", 'a"b', "~", "*", "a\\\\b\n"]
    line = pasteable(sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))", *words)
    assert subprocess.check_output(line, shell=True, text=True).strip() == ascii(words)


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        (".[train]", '".[train]"'),
        ("C:\\Users\\Ali Veli\\p.json", '"C:\\Users\\Ali Veli\\p.json"'),
        ("C:\\my runs\\", '"C:\\my runs\\\\"'),
        ("C:\\Temp\\p.json", "C:\\Temp\\p.json"),
        ("$1", '"$1"'),
        ("%PATH%", '"%"P"ATH%"'),
        ("100% hard.json", '"100% hard.json"'),
    ],
)
def test_cmd_exe_gets_double_quotes(monkeypatch, word, printed):
    monkeypatch.setattr(sys, "platform", "win32")
    assert pasteable(word) == printed


@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("C:\\Çağrı\\python.exe", "C:\\Çağrı\\python.exe -m pip"),
        ("C:\\Çağrı Işık\\python.exe", 'cmd /c call "C:\\Çağrı Işık\\python.exe" -m pip'),
    ],
)
def test_a_command_for_powershell_never_starts_with_a_quote(monkeypatch, program, printed):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "executable", program)
    assert install_command("onnx") == f'{printed} install -e ".[onnx]"'


def test_this_systems_shell_runs_the_printed_install_command():
    line = install_command("onnx").replace("pip install", "this")  # A module that only prints.
    assert "Beautiful" in subprocess.check_output(line, shell=True, text=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp857", "cp1254"])
@pytest.mark.parametrize("text", ["kırmızı 1", "SARI 2 yeşil", "SİYAH 3", "gösterge", "R1"])
def test_piped_text_is_read_in_the_encoding_that_it_has(monkeypatch, encoding, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding)), "ascii"))
    assert read_piped(20) == text


def test_endless_input_is_cut_past_the_limit(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("ş".encode() * 10**6), "ascii"))
    assert 20 < len(read_piped(20)) < 100


@pytest.mark.parametrize(
    ("platform", "written"), [("win32", "koşu".encode()), ("linux", b"ko\\u015fu")]
)
def test_any_letter_can_be_printed(monkeypatch, platform, written):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    for name, value in {"platform": platform, "stdout": stream, "stderr": None}.items():
        monkeypatch.setattr(sys, name, value)
    prepare_streams()
    print("koşu", end="", flush=True)
    assert stream.buffer.getvalue() == written
