"""The compiled rules of Okey 101.

Each module builds on those before it in this order:

- `bits`, `melds` and `actions` say how tiles, melds and actions are written as numbers.
- `board` holds all that every seat knows.
- `run_lookup`, `group_search` and `solver` find the most valuable melds of a rack.
- `legality` lists the legal actions, `rules` plays them, and `scores` scores the result.
- `view` and `observe` make what a player sees, and `sampling` guesses the rest.
- `openings` and `queries` answer the questions of the bots and of the Python classes.
"""
