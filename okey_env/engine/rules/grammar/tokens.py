"""Typed text as colours, numbers, okeys and false jokers, each with the gap before it."""

import re
import unicodedata
from typing import Literal, NamedTuple

from okey_env.engine.rules.grammar.refusals import refusal
from okey_env.util.errors import TileError, short_repr

FALSE_JOKER = "J"

# A new Turkish word belongs in `colours.check_k` too, since beside it a K may mean kırmızı.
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
# Words that stand for a mark between tiles.
_LINKS = {"and": ",", "ve": ",", "to": "..", "through": "..", "ila": ".."}
# Characters that are read as a plainer one.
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
# The rest of an unknown word, with any number that follows it, to quote in a refusal.
_CHUNK = re.compile(r"[^\s,;]*(?:(?<=[a-z])[ -]*[0-9]+)?")
_STRUCK_OUT = 1  # The combining class of a line through a character, which must not be ignored.
_MAX_QUOTED_CHARS = 40


Kind = Literal["colour", "number", "okey", "joker"]


class Token(NamedTuple):
    """One word that names a tile or a part of one, with the gaps around it."""

    kind: Kind
    word: str  # In lower case, with no accents.
    before: str  # The spaces and marks on either side, each in its plainest form.
    after: str
    text: str  # All that was typed, of which this token is `start` to `end`.
    start: int
    end: int

    @property
    def letter(self) -> str:
        """The letter of a colour."""
        return _COLOURS[self.word]

    @property
    def number(self) -> int:
        """The value of a number. Three digits are enough to show that it is too large."""
        return int(self.word.lstrip("0")[:3] or 0)


def quoted(first: Token, last: Token) -> str:
    """Return the text from one token to another, with any bracket that the span would cut off."""
    start, end = first.start, last.end
    inside = first.text[start:end]
    unclosed = sum(map(inside.count, "([")) - sum(map(inside.count, ")]"))
    if unclosed < 0 and first.before.endswith("("):
        start -= 1
    if unclosed > 0 and last.after.startswith(")"):
        end += 1
    return short_repr(first.text[start:end], _MAX_QUOTED_CHARS)


def refused(cause: str, first: Token, last: Token) -> TileError:
    """Return a refusal that quotes the text from one token to another."""
    return refusal(cause, typed=quoted(first, last))


class _Text:
    """Typed text beside its `plain` form, which is what the patterns match."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        letters = [(letter, at) for at, char in enumerate(typed) for letter in _plain(char)]
        self.plain = "".join(letter for letter, _ in letters)
        # For each position in the plain text, and for its end, the position in the typed text.
        self.origins = [*(at for _, at in letters), len(typed)]

    def refusal(self, cause: str, start: int, end: int) -> TileError:
        """Return a refusal that quotes what was typed for a span of the plain text."""
        typed = self.typed[self.origins[start] : self.origins[end]]
        return refusal(cause, typed=short_repr(typed, _MAX_QUOTED_CHARS))

    def word_refusal(self, cause: str, at: int) -> TileError:
        """Return a refusal that quotes the whole word around a position in the plain text."""
        start = max(map(self.plain[:at].rfind, " \t\n,;")) + 1
        chunk = _CHUNK.match(self.plain, at)
        return self.refusal(cause, start, chunk.end() if chunk else at)


def tokens_of(typed: str) -> list[Token]:
    """Cut a text into tokens, or raise `TileError` at the first piece that is none."""
    text = _Text(typed)
    tokens: list[Token] = []
    gap = ""
    for piece in _PIECE.finditer(text.plain):
        word = piece["number"] or piece[0]
        if word in _LINKS:
            gap += _LINKS[word]
        elif piece["gap"]:
            gap += ";" if word in "/+" else word
        else:
            start, end = text.origins[piece.start()], text.origins[piece.end()]
            tokens.append(Token(_kind_of(piece, text), word, gap, "", typed, start, end))
            gap = ""
    if not tokens and gap.strip(" \t\n,;'()"):
        raise refusal("unknown", typed=short_repr(typed, _MAX_QUOTED_CHARS))
    gaps_after = [*(token.before for token in tokens[1:]), gap]
    return [token._replace(after=after) for token, after in zip(tokens, gaps_after, strict=False)]


def _kind_of(piece: re.Match[str], text: _Text) -> Kind:
    word = piece[0]
    if piece["joker"]:
        # "sahte" and "okey" are each a tile's name too, so only a space or a hyphen joins them.
        if re.fullmatch(r"sahte(?! *okey|-okey).*okey", word, re.DOTALL):
            raise text.refusal("sahte", piece.start(), piece.end())
        return "joker"
    if piece["okey"]:
        return "okey"
    if piece["number"]:
        return "number"
    if word in _COLOURS:
        return "colour"
    if word in ("s", "joker"):  # Each could mean two things, and has a refusal of its own.
        raise text.word_refusal(word, piece.start())
    raise text.word_refusal("unknown" if word.isalnum() else "mark", piece.start())


def _plain(character: str) -> str:
    """Return a character in lower case, without accents or invisible marks. İ, I and ı become i."""
    if unicodedata.category(character) in ("No", "Nl"):  # R1² is not R12.
        return character
    plain = ""
    for part in unicodedata.normalize("NFKD", character).lower():
        is_accent_or_invisible = unicodedata.category(part) in ("Mn", "Cf")
        if is_accent_or_invisible and unicodedata.combining(part) != _STRUCK_OUT:
            continue
        is_odd_space = part.isspace() and part not in "\t\n"
        plain += _ALIKE.get(part, " " if is_odd_space else part)
    return plain
