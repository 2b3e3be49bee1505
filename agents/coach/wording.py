"""The coach's findings in a player's words. The lines themselves are in `agents.words`."""

from agents.coach.findings import Hint, OpeningProspect, Prospect
from agents.coach.hints import coach_of
from agents.coach.review import Mistake
from agents.words import Words
from okey_env.okey101 import PENALTY, Meld

# Where the better move needs a sentence of its own.
_MISTAKES = {
    ("missed_finish", "declare"): "missed_declare",
    ("missed_take", "take_wider"): "missed_wider",
}


def say_hint(hint: Hint, language: str = "en") -> str:
    """For example: "Throw blue 2: you are 2 tiles from finishing and 14 unseen tiles help." """
    words = Words(language)
    key = f"hint_{hint.reason}"
    special = key + "_pairs" * hint.pairs + "_okey" * hint.okey_finish
    keys = [
        special if special in words.lines else key,
        *([f"aside_{hint.aside}"] * bool(hint.aside)),
    ]
    if hint.aside == "finishes" and hint.reason == "open":
        keys[0] = keys[0].replace("hint_open", "hint_open_to_finish")
    return _sentences(" ".join(words(key, **_facts(words, hint)) for key in keys))


def say_mistake(mistake: Mistake, language: str = "en") -> str:
    """What was played and what would have been better. It does not name the turn."""
    better, words = mistake.better, Words(language)
    kept = [words.tile(tile, better.okey) for tile in mistake.kept_useful]
    return _sentences(
        words(
            f"mistake_{_MISTAKES.get((mistake.kind, better.reason), mistake.kind)}",
            played=mistake.tile and words.as_object(mistake.tile, better.okey),
            left_distance=words.counted("tile_count", mistake.left.distance),
            left_helping=words.counted("tile_count", mistake.left.helping),
            kept=words.listed(kept, any_one=mistake.kind != "narrower"),
            penalty=PENALTY,
            better=say_hint(better, language),
            **_facts(words, better),
        )
    )


def say_cost(mistake: Mistake, language: str = "en") -> str:
    """For example: "Chance of winning: 41% → 29% (±4)"."""
    words, game = Words(language), mistake.position()
    if coach_of(game.rules).STAKES.measure == "payoffs":
        return words("cost_points", cost=round(mistake.cost), margin=round(mistake.margin))
    whose = words("cost_side" if game.partners else "cost_own")
    cost, margin = 100 * mistake.cost, 100 * mistake.margin
    if round(cost) == 0:
        return words("cost_slight", whose=whose)
    digits = int(round(cost) <= max(1, round(margin)))  # Rounding must not make it look like noise.
    before, cost = round(100 * mistake.chance, digits), round(cost, digits)
    numbers = {"before": before, "after": max(0, before - cost), "margin": max(0.1**digits, margin)}
    mark = words("decimal_mark")
    written = {name: f"{value:.{digits}f}".replace(".", mark) for name, value in numbers.items()}
    return words("cost_chance", whose=whose, **written)


def _facts(words: Words, hint: Hint) -> dict[str, object]:
    prospect = hint.prospect
    facts: dict[str, object] = {
        "tile": hint.tile and words.as_object(hint.tile, hint.okey),
        "discard": prospect.discard and words.as_object(prospect.discard, hint.okey),
        "steps": prospect.distance,
        "distance": words.counted("tile_count", prospect.distance),
        "count": prospect.helping,
        "helping": words.counted("helping", prospect.helping),
        "finish": words("hand_finish" + "_pairs" * hint.pairs + "_okey" * hint.okey_finish),
        "standing": _standing(words, prospect),
        "points": hint.points,
    }
    if (passed := hint.passed) is not None:
        facts |= {
            "offer": words.as_object(str(passed.discard), hint.okey),
            "offer_left": words.counted("tile_count", passed.distance),
        }
    if hint.table is None:
        return facts
    melds, tiles = hint.table.melds, hint.table.tiles
    return facts | {
        "melds": ", ".join(_meld(words, meld) for meld in melds),
        "value": sum(meld.value for meld in melds),
        "pairs": len(melds),
        "added": words.listed([words.as_object(tile, hint.okey) for tile in tiles]),
        "target": words(f"target_{melds[0].kind}", **_meld_facts(words, melds[0])),
    }


def _standing(words: Words, prospect: Prospect) -> str:
    if not isinstance(prospect, OpeningProspect):
        return words.counted("tiles_left", prospect.distance)
    if not (prospect.distance and prospect.pairs_short):
        return words("standing_ready")
    return words(
        "standing_pairs" if prospect.pairs_short == 1 else "standing",
        value=prospect.value,
        short=prospect.distance,
        pairs=prospect.pairs,
        opens=words.counted("opens", prospect.helping),
    )


def _meld(words: Words, meld: Meld) -> str:
    return words(f"meld_{meld.kind}", **_meld_facts(words, meld))


def _meld_facts(words: Words, meld: Meld) -> dict[str, str]:
    first, last = meld.faces[0], meld.faces[-1]
    return {
        "first": words.tile(first),
        "last": last[1:],
        "size": words(f"size_{min(4, len(meld))}"),
    }


def _sentences(text: str) -> str:
    # No tile's name begins with an i, the one letter that upper() gets wrong in Turkish.
    return ". ".join(sentence[0].upper() + sentence[1:] for sentence in text.split(". "))
