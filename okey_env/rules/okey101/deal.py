"""Deals of Okey 101."""

from okey_env.core.okey101 import api
from okey_env.core.okey101.board import HAND_SIZE
from okey_env.rules.deal import BaseDeal


class Deal(BaseDeal):
    """The indicator, racks of 22, 21, 21 and 21 tiles, and 20 tiles in drawing order."""

    rules = api.NAME
    rack_sizes = (HAND_SIZE + 1, HAND_SIZE, HAND_SIZE, HAND_SIZE)
