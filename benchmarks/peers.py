"""Other tile and card games, each on the fastest path that builds an observation and a mask.

Like those in workloads.py, each function returns a job, which does some work and says how much.
"""

import random
from typing import Any

from benchmarks.workloads import Job


def open_spiel_steps() -> Job:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("gin_rummy")
    observation, choose = make_observation(game), random.Random(0).choice

    def play_a_hand() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            # Cards are dealt evenly, so a chance node can skip the slower chance_outcomes().
            if not state.is_chance_node():
                observation.set_from(state, state.current_player())
                state.legal_actions_mask()
                steps += 1
            state.apply_action(choose(state.legal_actions()))
        return steps

    return play_a_hand


def open_spiel_clones() -> Job:
    import pyspiel

    state, choose = pyspiel.load_game("gin_rummy").new_initial_state(), random.Random(0).choice
    for _ in range(40):  # The deal, and a few turns.
        state.apply_action(choose(state.legal_actions()))
    return lambda: sum(state.clone() is not state for _ in range(100))


def rlcard_steps() -> Job:
    import rlcard

    env, choose = rlcard.make("gin-rummy", config={"seed": 0}), random.Random(0).choice

    def play_a_hand() -> int:
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(choose(list(state["legal_actions"])))
            steps += 1
        return steps

    return play_a_hand


def pgx_steps(tables: int) -> Job:
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("sparrow_mahjong")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    def step(state: Any, key: Any) -> Any:
        key, moves, deals = jax.random.split(key, 3)
        actions = act_randomly(moves, state.legal_action_mask)
        return step_all(state, actions, jax.random.split(deals, tables)), key

    finished: Any = jax.block_until_ready
    compiled, key = jax.jit(step), jax.random.PRNGKey(0)
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(key, tables)), key

    def step_once() -> int:
        nonlocal carried
        carried = finished(compiled(*carried))
        return tables

    return step_once
