"""Four `expert` play whole hands. It uses only what 0.2 had, so that `earlier` can run it there."""

from collections.abc import Callable
from functools import partial
from itertools import count

from okey_env import Games, make_agent

HANDS = 1024


def expert_hands(game_name: str) -> Callable[[], int]:
    expert, seeds = make_agent("expert", game_name), count()
    Games(4, 0, game=game_name).play_out(expert)

    def play() -> int:
        Games(HANDS, next(seeds), game=game_name).play_out(expert)
        return HANDS

    return play


JOBS = {
    "Hands of four expert": partial(expert_hands, "classic"),
    "101: hands of four expert": partial(expert_hands, "101"),
}
