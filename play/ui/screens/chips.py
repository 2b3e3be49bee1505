"""This module makes chips: a row of buttons of which one is chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from okey_env.engine.rules.variant import OPTIONS
from play.table.buttons import Button, Style
from play.table.geometry import Box
from play.ui.app import App

T = TypeVar("T")
SWITCH: Mapping[object, str] = {True: "on", False: "off"}
_GAP = 6


def chips(
    name: str, box: Box, labels: Mapping[T, str], current: object, choose: Callable[[T], object]
) -> list[Button]:
    """Return a button for each value in `labels`, named "name:value"."""
    buttons = []
    for cell, (value, label) in zip(box.columns(len(labels), _GAP), labels.items(), strict=True):
        style: Style = "chosen" if value == current else "plain"
        buttons.append(Button(f"{name}:{value}", cell, label, partial(choose, value), style))
    return buttons


def setting_chips(
    app: App, setting: str, box: Box, keys: Mapping[object, str] = SWITCH
) -> list[Button]:
    """Return the chips of a setting, or of an option of the games. `keys` words each value."""
    if option := OPTIONS.get(setting):
        current = app.settings.options.get(setting, option.default)
        change = app.choose_options
    else:
        current = getattr(app.settings, setting)
        change = app.change_settings
    value_of_key = {key: value for value, key in keys.items()}

    def choose(key: str) -> None:
        change(**{setting: value_of_key[key]})

    labels = {key: app.words(key) for key in value_of_key}
    return chips(setting, box, labels, keys.get(current), choose)
