"""What a move leaves on the rack, as hints, reviews and advice report it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prospect:
    """A rack as it waits for the next turn.

    Attributes:
        discard: The tile thrown to get here, if any.
        distance: How many tiles the rack is from finishing. At 0 any tile finishes the hand, and
            none is listed as useful. For an open player in 101, the tiles left on the rack.
        useful: The tiles that lower the distance and still have an unseen copy. For an open player
            in 101, those that could go on the table at once.
        helping: How many unseen copies the useful tiles have in all.
    """

    discard: str | None
    distance: int
    useful: tuple[str, ...]
    helping: int

    @property
    def merit(self) -> tuple[int, int]:
        """A sort key: a nearer rack is better, and then one that more unseen tiles help."""
        return -self.distance, self.helping
