"""The findings of 101's coach as sentences."""

from typing import cast

from agents.common.findings import Candidate, Cost
from agents.okey101.findings import Hint101, TablePlay
from agents.words import Words
from okey_env.okey101 import Meld


def say_hint(words: Words, hint: Hint101) -> str:
    move = words(_line_for(words, "hint", hint), **_facts(words, hint))
    return words.with_grounds(move, hint.grounds, hint.okey)


def say_mistake(words: Words, found: Candidate, played_tile: str | None) -> str:
    """Return what was played, what that lost, and the better move."""
    better = cast(Hint101, found.better)
    played = played_tile and words.as_object(played_tile, better.okey)
    what = words(f"mistake_{found.kind}", played=played, **_facts(words, better))
    instead = words(_line_for(words, "better", better), **_facts(words, better))
    closing = "better_to_finish" if better.aside == "finishes" else "better"
    return f"{words.with_grounds(what, found.grounds, better.okey)} {words(closing, move=instead)}"


def say_cost(words: Words, kind: str, cost: Cost, partners: bool) -> str:
    """Return the cost in points. A penalty is known exactly, so only the rest is an estimate."""
    rest = round(cost.mean) - cost.penalty
    margin = round(cost.margin)
    if cost.penalty:
        line = "cost_penalty_and_more" if rest > margin else "cost_penalty"
        return words(line, penalty=cost.penalty, cost=rest, margin=margin)
    return words("cost_points", cost=rest, margin=margin)


def _line_for(words: Words, prefix: str, hint: Hint101) -> str:
    """Return the most particular line that the catalog has for a move."""
    key = f"{prefix}_{hint.reason}"
    if hint.okey_finish and f"{key}_okey" in words.lines:
        return f"{key}_okey"
    if hint.pairs and f"{key}_pairs" in words.lines:
        return f"{key}_pairs"
    if key in words.lines:
        return key
    verb, *_ = hint.reason.split("_")
    return f"{prefix}_{verb}"


def _facts(words: Words, hint: Hint101) -> dict[str, object]:
    """Return the values that a line about this move may name."""
    facts: dict[str, object] = {
        "tile": hint.tile and words.as_object(hint.tile, hint.okey),
        "points": hint.points,
    }
    if hint.table:
        facts |= _table_facts(words, hint.table, hint.okey)
    return facts


def _table_facts(words: Words, table: TablePlay, okey: str) -> dict[str, object]:
    melds = table.melds
    return {
        "melds": ", ".join(_say_meld(words, "meld", meld) for meld in melds),
        "value": sum(meld.value for meld in melds),
        "pairs": len(melds),
        "added": words.all_of(table.tiles, okey, as_object=True),
        "target": _say_meld(words, "target", melds[0]),
    }


def _say_meld(words: Words, role: str, meld: Meld) -> str:
    """Name a meld, as a "meld" that is laid or as the "target" of an add or a swap."""
    return words(
        f"{role}_{meld.kind}",
        first=words.tile(meld.faces[0]),
        last=meld.faces[-1][1:],
        size=words(f"size_{min(4, len(meld))}"),
    )
