"""This module scripts the lesson of classic Okey, in which the okey is red 9."""

from play.session.lesson import Lesson, Step, bot_steps

LESSON = Lesson(
    indicator="R8",
    racks=("J R10 R11 R2 Y2 B2 K2 Y6 Y7 B11 B12 R9 K5 Y13 K8", "", "", ""),
    stock="Y1 K1 Y8 Y3 K4 R6 B10",
    steps=(
        Step("lesson_goal"),
        Step("lesson_okey", shows_okey=True),
        Step("lesson_sort", button="sort_melds"),
        Step("lesson_joker", shows_tile="J"),
        Step("lesson_throw", "K5"),
        *bot_steps("draw", "Y1", "draw", "K1", "draw", "Y8"),
        Step("lesson_take", "take"),
        Step("lesson_sort_taken", button="sort_melds"),
        Step("lesson_throw_again", "Y13"),
        *bot_steps("draw", "Y3", "draw", "K4", "draw", "R6"),
        Step("lesson_draw", "draw"),
        Step("lesson_sort_drawn", button="sort_melds"),
        Step("lesson_finish", "declare"),
    ),
    last_line="lesson_done",
)
