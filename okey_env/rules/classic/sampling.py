"""Guessing the hidden tiles: whole games that fit what one seat has seen."""

from collections import Counter

import numpy as np

from okey_env.core.classic.table import SEATS
from okey_env.core.solver.melds import HAND_SIZE
from okey_env.deal import Deal
from okey_env.rules.classic.game import Game, public_moves
from okey_env.rules.classic.view import View, checked_view


def sample_game(view: View, rng: np.random.Generator | int | None = None) -> Game:
    """A game in which `game.view(view.seat) == view`, with the unseen tiles placed at random.

    It is built from the view alone. Tiles that others were seen to take stay with them.
    """
    if checked_view(view).to_move is None:
        raise ValueError("cannot sample a game from a hand that is over")
    rng = np.random.default_rng(rng)
    history = view.history

    shown: list[Counter[str]] = [Counter() for _ in range(SEATS)]
    thrown_from_hidden = []
    for seat, kind, tile in history:
        thrown_from_hidden.append(kind == "discard" and not shown[seat][str(tile)])
        if tile is not None and not thrown_from_hidden[-1]:
            shown[seat][tile] += 1 if kind == "take" else -1

    unseen = list(Counter(view.unseen).elements())
    rng.shuffle(unseen)
    holding_extra = not history or history[-1].kind != "discard"
    hidden = []
    for seat in range(SEATS):
        if seat == view.seat:
            hidden.append(list((Counter(view.hand) - shown[seat]).elements()))
        else:
            size = HAND_SIZE + (holding_extra and seat == view.to_move) - shown[seat].total()
            hidden.append([unseen.pop() for _ in range(size)])

    # Undo the moves to reach a deal: any hidden tile on a rack may have been its last draw.
    for (seat, _, tile), from_hidden in zip(history[::-1], thrown_from_hidden[::-1], strict=True):
        if tile is None:
            unseen.insert(0, hidden[seat].pop(rng.integers(len(hidden[seat]))))
        elif from_hidden:
            hidden[seat].append(tile)

    game = Game(deal=Deal(view.indicator, hidden, unseen))
    for action in public_moves(view):
        game.play(action)
    return game
