"""This module scripts the lesson of Okey 101, in which the okey is black 1."""

from play.session.lesson import Lesson, Step, bot_steps

_OPENING = "lay R11 R12 R13, R10 Y10 K10, Y5 Y6 Y7, K6 K7 K8, B2 B3 B4"
_LEFT_PLAYERS_OPENING = "lay R5 *R6 R7 R8, Y11 Y12 Y13, B11 B12 B13, K2 K3 K4"

LESSON = Lesson(
    indicator="K13",
    racks=(
        "R11 R12 R13 Y10 K10 Y5 Y6 Y7 K6 K7 K8 B2 B3 B4 R9 R6 B6 B9 Y13 K12 R2 J",
        "",
        "",
        "R5 K1 R7 R8 Y11 Y12 Y13 B11 B12 B13 K2 K3 K4",
    ),
    stock="B1 R1 R10 Y2 K11 R1 B7",
    steps=(
        Step("lesson_goal_101"),
        Step("lesson_sort_101", button="sort_melds"),
        Step("lesson_short", "Y13"),
        *bot_steps("draw", "B1", "draw", "R1", "draw", _LEFT_PLAYERS_OPENING, "R10"),
        Step("lesson_take_101", "take"),
        Step("lesson_sort_again", button="sort_melds"),
        Step("lesson_open", _OPENING),
        Step("lesson_add", "add 0 R9"),
        Step("lesson_joker_101", "add 3 J"),
        Step("lesson_swap", "swap 0 R6"),
        Step("lesson_penalty", "K12"),
        *bot_steps("draw", "Y2", "draw", "K11", "draw", "R1"),
        Step("lesson_draw_101", "draw"),
        Step("lesson_lay", "lay B6 B7 *B8 B9"),
        Step("lesson_last_tile", "R2"),
    ),
    last_line="lesson_done_101",
)
