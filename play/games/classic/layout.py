"""Where things lie on the table of classic Okey."""

from play.geometry import Box
from play.table.layout import Layout, Pose, side_buttons

LAYOUT = Layout(
    columns=14,
    most_held=15,
    tile_width=66,
    small_tile_width=31,
    racks=(
        Box(126, 556, 1028, 234),
        Box(954, 274, 314, 106),
        Box(483, 114, 314, 106),
        Box(12, 274, 314, 106),
    ),
    tiers=(2, 2, 2, 2),
    plates=tuple(Box(x, y, 250, 46) for x, y in ((515, 500), (986, 220), (515, 60), (44, 220))),
    piles=tuple(Box(x, y, 96, 120) for x, y in ((1020, 424), (1020, 84), (164, 84), (164, 424))),
    tray=Box(466, 228, 348, 148),
    stock=Pose(534, 317, 66),
    indicator=Pose(644, 314, 66),
    okey=Pose(760, 314, 48),
    main_button=Box(540, 385, 200, 46),
    status=Box(290, 438, 700, 54),
    side_buttons=side_buttons(560, 108),
    play_button=Box(548, 385, 184, 46),
    label_size=16,
)
