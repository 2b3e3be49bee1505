"""Staged hands of Okey 101, for the window. Under the indicator K13, K1 is the okey."""

from collections import Counter
from random import Random

from okey_env.okey101 import Deal, Game
from play.games.okey101.board import lay_out_board
from play.table.rack import Rack

OKEY = "K1"
FACES = [f"{colour}{number}" for colour in "RYBK" for number in range(1, 14)]
# 36 + 33 + 33 = 102.
OPENING = "R11 R12 R13, Y10 Y11 Y12, B11 K11 Y11"
LOOSE = "R10 R9 Y9 R2 R4 Y1 Y3 B2 B5 B7 K3 K5 K7"
PAIRS = "R3 R3, Y4 Y4, B6 B6, K8 K8, R7 R7"
# What the player on the left opens with: 105, with an okey for B7.
THEIRS = "B6 *B7 B8 B9, K9 K10 K11 K12, R8 Y8 K8, R3 Y3 B3"


def tiles_of(melds):
    return [OKEY if tile[0] == "*" else tile for tile in melds.replace(",", "").split()]


def staged(*racks, stock="", moves=(), **options):
    """The racks and the top of the stock are filled up with the tiles that they leave."""
    heaps = [tiles_of(text) for text in (*racks, *[""] * (4 - len(racks)), stock)]
    rest = [*FACES, *FACES[:-1], "J", "J"]
    for tile in (tile for heap in heaps for tile in heap):
        rest.remove(tile)
    Random(0).shuffle(rest)
    for heap, size in zip(heaps, (22, 21, 21, 21, 20), strict=True):
        heap += [rest.pop() for _ in range(size - len(heap))]
    game = Game(deal=Deal(indicator="K13", hands=heaps[:4], stock=heaps[4]), **options)
    for move in moves:
        game.play(move)
    return game


def second_turn(offered="B10", rack=f"{OPENING} {LOOSE}", **options):
    """The player, not yet open, has thrown the last of their tiles and is offered this one."""
    moves = [tiles_of(rack)[-1], "draw", "Y6", "draw", "Y7", "draw", f"lay {THEIRS}", offered]
    return staged(
        rack, "Y6", "Y7", f"{THEIRS} {offered}", stock="R1 R1 Y2 K6", moves=moves, **options
    )


def _all_open(lays, spare):
    """Each lays in turn, and the last of them is still to throw."""
    racks = [" ".join(own) for own in lays]
    racks[0] += f" {spare[0]}"
    moves = []
    for seat, own in enumerate(lays):
        moves += ["draw"] * (seat > 0) + [f"lay {melds}" for melds in own] + [spare[seat]]
    return staged(*racks, stock=" ".join(spare[1:]), moves=moves[:-1])


def most_pairs():
    """36 pairs. A fourth opening with pairs would end the hand, so the last is with melds."""
    pairs = [f"{face} {face}" for face in FACES if int(face[1:]) <= 10 and face != OKEY]
    lays = [[", ".join(pairs[first : first + 10])] for first in (0, 10, 20)]
    lays.append(["R11 R12 R13, Y11 Y12 Y13, B11 B12 B13", ", ".join(pairs[30:36])])
    return _all_open(lays, ["K11", "K11", "K12", "K12"])


def most_melds():
    """25 runs of three. No table holds more: whoever lays a seventh is left with one tile."""
    runs = [[", ".join(f"{c}{n} {c}{n + 1} {c}{n + 2}" for n in (10, 7, 4) * 2)] for c in "KRYB"]
    runs[3].append("B1 B2 B3")
    return _all_open(runs, ["R13", "R13", "Y13", "Y13"])


def arrange(player, melds):
    """Stand these melds apart, and the other tiles in one stretch."""
    groups = [tiles_of(meld) for meld in melds.split(",")]
    loose = sorted((Counter(player.session.hand) - Counter(tiles_of(melds))).elements())
    player.session.rack = player.session.rack.arranged_like(Rack.laid_out(groups, [loose], 16))
    player.keys("escape")


def meld_boxes(view):
    return [meld.box for meld in lay_out_board(view)]


def board_melds(player):
    return [str(meld) for meld in player.session.view.melds]
