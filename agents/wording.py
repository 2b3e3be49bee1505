"""The coach's findings in a player's words. The lines themselves are in `agents.words`."""

from agents.common.findings import Candidate, Cost, Hint
from agents.games import GAME_PARTS
from agents.review import Mistake
from agents.words import Words


def say_hint(hint: Hint, language: str = "en") -> str:
    """Return a hint as sentences, such as "Throw blue 2: nothing on your rack goes with it"."""
    words = Words(language)
    return words.capitalised(GAME_PARTS[hint.game_name].wording.say_hint(words, hint))


def say_mistake(mistake: Mistake, language: str = "en") -> str:
    """Return what was played and what would have been better, without naming the turn."""
    wording = GAME_PARTS[mistake.better.game_name].wording
    found = Candidate(
        mistake.kind, mistake.better, mistake.left, mistake.kept_useful, grounds=mistake.grounds
    )
    words = Words(language)
    return words.capitalised(wording.say_mistake(words, found, mistake.tile))


def say_cost(mistake: Mistake, language: str = "en") -> str:
    """Return what a mistake cost, such as "Chance of winning: 41% → 29% (±4)"."""
    wording = GAME_PARTS[mistake.better.game_name].wording
    cost = Cost(mistake.cost, mistake.margin, mistake.chance, mistake.penalty)
    return wording.say_cost(Words(language), mistake.kind, cost, mistake.position().partners)
