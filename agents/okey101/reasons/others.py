"""`Others`: what the mover has seen of the other seats, and what that puts at risk."""

from typing import NamedTuple

from agents.grounds import Ground
from okey_env.engine.turns import SEATS
from okey_env.okey101 import View

NEARLY_OUT = 3  # An open seat with so few tiles may finish in its next turn.


class Others(NamedTuple):
    """The defaults say that nothing is known, as is the case for a typed hand.

    Attributes:
        last_thrown: Before a draw, the previous seat's discard, whether or not it may be taken.
        opponent_tiles: The smallest rack among the open opponents, if there are any.
        partner_tiles: The partner's rack, if there is a partner who is open.
    """

    last_thrown: str | None = None
    thrown_by_next: tuple[str, ...] = ()
    next_is_closed: bool = False
    has_closed_opponent: bool = False
    opponent_tiles: int | None = None
    partner_tiles: int | None = None
    stock_size: int | None = None

    @classmethod
    def of(cls, view: View) -> "Others":
        following, opposite, previous = ((view.seat + step) % SEATS for step in range(1, SEATS))
        opponents = [following, previous] if view.partners else [following, opposite, previous]
        open_racks = [view.rack_sizes[seat] for seat in opponents if view.opened[seat]]
        partner_is_open = view.partners and view.opened[opposite]
        return cls(
            last_thrown=None if view.must_discard else view.piles[previous][-1],
            thrown_by_next=view.piles[following],
            next_is_closed=not view.opened[following],
            has_closed_opponent=len(open_racks) < len(opponents),
            opponent_tiles=min(open_racks, default=None),
            partner_tiles=view.rack_sizes[opposite] if partner_is_open else None,
            stock_size=view.stock_size,
        )

    def risk_of_staying_closed(self, view: View) -> Ground:
        """Return what a closed rack scores, with the most pressing sign that the hand may end."""
        points = view.variant.unopened
        if self.opponent_tiles is not None and self.opponent_tiles <= NEARLY_OUT:
            return Ground("opponent_near", number=self.opponent_tiles, points=points)
        if self.stock_size is not None and self.stock_size < SEATS:
            return Ground("last_chance", points=points)
        return Ground("closed_risk", points=points)
