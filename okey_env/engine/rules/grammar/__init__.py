"""The grammar of typed tiles, in Turkish and English. What it does not account for is refused.

    hand    = (stretch | okey | joker | tile "(" note ")") ...
    stretch = colour numbers | numbers colour
    numbers = number ((" " | "," | "-" | "..") number) ...

Reading has three steps, each in its own module. `tokens` cuts the text into words and the gaps
between them. `colours` gives each number its colour. `marks` reads the dashes, dots and brackets.
"""

from collections.abc import Iterable

from okey_env.engine.rules.grammar.colours import check_k, coloured
from okey_env.engine.rules.grammar.marks import with_marks_read
from okey_env.engine.rules.grammar.tokens import tokens_of


def read(text: str, okey: str | None) -> list[str]:
    """Return the tiles in a text, in our notation. `okey` is the wild tile's face, if known."""
    tokens = tokens_of(text)
    tiles = coloured(tokens, okey)
    check_k([tokens])
    return with_marks_read(tiles, okey)


def check_together(texts: Iterable[str]) -> None:
    """Refuse a K in one of a person's texts that the others show to be kırmızı."""
    check_k([tokens_of(text) for text in texts])
