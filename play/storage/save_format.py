"""A save's stored form. Members that later versions of Okey added are optional."""

import re
from typing import Any, NamedTuple

from okey_env import records
from okey_env.errors import brief
from okey_env.files import FormatError, field, versioned
from okey_env.rules.rulesets import get_ruleset
from play.session.sitting import Sitting
from play.storage.settings import GAMES

FORMAT = "okey-save"
_NAME = re.compile(r"[0-9A-Za-z-]{1,64}")


class Save(NamedTuple):
    sitting: Sitting
    parked: Sitting | None = None  # The match that waits while `sitting` is practised.

    @property
    def main(self) -> Sitting:
        return self.parked or self.sitting

    def to_data(self) -> dict[str, Any]:
        data = {"format": FORMAT, "version": 1, **_sitting_data(self.main)}
        if self.parked and not self.sitting.over:
            data["practising"] = _sitting_data(self.sitting)
        return data

    @classmethod
    def from_data(cls, stored: object) -> "Save":
        """Replay a save, checking all of it. Raises `FormatError`."""
        data = versioned(stored, FORMAT)
        main, practised = _read_sitting(data), field(data, "practising", dict, optional=True)
        return cls(main) if practised is None else cls(_read_sitting(practised), main)


def _sitting_data(sitting: Sitting) -> dict[str, Any]:
    data: dict[str, Any] = {"name": sitting.name, "opponents": list(sitting.opponents)}
    data |= {"practice": sitting.practice, **sitting.table_data()}
    if sitting.match is not None:
        return data | {"match": sitting.match.to_data()}
    return data | {"seat": sitting.seat, "hand": records.to_data(sitting.game)}


def _read_sitting(data: dict[str, Any]) -> Sitting:
    opponents = tuple(field(data, "opponents", list))
    if len(opponents) != 3 or not all(isinstance(spec, str) for spec in opponents):
        raise FormatError('"opponents" must be three names')
    if "match" in data:
        match = field(data, "match", dict)
        rules = match.get("rules", "classic")
        if rules not in GAMES:
            raise FormatError(
                f"the match's rules are {brief(rules)}, which this Okey does not play"
            )
        sitting = Sitting.begin(get_ruleset(rules).match_class.from_data(match), opponents)
    elif (seat := field(data, "seat", int)) in range(4):
        sitting = Sitting.begin(records.from_data(data.get("hand")).game, opponents, seat)
    else:
        raise FormatError('"seat" must be from 0 to 3')
    sitting.name, sitting.practice = field(data, "name", str), field(data, "practice", bool)
    if not _NAME.fullmatch(sitting.name):
        raise FormatError('"name" must be letters, digits and dashes')
    sitting.restore(data)
    return sitting
