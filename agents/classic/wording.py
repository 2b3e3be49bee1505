"""The findings of the classic coach as sentences."""

from agents.classic.findings import ClassicHint
from agents.common.findings import Candidate, Cost, Hint
from agents.words import Words

# These mistakes have a sentence of their own, by their kind and the better move's reason.
_SPECIAL_MISTAKES = {
    ("missed_finish", "declare"): "missed_declare",
    ("missed_take", "take_wider"): "missed_wider",
    ("lesser_finish", "take_to_finish"): "missed_okey_finish",
}


def say_hint(words: Words, hint: ClassicHint) -> str:
    move = words(f"hint_{hint.reason}", **_facts(words, hint))
    return words.with_grounds(move, hint.grounds, hint.okey)


def say_mistake(words: Words, found: Candidate, played_tile: str | None) -> str:
    okey = found.better.okey
    line = _SPECIAL_MISTAKES.get((found.kind, found.better.reason), found.kind)
    kept = [words.tile(tile, okey) for tile in found.kept_useful]
    return words(
        f"mistake_{line}",
        played=played_tile and words.as_object(played_tile, okey),
        left_distance=words.counted("tile_count", found.left.distance),
        left_helping=words.counted("tile_count", found.left.helping),
        kept=words.listed(kept, any_one=found.kind != "narrower"),
        **_facts(words, found.better),
    )


def say_cost(words: Words, kind: str, cost: Cost, partners: bool) -> str:
    """Return the chance of winning after the better move and after the played one."""
    if kind == "lesser_finish":  # The hand is won either way.
        return words("cost_doubling")
    whose = words("cost_side" if partners else "cost_own")
    lost = 100 * cost.mean
    margin = 100 * cost.margin
    if round(lost) <= 0:  # A sure mistake is marked even where the rollouts found no loss.
        return words("cost_slight", whose=whose)
    # Show a decimal where whole numbers would make the loss look like noise.
    decimals = 1 if round(lost) <= max(1, round(margin)) else 0

    def written(percent: float) -> str:
        return f"{percent:.{decimals}f}".replace(".", words("decimal_mark"))

    before = round(100 * cost.chance, decimals)
    return words(
        "cost_chance",
        whose=whose,
        before=written(before),
        after=written(max(0, before - round(lost, decimals))),
        margin=written(max(0.1**decimals, margin)),
    )


def _facts(words: Words, hint: Hint) -> dict[str, object]:
    """Return the values that a line about this move may name."""
    prospect = hint.prospect
    finish = "hand_finish"
    if hint.pairs:
        finish += "_pairs"
    if hint.okey_finish:
        finish += "_okey"
    return {
        "tile": hint.tile and words.as_object(hint.tile, hint.okey),
        "discard": prospect.discard and words.as_object(prospect.discard, hint.okey),
        "steps": prospect.distance,
        "distance": words.counted("tile_count", prospect.distance),
        "count": prospect.helping,
        "useful": words.one_of(prospect.useful, hint.okey),
        "finish": words(finish),
    }
