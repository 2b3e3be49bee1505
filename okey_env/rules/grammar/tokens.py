"""Typed text as colours, numbers, okeys and false jokers, each with the gap before it."""

import re
import unicodedata
from typing import Literal, NamedTuple

from okey_env.errors import TileError, brief
from okey_env.rules.grammar.refusals import refusal

FALSE_JOKER = "J"
TURKISH_COLOURS = {"R": "kırmızı", "Y": "sarı", "B": "mavi", "K": "siyah"}

_COLOURS = {
    word: letter
    for letter, words in {
        "R": "r red kirmizi",
        "Y": "y yellow sari",
        "B": "b blue m mavi",
        "K": "k black siyah kara",
    }.items()
    for word in words.split()
}
_LINKS = {"and": ",", "ve": ",", "to": "..", "through": "..", "ila": ".."}
_ALIKE = {
    character: plain
    for plain, characters in {
        "i": "ı",
        "-": "‐‑‒–—−",
        "\n": "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029",
        "'": '"“”‘’',
        "(": "[",
        ")": "]",
        ":": "=",
        ";": "|•",
        "★": "☆⭐",
    }.items()
    for character in characters
}
_PIECE = re.compile(
    r"(?P<joker>(?:(?:sahte|false|fake)[\s-]*(?:okey|joker)|sahte|j)(?![a-z0-9])|[★*])"
    r"|(?P<okey>okey(?![a-z0-9]))"
    r"|(?P<number>[0-9]+)(?:'?l[iu](?![a-z]))?"  # Turkish calls a seven "7'li".
    r"|(?P<word>[a-z]+)"
    r"|(?P<gap>[\s,;'().:-]|(?<=\s)[/+](?=\s))"
    r"|.",
)
_CHUNK = re.compile(r"[^\s,;]*(?:(?<=[a-z])[ -]*[0-9]+)?")
_STRUCK_OUT = 1  # The combining class of a line through a character.


class Token(NamedTuple):
    kind: Literal["colour", "number", "okey", "joker"]
    word: str  # In lower case, with no accents.
    before: str  # The spaces and marks on either side, each in its plainest form.
    after: str
    text: str  # All that was typed, of which this token is `start` to `end`.
    start: int
    end: int

    @property
    def letter(self) -> str:
        return _COLOURS[self.word]

    @property
    def number(self) -> int:
        return int(self.word.lstrip("0")[:3] or 0)


def quoted(first: Token, last: Token) -> str:
    """The text from one token to another, with any bracket that the span would cut in half."""
    inside = first.text[first.start : last.end]
    opened = sum(map(inside.count, "([")) - sum(map(inside.count, ")]"))
    start = first.start - (opened < 0 and first.before.endswith("("))
    return brief(first.text[start : last.end + (opened > 0 and last.after.startswith(")"))], 40)


def refused(cause: str, first: Token, last: Token) -> TileError:
    return refusal(cause, typed=quoted(first, last))


def tokens_of(text: str) -> list[Token]:
    letters = [(plain, at) for at, typed in enumerate(text) for plain in _plain(typed)]
    plain = "".join(letter for letter, _ in letters)
    origin = [*(at for _, at in letters), len(text)]

    def unread(cause: str, at: int) -> TileError:
        start = max(map(plain[:at].rfind, " \t\n,;")) + 1
        chunk = _CHUNK.match(plain, at)
        end = chunk.end() if chunk else at
        return refusal(cause, typed=brief(text[origin[start] : origin[end]], 40))

    found: list[tuple[Literal["colour", "number", "okey", "joker"], str, int, int]] = []
    gaps = [""]
    for piece in _PIECE.finditer(plain):
        word, start, end = piece["number"] or piece[0], origin[piece.start()], origin[piece.end()]
        if piece["gap"] or word in _LINKS:
            gaps[-1] += _LINKS.get(word, ";" if word in "/+" else word)
            continue
        if piece["joker"]:
            # "sahte" and "okey" are each a tile's name too, so only a space or a hyphen joins them.
            if re.fullmatch(r"sahte(?! *okey|-okey).*okey", word, re.DOTALL):
                raise refusal("sahte", typed=brief(text[start:end], 40))
            found.append(("joker", word, start, end))
        elif piece["okey"] or piece["number"]:
            found.append(("okey" if piece["okey"] else "number", word, start, end))
        elif word in _COLOURS:
            found.append(("colour", word, start, end))
        elif word in ("s", "joker"):
            raise unread(word, piece.start())
        else:
            raise unread("unknown" if word.isalnum() else "mark", piece.start())
        gaps.append("")
    if not found and gaps[0].strip(" \t\n,;'()"):
        raise refusal("unknown", typed=brief(text, 40))
    return [
        Token(kind, word, before, after, text, start, end)
        for (kind, word, start, end), before, after in zip(found, gaps, gaps[1:], strict=False)
    ]


def _plain(character: str) -> str:
    """Lower case with no accents or invisible marks, so that İ, I and ı are all i."""
    if unicodedata.category(character) in ("No", "Nl"):  # R1² is not R12.
        return character
    parts = unicodedata.normalize("NFKD", character).lower()
    return "".join(
        _ALIKE.get(part, " " if part.isspace() and part not in "\t\n" else part)
        for part in parts
        if unicodedata.category(part) not in ("Mn", "Cf")
        or unicodedata.combining(part) == _STRUCK_OUT
    )
