"""The coach's findings in a player's words. The lines themselves are in `agents.words`."""

from agents.coach.hints import Hint
from agents.coach.review import Mistake
from agents.words import Words
from okey_env import DECLARE


def say_hint(hint: Hint, language: str = "en") -> str:
    """For example: "Throw blue 2: you are 2 tiles from finishing and 14 unseen tiles help." """
    words = Words(language)
    finish = words("hand_finish" + "_pairs" * hint.pairs + "_okey" * hint.okey_finish)
    return _sentences(words(f"hint_{hint.reason}", finish=finish, **_facts(words, hint)))


def say_mistake(mistake: Mistake, language: str = "en") -> str:
    """What was played and what would have been better. It does not name the turn."""
    better, words = mistake.better, Words(language)
    kept = [words.tile(tile, better.okey) for tile in mistake.kept_useful]
    return _sentences(
        words(
            "mistake_missed_declare" if better.action == DECLARE else f"mistake_{mistake.kind}",
            played=mistake.tile and words.as_object(mistake.tile, better.okey),
            left_distance=words.counted("tile_count", mistake.left.distance),
            left_helping=words.counted("tile_count", mistake.left.helping),
            kept=words.listed(kept, any_one=mistake.kind != "narrower"),
            **_facts(words, better),
        )
    )


def _facts(words: Words, hint: Hint) -> dict[str, object]:
    prospect = hint.prospect
    return {
        "tile": hint.tile and words.as_object(hint.tile, hint.okey),
        "discard": prospect.discard and words.as_object(prospect.discard, hint.okey),
        "steps": prospect.distance,
        "distance": words.counted("tile_count", prospect.distance),
        "count": prospect.helping,
        "helping": words.counted("helping", prospect.helping),
    }


def _sentences(text: str) -> str:
    # No tile's name begins with an i, the one letter that upper() gets wrong in Turkish.
    return ". ".join(sentence[0].upper() + sentence[1:] for sentence in text.split(". "))
