"""Deals of Okey 101."""

from okey_env.engine.rules.deal import BaseDeal
from okey_env.okey101.kernels import api
from okey_env.okey101.kernels.board import HAND_SIZE, MAX_RACK_SIZE


class Deal(BaseDeal):
    """The indicator, racks of 22, 21, 21 and 21 tiles, and 20 tiles in drawing order."""

    game_name = api.NAME
    rack_sizes = (MAX_RACK_SIZE, HAND_SIZE, HAND_SIZE, HAND_SIZE)
