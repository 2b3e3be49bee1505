import io
import os
import subprocess
import sys

import pytest

from okey_env.util.commands.terminal import decoded, install_command, read_piped, shell_quote
from okey_env.util.files.streams import prepare_streams

WORDS = ["plain-1.json", ".[train]", "Çağrı'nın koşusu", "a&b (1)", "C:\\my runs\\", ""]


def test_this_systems_shell_reads_a_printed_command_back():
    words = WORDS if os.name == "nt" else [*WORDS, "$HOME `id` !", 'a"b', "~", "*", "a\\\\b\n"]
    line = shell_quote(sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))", *words)
    assert subprocess.check_output(line, shell=True, text=True).strip() == ascii(words)


def test_cmd_exe_gets_double_quotes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_quote("play", "C:\\Ali Veli\\p.json") == 'play "C:\\Ali Veli\\p.json"'


def test_this_systems_shell_runs_the_printed_install_command():
    line = install_command("onnx").replace("pip install", "this")  # A module that only prints.
    assert "Beautiful" in subprocess.check_output(line, shell=True, text=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp857", "cp1254"])
@pytest.mark.parametrize("text", ["kırmızı 1", "SARI 2 yeşil", "SİYAH 3", "gösterge", "R1"])
def test_piped_text_is_read_in_the_encoding_that_it_has(monkeypatch, encoding, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding)), "ascii"))
    assert read_piped(20) == text


@pytest.mark.parametrize("text", ["Y5…Y7", "R1\xa0R2\xa0R3", "“R1 R2” – Y5"])
def test_a_word_processors_marks_are_read_without_any_turkish_letter(text):
    assert decoded(text.encode("cp1254")) == text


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
