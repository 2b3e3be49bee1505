import json
import os
import stat
import time
from contextlib import closing, suppress
from unittest.mock import Mock

import pytest
from full_disk import room_for
from hypothesis import given, settings
from hypothesis import strategies as st
from staged_hands import fuzz, json_values

from okey_env.util.files.formats import FormatError, field, versioned
from okey_env.util.files.reading import read_json, read_json_lines
from okey_env.util.files.writing import LineAppender, atomic_write, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ıstaka dosyası.json"


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(path, failure):
    write_atomically(path, "şimdi")

    def write_half():
        with atomic_write(path) as file:
            file.write(b"half")
            raise failure

    with pytest.raises(type(failure)):
        write_half()
    assert path.read_bytes() == "şimdi".encode()
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_is_reported_with_the_file_and_the_cause(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(28, "No space left on device")))
    with pytest.raises(OSError, match="No space left") as failure:
        write_atomically(path, "")
    assert failure.value.filename == str(path)


@posix_only
def test_a_full_disk_keeps_every_whole_line_and_no_half_line(path):
    with closing(LineAppender(path)) as file, room_for(10):
        file.append(b"one\n")
        with pytest.raises(OSError, match=path.name):
            file.append(b"two\nthree\n")
    assert (path.read_bytes(), file.lines_written) == (b"one\ntwo\n", 2)


def test_a_virus_scanner_is_waited_for_but_not_for_ever(path, monkeypatch):
    def scanned(draft, target):
        if sum(pauses) < busy_for:
            raise PermissionError(13, "Access is denied", str(draft), 5, str(target))
        replace(draft, target)

    replace, pauses, busy_for = os.replace, [], 0.5
    monkeypatch.setattr(time, "sleep", pauses.append)
    monkeypatch.setattr(os, "replace", scanned)
    write_atomically(path, "first")
    busy_for = 5
    with pytest.raises(PermissionError) as failure:
        write_atomically(path, "second")
    assert (failure.value.filename, path.read_text()) == (str(path), "first")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("damaged", ["", "{", "{} {}"])
def test_a_damaged_file_is_closed_by_the_time_it_is_refused(path, monkeypatch, damaged):
    path.write_text(damaged)
    file = path.open("rb")
    monkeypatch.setattr("okey_env.util.files.reading.Path", lambda _: Mock(open=lambda _: file))
    with pytest.raises(FormatError) as refusal:
        read_json(path)
    assert (file.closed, path.name in str(refusal.value)) == (True, True)


def test_a_refusal_comes_in_turkish_too(path):
    path.write_text('\n{"a": 1, "a": 2}')
    with pytest.raises(FormatError) as refusal:
        read_json(path)
    assert refusal.value.worded("tr") == f"{path}, 2. satır: 'a' bir nesnede iki kez geçiyor"


def test_two_writers_never_mix(path):
    with atomic_write(path) as slow:
        slow.write(b"first ")
        write_atomically(path, "second")
        slow.write(b"writer")
    assert path.read_text() == "first writer"


def test_an_unwritable_path_is_reported_by_its_own_name(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"hand\.json"):
        write_atomically(tmp_path / "absent" / "hand.json", "")


@posix_only
def test_a_link_and_the_permissions_survive(path):
    path.write_text("old")
    path.chmod(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(path):
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(path, "through")
        assert reader.read() == b"through"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_editors_encoding_and_line_ends_change_nothing(path, encoding, line_end):
    text = '\n{\n  "ad": "Işıl"\n}\n\n[2]\n'.replace("\n", line_end)
    path.write_bytes(text.encode(encoding))
    assert list(read_json_lines(path)) == [(2, {"ad": "Işıl"}), (6, [2])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1: the file is empty"),
        (b"{}\n\n{}", "line 3: more follows"),
        (b'\n{"a": [1,', "line 2: .*cut short"),
        (b'{"a": "b', "cut short"),
        (b"[1,\n", "cut short"),
        (b"hello", "not valid JSON"),
        (b'{"a": "b\n{}', "not valid JSON at line 1, near .*b"),
        (b'{\n"a": 1\n"b": 2}', "not valid JSON at line 3"),
        (b'{"a": 1, "a": 2}', "'a' appears twice"),
        (b'{"a": NaN}', "NaN is not a JSON number"),
        ('{"a": "Işıl"}'.encode("cp1254"), "not saved as UTF-8"),
        pytest.param(b"9" * 5_000, "too many digits", id="digits"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="nesting"),
        pytest.param(b'"' + b"a" * 3_000_000, "limit of 1,000,000 characters", id="size"),
    ],
)
def test_damage_is_named_with_its_line(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(FormatError, match=cause) as refusal:
        read_json(path)
    assert str(refusal.value).startswith(f"{path}, line ")


def test_the_limit_is_exact(path):
    path.write_text("[1, 2, 3]")
    assert read_json(path, longest=9) == [1, 2, 3]
    with pytest.raises(FormatError, match="longer than"):
        read_json(path, longest=8)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "expected a JSON object"),
        ({"format": "other", "version": 1}, '"format": "kind"'),
        ({"format": "kind"}, '"version" is missing'),
        ({"format": "kind", "version": True}, "must be a whole number"),
        ({"format": "kind", "version": 0}, "no version 0"),
        ({"format": "kind", "version": 2}, "version 2 is newer"),
    ],
)
def test_only_a_known_kind_and_version_is_read(data, cause):
    with pytest.raises(FormatError, match=cause):
        versioned(data, "kind")


def test_an_optional_field_may_be_absent_but_not_of_another_type():
    assert field({}, "seed", int, optional=True) is None
    with pytest.raises(FormatError, match="whole number"):
        field({"seed": "7"}, "seed", int, optional=True)


@settings(fuzz, max_examples=50)
@given(st.lists(json_values, max_size=8), st.sampled_from([None, 2]), st.integers(0, 40))
def test_values_and_their_lines_survive_any_size_of_read(path, values, indent, blanks):
    values = [{"value": value} for value in values if "Infinity" not in json.dumps(value)]
    texts = [json.dumps(value, indent=indent) for value in values]
    content, expected = "", []
    for value, text in zip(values, texts, strict=True):
        expected.append((content.count("\n") + 1, value))
        content += text + "\n" * blanks
    path.write_text(content)
    assert list(read_json_lines(path, longest=max(map(len, texts), default=1))) == expected


@fuzz
@given(st.binary(max_size=40) | st.text('{}[]",:\\ \n01e-.null\ufeff', max_size=30).map(str.encode))
def test_any_bytes_give_their_json_or_our_error(path, content):
    path.write_bytes(content)
    with suppress(FormatError):
        value = read_json(path)
        text = content.decode(json.detect_encoding(content))
        assert value == json.loads(text.replace("\x1a", " ").strip().strip("\ufeff \n"))
