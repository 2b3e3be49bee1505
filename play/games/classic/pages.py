"""This module holds what the pages around the table say of classic Okey."""

from play.games.protocol import Controls, Examples, Help, Pages, Points

_EXAMPLE_MELDS = {
    "help_run": "B4 B5 B6 B7, R12 R13 R1",
    "help_group": "R9 Y9 K9, R3 Y3 B3 K3",
    "help_pairs": "Y5 Y5, K11 K11, B2 B2",
    "help_okey": "K6 * K8, R10 B10 *",
    "help_joker": "J",
}
_CONTROLS = ("draw", "take", "put_back", "discard", "move", "move_meld", "sort", "finish", "hint")
_FIGURES = {"melds": "2", "pairs": "4", "okey": "4", "pairs_okey": "8"}
_SCORING_NOTES = ("help_match", "help_showing", "help_coloured", "help_partners", "help_drawn")
_HELP = Help(
    {
        "help_rules": Examples("help_goal", _EXAMPLE_MELDS),
        "help_controls": Controls(_CONTROLS),
        "help_points": Points(_FIGURES, _SCORING_NOTES),
    },
    facts={},
)
PAGES = Pages(
    emblem=("R11", "R12", "R13"),
    starts_with_a_match=False,
    match_settings={
        "start": "starting_score",
        "show_indicator": "show_indicator",
        "coloured_okey": "coloured_okey",
    },
    usual_lengths=(4, 10, 20),
    finishes=("melds", "pairs", "okey", "pairs_okey", "drawn"),
    luck_scale=100,
    low_is_good=False,
    result_range=(0, 1),
    even_result=lambda partners: 1 / 2 if partners else 1 / 4,
    help=lambda variant: _HELP,
)
