"""This module says where things lie on the table of Okey 101.

The board is as wide as the player's rack. The opponents' hidden racks are small, to leave it room.
"""

from dataclasses import replace

from play.table.geometry import Box
from play.table.layout import Layout, Pose, SideButtons

_OWN_RACK = Box(126, 586, 1028, 206)

LAYOUT = Layout(
    columns=16,
    max_rack_size=22,
    tile_width=58,
    small_tile_width=25,
    racks=(_OWN_RACK, Box(1158, 298, 118, 60), Box(494, 56, 300, 43), Box(4, 298, 118, 60)),
    tiers=(2, 2, 1, 2),
    plates=(
        Box(476, 536, 186, 44),
        Box(1158, 196, 118, 96),
        Box(240, 55, 196, 44),
        Box(4, 196, 118, 96),
    ),
    bubbles={1: Box(1158, 368, 118, 68), 2: Box(814, 55, 330, 44), 3: Box(4, 368, 118, 68)},
    piles=tuple(Box(x, y, 84, 104) for x, y in ((1175, 470), (1175, 86), (21, 86), (21, 470))),
    pile_label_width=118,
    tray=Box(126, 479, 226, 102),
    stock=Pose(166, 542, 48),
    indicator=Pose(246, 540, 48),
    okey=Pose(319, 540, 36),
    main_button=Box(358, 479, 108, 48),
    status=Box(470, 478, 572, 54),
    advice=Box(472, 477, 568, 106),
    side_buttons=SideButtons.beside_rack(top=588, height=96),
    play_button=Box(846, 536, 184, 43),
    label_size=14,
    meld_areas=(
        Box(126, 369, 1028, 104),
        Box(642, 212, 512, 153),
        Box(126, 104, 1028, 104),
        Box(126, 212, 512, 153),
    ),
)
# After the hand and in a replay, the opponents' racks grow to show every face.
OPEN_LAYOUT = replace(
    LAYOUT,
    racks=(_OWN_RACK, Box(1158, 295, 118, 144), Box(494, 56, 650, 43), Box(4, 295, 118, 144)),
    tiers=(2, 5, 1, 5),
)
HINT_BUTTON = Box(358, 533, 108, 48)
ADD_ALL_BUTTON = Box(1046, 479, 108, 48)
TAKE_BACK_BUTTON = Box(1046, 533, 108, 48)
CENTRE = Box(126, 104, 1028, 479)  # A last tile that is dropped here finishes the hand.
