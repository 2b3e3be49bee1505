"""Three searches for the table moves of a turn. A fourth, the solver, is a part of the rules.

All four split a rack into melds. They stay apart because their goals differ, and so do the moves
that they may use and the time that they may take.

- The solver, `okey_env.okey101.kernels.solver`, finds the *most valuable* runs and groups, since
  value is what opens a hand. It is exact and ignores the board. Every action mask depends on it.
- `plan` finds what `hard` does once it is open: the melds that leave the *cheapest rack* after
  greedy adds. `hard` is the yardstick for all other agents, so this search must never improve.
- `cover` finds the melds and adds that leave the *fewest tiles*, and can open on the way. The
  `expert` runs it for every tile that it might draw, so it stops at a limit of effort.
- `finish` finds a way to play *every tile*, for the highest factor. It is exact, and uses swaps and
  shapes that no action has. Only hints call it, so it is plain Python.
"""
