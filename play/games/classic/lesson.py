"""The first lesson of classic Okey. The okey is red 9."""

from play.session.lesson import Lesson, Step, others

LESSON = Lesson(
    indicator="R8",
    racks=("R1 R2 Y5 Y6 B9 B10 R9 B12 R13 Y13 B13 K13 K2 K7 B4", "", "", ""),
    stock="Y1 K5 Y7 Y2 K4 R6 R3",
    steps=(
        Step("lesson_goal"),
        Step("lesson_okey", shows_okey=True),
        Step("lesson_sort", button="sort_melds"),
        Step("lesson_throw", "K2"),
        *others("draw", "Y1", "draw", "K5", "draw", "Y7"),
        Step("lesson_take", "take"),
        Step("lesson_throw_again", "K7"),
        *others("draw", "Y2", "draw", "K4", "draw", "R6"),
        Step("lesson_draw", "draw"),
        Step("lesson_finish", "declare"),
    ),
    last_line="lesson_done",
)
