"""In 101, the sort, Add all and the question before a throw see every finish that a hint sees."""

import pytest
from window_101 import OKEY, OPENING, board_melds, staged

from agents.coach import hint
from agents.okey101.finishing import finishing_turn
from okey_env import okey101
from okey_env.records import positions
from play.games import begin, presenter_of
from play.session.moves import RefusedError

# The best opening by value strands R2 and R3.
STRANDED = f"R11 R12 R13 Y11 B11 K11 K7 K8 K9 B1 B2 B3 Y7 Y8 Y9 R5 Y5 B5 R2 R3 {OKEY} B10"
LAID = f"{OPENING}, B1 B2 B3, K7 K8 K9"


@pytest.mark.parametrize(
    ("rack", "moves"), [(STRANDED, []), (f"{LAID} Y13 B13 K13 R2 R3 {OKEY} Y1", [f"lay {LAID}"])]
)
def test_the_sort_finishes(sit, rack, moves):
    player = sit(game=staged(rack, moves=moves))
    player.push("sort_melds", "open_melds")
    assert len(player.session.hand) == 1


def test_of_two_finishes_the_sort_and_the_question_choose_the_hints(sit):
    player = sit(game=staged(STRANDED.replace("B10", "R10")))  # R10 or R13 may be spare.
    player.push("hint", "sort_melds")
    hinted = player.table.hints.hint
    assert sorted(map(str, player.session.arranged_melds("melds"))) == sorted(
        map(str, hinted.table.melds)
    )
    player.click(player.at("R2"), times=2)
    player.push("finish")
    assert player.session.moves[0] == hinted.move


def test_a_throw_that_gives_up_a_finish_asks_and_can_make_it(sit):
    player = sit(game=staged(STRANDED))
    player.click(player.at("B10"), times=2)
    assert "You can finish now" in player.lines()
    player.keys("return")
    assert player.game.outcome.winner == 0
    player.check_table()


def test_the_reviews_card_shows_a_missed_finish_as_its_melds():
    melds, loose = presenter_of("101").advised_groups(staged(STRANDED).view())
    assert (sum(map(len, melds)), loose) == (21, [["B10"]])


def test_add_all_takes_no_tile_that_the_finish_needs(sit):
    player = sit(game=staged(f"{LAID} K10 R10 B10 Y9 R4 R5 R6", moves=[f"lay {LAID}"]))
    player.push("add_all", "sort_melds", "open_melds")
    assert len(player.session.hand) == 1
    player = sit(game=staged(f"{LAID} B4 R4 Y4 K2 K3 K4 Y1", moves=[f"lay {LAID}"]))
    player.push("add_all")
    assert (board_melds(player)[3], "You can finish" in player.table.status()) == (
        "B1 B2 B3",
        True,
    )


@pytest.mark.parametrize("rules", [{}, {"swaps": "any", "add_limit": 2}])
def test_the_buttons_alone_make_every_finish_that_there_is(rules):
    games, finished = okey101.Games(25, seed=0, **rules), 0
    games.play_out("hard", 0)
    for game in (at for number in range(len(games)) for at in [*positions(games[number])][-12:-1]):
        if not (game.view().must_discard and finishing_turn(game.view())):
            continue
        session, by_hints = begin(game, ("easy",) * 3, game.seat), game.clone()
        asked = begin(game.clone(), ("easy",) * 3, game.seat)
        asked.finish()
        while by_hints.outcome is None:
            by_hints.play(hint(by_hints.view()).move)
        assert asked.game.transcript == by_hints.transcript
        for form in ("melds", "pairs") * 3:
            for press in (
                session.add_all,
                lambda form=form, s=session: (s.sort(form), s.lay(form)),
            ):
                try:
                    if len(session.hand) > 1:
                        press()
                except RefusedError:
                    pass
        assert len(session.hand) == 1, finishing_turn(game.view())
        finished += 1
    assert finished > 10
