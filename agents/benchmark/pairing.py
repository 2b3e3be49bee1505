"""Who sits at a benchmark's table, and in which seats they play each deal."""

from collections.abc import Sequence
from typing import NamedTuple

from agents.benchmark.entrants import Entrant
from okey_env.engine.rules.variant import Variant
from okey_env.engine.runtime.agent import AgentSpec, AgentSpecs
from okey_env.engine.turns import SEATS

_OTHER_SEATS = SEATS - 1


class Pairing(NamedTuple):
    """A challenger and its field. Each deal is played once in each seating.

    In seating `n` the challenger is at seat `n`. A mixed field follows in playing order, so that
    with partners its second agent is the challenger's partner. Against a field of one agent, the
    challenger is its own partner, and two seatings are all that differ.
    """

    challenger: Entrant
    field: tuple[Entrant, ...]  # One agent for all of the other seats, or three at a mixed table.
    variant: Variant

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return (self.challenger, *self.field)

    @property
    def is_mixed(self) -> bool:
        return len(self.field) > 1

    @property
    def field_name(self) -> str:
        return ", ".join(entrant.name for entrant in self.field)

    @property
    def sides(self) -> int:
        """How many compete for a hand: four players, or two pairs of partners."""
        return SEATS // 2 if self.variant.partners else SEATS

    @property
    def opponent_count(self) -> int:
        return SEATS - SEATS // self.sides

    @property
    def seatings(self) -> int:
        return SEATS if self.is_mixed else self.sides

    def challenger_seats(self, seating: int) -> range:
        return range(seating, SEATS, self.seatings)

    def entrant_indices(self, seating: int) -> list[int]:
        """Return who sits at each seat, as indices into `entrants`."""
        if self.is_mixed:
            return [(seat - seating) % SEATS for seat in range(SEATS)]
        return [0 if seat in self.challenger_seats(seating) else 1 for seat in range(SEATS)]


def field_specs(field: AgentSpecs, variant: Variant) -> list[AgentSpec]:
    """Return one spec for a plain field, or three for a mixed table.

    A list names the other seats as the environments' `opponents` does: three in playing order, or
    one for all three.
    """
    if isinstance(field, str) or not isinstance(field, Sequence):
        return [field]
    if len(field) not in (1, _OTHER_SEATS):
        raise ValueError(f"give one opponent or three, not {len(field)}")
    specs = list(field) * (_OTHER_SEATS // len(field))
    is_plain = not variant.partners and all(spec == specs[0] for spec in specs)
    return specs[:1] if is_plain else specs
