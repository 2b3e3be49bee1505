import sys

import numpy as np
import pytest
from plain_players import drawer, taker

from okey_env import DRAW, Agent, AgentError, Game, Games, make_agent
from okey_env.engine.runtime.agent import make_opponents


class Lowest(Agent):
    def act(self, views, rng):
        return views.action_mask.argmax(axis=1)


class Answering(Agent):
    def __init__(self, answer):
        self.answer = answer

    def act(self, views, rng):
        return self.answer(len(views))


def test_every_kind_of_spec_makes_an_agent():
    view, agent = Game(seed=1).view(), Lowest()
    assert make_agent(agent) is agent
    for spec, name in [
        (Lowest, "Lowest"),
        (drawer, "drawer"),
        ("plain_players:taker", "plain_players:taker"),
    ]:
        assert make_agent(spec).name == name
        assert make_agent(spec).choose(view) == view.legal_actions[0]


def test_an_existing_path_wins_over_an_import(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("okey_env.engine.runtime.agent._LOAD_FILE", "agents.classic.bots:stand_in")
    monkeypatch.setattr("agents.classic.bots.stand_in", lambda *_: Lowest(), raising=False)
    (tmp_path / "plain_players:taker").touch()
    assert isinstance(make_agent("plain_players:taker"), Lowest)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("Normal", "unknown agent 'Normal': use random, easy, normal, hard, expert"),
        ("", "unknown agent"),
        ("x" * 100_000, "unknown agent"),
        ("a\0b", "unknown agent"),
        ("no_such_module:bot", "No module named 'no_such_module'"),
        ("plain_players:nobody", "has no attribute 'nobody'"),
        ("plain_players:FINISHED", "is not an agent"),
        (Answering, "cannot create agent Answering"),
        (None, "None is not an agent"),
    ],
    ids=lambda value: str(value)[:20].replace("\0", ""),
)
def test_a_bad_spec_is_refused_with_the_cause(spec, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        make_agent(spec)
    assert len(str(caught.value)) < 400


def test_a_file_that_hides_our_agents_package_is_named(tmp_path, monkeypatch):
    (tmp_path / "agents.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "agents")
    with pytest.raises(ValueError, match=r"agents\.py hides Okey's own"):
        make_agent("normal")


def test_opponents_are_one_spec_or_three():
    assert [agent.name for agent in make_opponents("easy")] == ["easy"] * 3
    mixed = make_opponents(["hard", taker, "random"])
    assert [agent.name for agent in mixed] == ["hard", "taker", "random"]
    for count in (0, 2, 4):
        with pytest.raises(ValueError, match=f"one opponent or three, not {count}"):
            make_opponents(["easy"] * count)


BATCHED_RUBBISH = {
    "none": lambda count: None,
    "scalar": lambda count: 3,
    "text": lambda count: ["R1"] * count,
    "short": lambda count: np.zeros(count - 1, int),
    "long": lambda count: np.zeros(count + 1, int),
    "column": lambda count: np.zeros((count, 1), int),
    "ragged": lambda count: [[1], [1, 2]],
    "floats": lambda count: np.zeros(count),
    "truths": lambda count: np.ones(count, bool),
    "negative": lambda count: np.full(count, -1),
    "past the end": lambda count: np.full(count, 56),
    "wraps a shift": lambda count: np.arange(count) + 64,
    "wraps an integer": lambda count: np.full(count, 2**64 - 1, np.uint64),
    "huge": lambda count: [2**80] * count,
    "masked": lambda count: np.full(count, DRAW),
    "raises": lambda count: 1 / 0,
    "exits": sys.exit,
}
RUBBISH = {name: Answering(answer) for name, answer in BATCHED_RUBBISH.items()} | {
    f"function: {answer!r}": make_agent(lambda view, answer=answer: answer)
    for answer in (None, -1, 56, 2**80, 1.0, True, "R1", [1], DRAW)
}


@pytest.mark.parametrize("agent", RUBBISH.values(), ids=RUBBISH)
def test_rubbish_from_an_agent_is_an_agent_error_and_moves_nothing(agent):
    with pytest.raises(AgentError, match=f"agent {agent.name} "):
        agent.choose(Game(seed=1).view())
    games = Games.dealt(range(3))
    before = games.packed.tobytes()
    with pytest.raises(AgentError, match=f"agent {agent.name} ") as caught:
        games.play_out(agent, np.random.default_rng(0))
    assert games.packed.tobytes() == before
    assert (caught.value.agent, caught.value.game.moves) == (agent.name, ())


@pytest.mark.parametrize("failure", [lambda: DRAW, lambda: 1 / 0])
def test_the_error_holds_the_hand_on_which_the_agent_failed(failure):
    def bot(view):
        return failure() if view == Game(seed=2).view() else drawer(view)

    with pytest.raises(AgentError) as caught:
        Games.dealt(range(4)).play_out(bot, np.random.default_rng(0))
    assert caught.value.game.seed == 2


@pytest.mark.parametrize("form", [list, tuple, np.uint8, lambda a: np.repeat(a, 2)[::2]])
def test_any_integer_sequence_is_an_answer(form):
    class Formed(Lowest):
        def act(self, views, rng):
            return form(super().act(views, rng))

    games = Games.dealt(range(3))
    games.play_out(Formed(), np.random.default_rng(0))
    assert [len(game.moves) for game in games] == [97] * 3


def test_agents_sit_in_playing_order_and_keep_only_their_own_views():
    class Keeper(Lowest):
        def __init__(self):
            self.kept = []

        def act(self, views, rng):
            self.kept.append(views)
            return super().act(views, rng)

    keepers = [Keeper() for _ in range(4)]
    Games.dealt(range(3)).seating(lead=2).play(keepers, np.random.default_rng(0))
    seats = [{view.seat for views in keeper.kept for view in views} for keeper in keepers]
    assert seats == [{3}, {0}, {1}, {2}]


def test_an_interrupt_is_not_blamed_on_the_agent():
    def interrupted(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_agent(interrupted).choose(Game(seed=1).view())


def test_only_the_mover_is_asked():
    with pytest.raises(ValueError, match="seat 1 has no move"):
        make_agent("hard").choose(Game(seed=1).view(1))
    with pytest.raises(TypeError, match="expected a View"):
        make_agent("hard").choose(Game(seed=1))
