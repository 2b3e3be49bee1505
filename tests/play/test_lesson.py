"""The first lesson of each game, and its offer."""

import pytest

from play.games import GAMES

each_game = pytest.mark.parametrize("game_name", GAMES)


def offered(player):
    return "lesson" in [button.name for button in player.table.buttons()]


@each_game
def test_doing_what_is_framed_wins_the_lesson_and_leaves_no_trace(sit, tmp_path, game_name):
    player = sit(tmp_path, flags=f"--game {game_name}", newcomer=True)
    table, files = player.table, {path: path.read_bytes() for path in tmp_path.glob("*.json")}
    player.push("lesson")
    steps = player.table.tutor.progress[1]
    for step in range(1, steps):
        assert player.table.caption() == f"Lesson, step {step} of {steps}"
        assert player.table.scene().pointers
        player.follow_the_lesson()
        player.check_table()
    assert (player.game.outcome.winner, player.screen) == (0, "LessonScreen")
    assert not any(getattr(player.game.outcome, "penalties", ()))
    player.push("lesson_play")
    assert (player.table, offered(player)) == (table, False)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.json")} == files


def test_another_move_is_refused_and_one_taken_back_is_asked_for_again(sit):
    player = sit(flags="--game 101")
    player.push("how_to_play", "lesson", "lesson_next", "sort_melds")
    player.throw("K12")
    assert (player.session.moves, "framed in blue" in player.table.status()) == ((), True)
    while player.table.tutor.step.line != "lesson_add":
        player.follow_the_lesson()
    player.keys("u")
    assert player.table.tutor.step.line == "lesson_open"
    player.keys("escape")
    assert player.screen == "TableScreen"


@pytest.mark.parametrize("answer", ["no_lesson", "escape", "a move", "quitting"])
def test_it_is_offered_once_and_never_holds_up_play(sit, tmp_path, answer):
    player = sit(tmp_path, newcomer=True)
    assert offered(player)
    if answer == "a move":
        player.throw(player.session.hand[0])
    elif answer != "quitting":
        player.keys(answer) if answer == "escape" else player.push(answer)
    assert offered(player) == (answer == "quitting")
    player.close()
    (tmp_path / "save.json").unlink()
    player = sit(tmp_path, newcomer=True)
    assert not offered(player)
    player.push("new_game", "game:101", "start_match")
    assert offered(player)


@each_game
def test_whoever_has_a_saved_game_is_not_asked(sit, tmp_path, game_name):
    sit(tmp_path, seed=1).close()
    assert not offered(sit(tmp_path, flags=f"--game {game_name}", newcomer=True))


def test_the_classic_lesson_throws_only_lone_tiles_and_ends_with_every_meld_marked(sit):
    player = sit(newcomer=True)
    player.push("lesson")
    while player.table.tutor.step.move != "declare":
        step, session = player.table.tutor.step, player.session
        if step.line.startswith("lesson_throw"):
            _, (*_, lone_tiles) = session.presenter.best_groups(session.view, "melds")
            assert step.move in lone_tiles
        if step.line == "lesson_joker":
            assert "J R10 R11" in player.row()
        player.follow_the_lesson()
    assert sum(len(mark.slots) for mark in player.table.scene().marks) == 14
