"""This module says where things lie on the table of classic Okey."""

from play.table.geometry import Box
from play.table.layout import Layout, Pose, SideButtons

LAYOUT = Layout(
    columns=14,
    max_rack_size=15,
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
    bubbles={1: Box(818, 198, 160, 66), 2: Box(776, 56, 218, 52), 3: Box(302, 198, 160, 66)},
    piles=tuple(Box(x, y, 96, 120) for x, y in ((1020, 424), (1020, 84), (164, 84), (164, 424))),
    pile_label_width=136,
    tray=Box(466, 228, 348, 148),
    stock=Pose(534, 317, 66),
    indicator=Pose(644, 314, 66),
    okey=Pose(760, 314, 48),
    main_button=Box(540, 385, 200, 46),
    status=Box(290, 438, 700, 54),
    advice=Box(286, 438, 708, 113),
    side_buttons=SideButtons.beside_rack(top=560, height=108),
    play_button=Box(548, 385, 184, 46),
    label_size=16,
)
