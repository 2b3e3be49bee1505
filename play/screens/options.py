"""Rows of buttons that each choose the value of one setting."""

from collections.abc import Mapping
from functools import partial

from play.app import App
from play.buttons import Button
from play.geometry import Box

SWITCH: Mapping[object, str] = {True: "on", False: "off"}


def choice(app: App, setting: str, box: Box, labels: Mapping[object, str] = SWITCH) -> list[Button]:
    """`labels` gives the wording's key for each value."""
    current = getattr(app.settings, setting)
    return [
        Button(
            f"{setting}:{key}",
            cell,
            app.words(key),
            partial(app.change, **{setting: value}),
            "chosen" if value == current else "plain",
        )
        for cell, (value, key) in zip(box.columns(len(labels), 6), labels.items(), strict=True)
    ]
