"""The facts on which a hint or a verdict rests, before they are put into words."""

from dataclasses import dataclass

MAX_GROUNDS = 3  # Each takes a sentence, and a player reads no more than three.


@dataclass(frozen=True)
class Ground:
    """One fact that speaks for a move or against it.

    Attributes:
        claim: What is claimed. The catalogs word it in the line `why_<claim>`.
        tile: The tile that is thrown, taken or left.
        rival: The tile that could be thrown instead.
        held: The tiles on a rack that the claim is about.
        wanted: The tiles that the move waits for.
        lost: The tiles that the move stops waiting for.
        number: A distance, a value of melds or a count, after the move.
        rival_number: The figure with which `number` is compared.
        points: What is at stake on the score sheet.
    """

    claim: str
    tile: str | None = None
    rival: str | None = None
    held: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    number: int = 0
    rival_number: int = 0
    points: int = 0
