"""Rows of buttons of which one is chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from okey_env.rules.variant import OPTIONS
from play.app import App
from play.buttons import Button
from play.geometry import Box

T = TypeVar("T")
SWITCH: Mapping[object, str] = {True: "on", False: "off"}


def chips(
    name: str, box: Box, labels: Mapping[T, str], current: object, choose: Callable[[T], object]
) -> list[Button]:
    """A button for each value, named "name:value"."""
    return [
        Button(
            f"{name}:{value}",
            cell,
            label,
            partial(choose, value),
            "chosen" if value == current else "plain",
        )
        for cell, (value, label) in zip(box.columns(len(labels), 6), labels.items(), strict=True)
    ]


def choice(app: App, setting: str, box: Box, keys: Mapping[object, str] = SWITCH) -> list[Button]:
    """The chips of one setting, or of one option of the games. `keys` names each value."""
    values = {key: value for value, key in keys.items()}
    labels = {key: app.words(key) for key in values}
    if option := OPTIONS.get(setting):
        value, change = app.settings.options.get(setting, option.default), app.choose
    else:
        value, change = getattr(app.settings, setting), app.change
    return chips(
        setting, box, labels, keys.get(value), lambda key: change(**{setting: values[key]})
    )
