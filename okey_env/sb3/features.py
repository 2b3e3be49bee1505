"""What `OkeyPolicy` reads in each game's `analysis` observation, and how its scores become logits.

A network learns best from numbers near 1. The observation divides each count by its largest
possible value, so the factors here scale it back up to its typical one.
"""

from abc import ABC, abstractmethod
from itertools import combinations

import torch
from torch import Tensor, nn

from okey_env.classic.ruleset import CLASSIC
from okey_env.engine.rules.ruleset import Ruleset
from okey_env.engine.tiles import COLOURS, FACES, KINDS, NUMBERS, OKEY, TILES
from okey_env.okey101.ruleset import OKEY_101


class Features(nn.Module, ABC):
    """Describes each tile and the whole hand. It has no weights to train."""

    ruleset: Ruleset
    tile_width: int  # How many numbers describe a tile,
    hand_width: int  # and how many the hand.
    tile_outputs: int  # How many scores `logits` needs for each tile,
    hand_outputs: int  # and how many for the hand.
    first_feature_weight = 0.0  # Its weight in a discard's score, before any training.

    is_okey: Tensor
    triples: Tensor

    def __init__(self) -> None:
        super().__init__()
        self._constant("is_okey", (torch.arange(KINDS) == OKEY).float())
        self._constant("triples", _membership(_runs(3) + _groups(3)))

    def _constant(self, name: str, tensor: Tensor) -> None:
        """Keep a tensor that follows the module to its device, and is not saved."""
        self.register_buffer(name, tensor, persistent=False)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Return the tiles as (batch, 53, tile_width), and the hand as (batch, hand_width)."""
        slices = self.ruleset.slices
        parts = observations.split([part.stop - part.start for part in slices.values()], dim=1)
        tiles, hand = self.describe(dict(zip(slices, parts, strict=True)))
        return torch.stack(tiles, dim=2), torch.cat(hand, dim=1)

    @abstractmethod
    def describe(self, seen: dict[str, Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        """Return the features of the tiles, each (batch, 53), and those of the hand."""

    @abstractmethod
    def logits(self, tile_scores: Tensor, hand_scores: Tensor) -> Tensor:
        """Return (batch, actions), from scores of (batch, 53, outputs) and (batch, outputs)."""

    def _completions(self, held: Tensor, unseen: Tensor) -> Tensor:
        """Count the unseen tiles that would make a meld of each tile and one other held tile."""
        lacks_one = (held @ self.triples == 2).float()
        copies_of_lacking = (unseen * (1 - held)) @ self.triples
        return (lacks_one * copies_of_lacking) @ self.triples.T


class ClassicFeatures(Features):
    """A tile's score is the logit of its discard. The hand's are for draw, take and declare."""

    ruleset = CLASSIC
    tile_width, hand_width = 8, 10
    tile_outputs, hand_outputs = 1, 3
    # Random play wins one hand in a thousand, which is too few to learn from: about half of all
    # seeds would never get started. So the policy starts out exploring mostly among the discards
    # that keep the distance. It has still to learn which to throw, when to take, and to declare.
    first_feature_weight = -1.4

    def describe(self, seen: dict[str, Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        keeps = seen["discard_keeps"]
        useful_after = TILES * seen["discard_useful_count"]
        useful_lost = keeps * (useful_after.amax(dim=1, keepdim=True) - useful_after)
        held = (seen["hand"] > 0).float()
        tiles = [
            2 * (1 - keeps),  # This discard would raise the distance.
            (useful_lost / 2).clamp(max=3),
            5 * seen["discard_neighbours"],
            2 * seen["unseen"],
            2 * seen["hand"] - held,  # A second copy.
            self._completions(held, seen["unseen"]) / 2,
            seen["piles"][:, KINDS : 2 * KINDS] * 2,  # The next player has thrown this tile.
            self.is_okey.expand_as(keeps),
        ]
        is_offered = seen["offered"].sum(dim=1, keepdim=True)
        closer = is_offered * 8 * (seen["distance"] - seen["take_distance"])
        wider = (is_offered - closer) * TILES * (seen["take_useful_count"] - seen["useful_count"])
        hand = [
            2 * closer,
            wider / 4,
            is_offered,
            seen["must_discard"],
            4 * seen["distance"] - 1,
            (seen["distance"] == 0).float(),
            TILES / 10 * seen["useful_count"] - 1,
            2 * seen["hand"][:, OKEY:],
            4 * seen["stock_size"] - 3,
            seen["shown"].sum(dim=1, keepdim=True) / 2,  # How many tiles the others have taken.
        ]
        return tiles, hand

    def logits(self, tile_scores: Tensor, hand_scores: Tensor) -> Tensor:
        return torch.cat([tile_scores[:, :, 0], hand_scores], dim=1)


class Features101(Features):
    """A tile has a score for being discarded, laid in a meld, paired, added and swapped.

    A table move's logit is the sum of its tiles' scores and the hand's score for its kind of move.
    """

    ruleset = OKEY_101
    tile_width, hand_width = 12, 29
    tile_outputs, hand_outputs = 5, 2 + len(OKEY_101.action_rows)

    numbers: Tensor
    meld_faces: Tensor

    def __init__(self) -> None:
        super().__init__()
        self._constant("numbers", (torch.arange(KINDS) % NUMBERS - 6) / 4)
        self._constant("meld_faces", _membership(_melds_by_action()))

    def describe(self, seen: dict[str, Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        held = (seen["hand"] > 0).float()
        loose = (seen["loose"] > 0).float()
        is_open = (seen["opened_melds"] + seen["opened_pairs"])[:, :1]
        fits = seen["fitting"].reshape(-1, 4, KINDS).amax(dim=1)
        numbers = self.numbers.expand_as(held)
        tiles = [
            2 * held - 1,
            2 * seen["hand"] - held,  # A second copy.
            2 * loose,
            2 * seen["discard_loss"],
            2 * seen["costly"],
            fits,
            numbers * is_open,
            numbers * (1 - is_open),
            2 * seen["unseen"],
            self._completions(held, seen["unseen"]) / 2,
            self._completions(loose, seen["unseen"] * (1 - held + loose)),
            self.is_okey.expand_as(held),
        ]
        offered = seen["offered"]
        hand = [
            2 * is_open - 1,
            seen["opened_pairs"][:, :1],
            seen["opened_melds"][:, 1:] + seen["opened_pairs"][:, 1:],
            seen["opened_pairs"][:, 1:].amax(dim=1, keepdim=True),
            4 * seen["stock_size"] - 2,
            (seen["stock_size"] < 0.2).float(),  # No further turn is likely.
            2 * seen["rack_sizes"] - 1,
            2 * seen["penalties"].clamp(max=1)[:, :1],
            2 * seen["hand"][:, OKEY:],
            seen["must_discard"],
            seen["laying"],
            4 * seen["best_value"] - 1,
            8 * seen["value_short"],
            (seen["value_short"] == 0).float(),
            5 * seen["pairs"] - 1,
            (seen["pairs_short"] == 0).float(),
            4 * seen["loose_value"] - 1,
            5 * seen["loose_count"] - 1,
            4 * seen["opening_draws"],
            (loose * fits).sum(dim=1, keepdim=True) / 2,
            offered.sum(dim=1, keepdim=True),
            3 * (offered * seen["draw_gain"]).sum(dim=1, keepdim=True),
            (offered * fits).sum(dim=1, keepdim=True),
            offered[:, OKEY:],
        ]
        return tiles, hand

    def logits(self, tile_scores: Tensor, hand_scores: Tensor) -> Tensor:
        discard, lay, pair, add, swap = tile_scores.unbind(dim=2)
        draw_and_take, by_row = hand_scores[:, :2], hand_scores[:, 2:]
        # In the order of `ACTION_ROWS`: five rows of runs and groups, pairs, three of adds, swaps.
        table_moves = torch.cat([lay @ self.meld_faces, pair, add, add, add, swap], dim=1)
        table_moves = table_moves.reshape(-1, by_row.shape[1], KINDS) + by_row[:, :, None]
        return torch.cat([discard, draw_and_take, table_moves.flatten(1)], dim=1)


def _runs(length: int) -> list[list[int]]:
    """Return the faces of every run of this length that does not turn from 13 to 1."""
    return [meld for face in range(FACES) if (meld := _run_from(face, length))]


def _run_from(face: int, length: int) -> list[int]:
    fits = face < FACES and face % NUMBERS + length <= NUMBERS
    return list(range(face, face + length)) if fits else []


def _groups(size: int) -> list[list[int]]:
    return [list(group) for face in range(NUMBERS) for group in combinations(_column(face), size)]


def _column(face: int) -> list[int]:
    """Return the four faces of this face's number."""
    return [face % NUMBERS + NUMBERS * colour for colour in range(COLOURS)]


def _melds_by_action() -> list[list[int]]:
    """Return the faces that each action of 101's five rows of runs and groups lays."""
    runs = [_run_from(kind, length) for length in (3, 4, 5) for kind in range(KINDS)]
    threes = [[face for face in _column(lacking) if face != lacking] for lacking in range(KINDS)]
    fours = [_column(kind) for kind in range(KINDS)]
    return runs + threes + fours


def _membership(melds: list[list[int]]) -> Tensor:
    """Return (53, melds), with a 1 where a meld has that face."""
    matrix = torch.zeros(KINDS, len(melds))
    for index, faces in enumerate(melds):
        matrix[faces, index] = 1
    return matrix
