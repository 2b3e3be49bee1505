"""Where things lie on the table of Okey 101."""

from play.geometry import Box
from play.table.layout import Layout, Pose, side_buttons

LAYOUT = Layout(
    columns=16,
    most_held=22,
    tile_width=58,
    small_tile_width=25,
    racks=(
        Box(126, 586, 1028, 206),
        Box(1102, 262, 170, 164),
        Box(490, 56, 600, 43),
        Box(8, 262, 170, 164),
    ),
    tiers=(2, 4, 1, 4),
    plates=(
        Box(428, 534, 186, 44),
        Box(1102, 208, 174, 44),
        Box(286, 55, 196, 44),
        Box(8, 208, 174, 44),
    ),
    piles=tuple(Box(x, y, 84, 104) for x, y in ((1145, 470), (1145, 86), (51, 86), (51, 470))),
    tray=Box(184, 482, 234, 98),
    stock=Pose(226, 543, 48),
    indicator=Pose(308, 541, 48),
    okey=Pose(383, 541, 36),
    main_button=Box(622, 534, 126, 43),
    status=Box(422, 480, 690, 52),
    side_buttons=side_buttons(588, 96),
    play_button=Box(780, 534, 184, 43),
    label_size=14,
    meld_areas=(
        Box(186, 372, 910, 106),
        Box(643, 214, 453, 155),
        Box(186, 105, 910, 106),
        Box(186, 214, 453, 155),
    ),
)
