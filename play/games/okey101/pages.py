"""This module holds what the pages around the table say of 101, under the rules in force."""

from dataclasses import asdict
from math import inf

from okey_env.engine.rules.variant import Variant
from okey_env.okey101 import FEEDING_FINE, PENALTY
from play.games.protocol import Controls, Examples, Help, Pages, Points

_EXAMPLE_MELDS = {
    "help_run_101": "B4 B5 B6 B7, R1 R2 R3",
    "help_group": "R9 Y9 K9, R3 Y3 B3 K3",
    "help_okey": "K6 * K8, R10 B10 *",
    "help_joker": "J",
    "help_value": "K10 K11 K12, Y8 * Y10",
}
_CONTROLS = (
    "draw",
    "take",
    "open",
    "add",
    "take_back",
    "discard",
    "move",
    "move_meld",
    "sort",
    "hint",
)
_SCORING_NOTES = (
    "help_factor",
    "help_end_101",
    "help_match_101",
    "help_rising",
    "help_partners_101",
)


def _help(variant: Variant) -> Help:
    adding_key = "help_add_limited" if variant.add_limit else "help_add"
    taking_key = "help_take_101_fined" if variant.feeding_fine else "help_take_101"
    opening = {
        "help_open_melds": "R13 Y13 K13, B9 B10 B11, Y10 Y11 Y12",
        "help_open_pairs": "R2 R2, Y5 Y5, B7 B7, K9 K9, R12 *",
        adding_key: "B9 B10 B11, B12",
        f"help_swap_{variant.swaps}": "K6 * K8, K7",
        taking_key: "R5, R6 R7",
    }
    figures = {
        "winner": f"−{PENALTY}",
        "rack": "1 + 7 + 9",
        "closed": str(variant.unopened),
        "penalty": f"+{PENALTY}",
    }
    fines = {"penalty": PENALTY, "fine": FEEDING_FINE, "pairs_fine": 2 * FEEDING_FINE}
    return Help(
        {
            "help_rules_101": Examples("help_goal_101", _EXAMPLE_MELDS),
            "help_opening": Examples("help_opening_about", opening),
            "help_controls": Controls(_CONTROLS),
            "help_points": Points(figures, _SCORING_NOTES),
        },
        facts=asdict(variant) | fines,
    )


PAGES = Pages(
    emblem=("B10", "B11", "B12", "B13"),
    starts_with_a_match=True,
    match_settings={"hands": "hands"},
    usual_lengths=(3, 5, 11),
    finishes=("melds", "pairs", "okey", "pairs_okey", "elden", "drawn"),
    luck_scale=1,
    low_is_good=True,
    result_range=(-inf, inf),
    even_result=lambda partners: None,  # Equals score more or less, as their style of play has it.
    help=_help,
)
