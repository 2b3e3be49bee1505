"""The engine's catalogs, and the one way to translate."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import okey_env
from okey_env.util.errors import Refusal
from okey_env.util.words import LANGUAGES, Message, Words

ENGLISH, TURKISH = (Words(language).lines for language in LANGUAGES)
PREFIXES = {"Message": "", "refused": "move_", "refusal": "tiles_"}


def blanks(line):
    return {name for _, name, _, _ in Formatter().parse(line) if name}


def messages():
    """The key and the names of the values of each message that the engine spells out."""
    for path in Path(okey_env.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in PREFIXES:
                key, given = call.args[-1], {keyword.arg for keyword in call.keywords}
                if isinstance(key, ast.Constant) and None not in given:
                    yield PREFIXES[call.func.id] + key.value, given | {"how"}


def test_both_languages_have_the_same_lines():
    assert ENGLISH.keys() == TURKISH.keys()


def test_every_line_with_a_word_in_it_is_translated():
    same = [line for key, line in ENGLISH.items() if line == TURKISH[key]]
    assert [line for line in same if re.search(r"[a-z]", re.sub(r"\{.*?\}", "", line))] == []


def test_every_message_has_a_line_and_fills_its_blanks_in_both_languages():
    found = list(messages())
    assert len(found) > 50
    assert [key for key, given in found if blanks(ENGLISH[key] + TURKISH[key]) - given] == []


def test_no_line_holds_a_number_that_a_house_rule_changes():
    lines = [
        re.sub(r"Okey 101|101 Okey|101'", "", line)
        for line in (*ENGLISH.values(), *TURKISH.values())
    ]
    assert [line for line in lines if re.search(r"\b(101|202|404)\b", line)] == []


def test_a_message_inside_another_is_translated_too():
    cause = Refusal(Message("file_empty"))
    error = Refusal(Message("file_line", line=3, cause=cause))
    assert str(error) == "line 3: the file is empty"
    assert error.worded("tr").endswith(TURKISH["file_empty"])


def test_a_user_s_braces_stay_text():
    assert Words("en")("file_missing", name="{0} {name}") == '"{0} {name}" is missing'
    assert Refusal("{no key}").worded("tr") == "{no key}"


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="'en' or 'tr', not 'de'"):
        Words("de")
