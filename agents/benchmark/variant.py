"""Which game a run plays, with which options, and where that seats the challenger."""

from typing import NamedTuple

from okey_env import Games
from okey_env.constants import SEATS
from okey_env.rules.rulesets import Ruleset, get_ruleset


class Variant(NamedTuple):
    game: str = "classic"
    partners: bool = False
    rising: bool = False

    @classmethod
    def checked(cls, game: str, partners: bool, rising: bool) -> "Variant":
        rules = get_ruleset(game)
        Games.dealt([], game=game, partners=partners, rising=rising)
        return cls(rules.name, bool(partners), bool(rising))

    @property
    def rules(self) -> Ruleset:
        return get_ruleset(self.game)

    @property
    def sides(self) -> int:
        """The challenger plays a deal once from each side: a seat, or two that face each other."""
        return SEATS // 2 if self.partners else SEATS

    @property
    def opponents(self) -> int:
        return SEATS - SEATS // self.sides

    def seats(self, side: int) -> range:
        return range(side, SEATS, self.sides)

    def deal(self, seeds: range) -> Games:
        return Games.dealt(seeds, game=self.game, partners=self.partners, rising=self.rising)
