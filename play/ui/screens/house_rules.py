"""`HouseRulesPage` has a row for each of a game's house rules. Every change is stored at once."""

from functools import partial

from okey_env.engine.rules.variant import Option, Variant, options_of
from play.assets import theme
from play.assets.wording import signed
from play.games import GAMES
from play.table.buttons import Button
from play.table.geometry import Box
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.screens.base import Page
from play.ui.screens.chips import SWITCH, chips

_ROWS = Box(80, 120, 1120, 586)
_NOTE = Box(80, 718, 800, 44)
_RESET_BUTTON = Box(900, 718, 300, 44)
_CONTROLS_CENTRE_X = 932
_CONTROLS_WIDTH = 504
_CONTROLS_HEIGHT = 46
_VALUE_WIDTH = 124
_STEP_WIDTH = 60
_STEP_SIZES = (1, 10, 100)


def house_rules_of(game_name: str) -> dict[str, Option]:
    return {name: rule for name, rule in options_of(game_name).items() if rule.is_house_rule}


class HouseRulesPage(Page):
    title = "house_rules"

    def __init__(self, app: App, game_name: str) -> None:
        super().__init__(app)
        self._game_name = game_name
        self._rules = house_rules_of(game_name)
        self._rows = dict(zip(self._rules, _ROWS.rows(len(self._rules)), strict=True))

    @property
    def _variant(self) -> Variant:
        return self.app.settings.variant(self._game_name)

    def _control_box(self, name: str, width: float, offset: float = 0) -> Box:
        """Return a box in a rule's row, this far to the right of its controls' middle."""
        centre = (_CONTROLS_CENTRE_X + offset, self._rows[name].centre_y)
        return Box.around(centre, width, _CONTROLS_HEIGHT)

    def buttons(self) -> list[Button]:
        variant = self._variant
        buttons = []
        for name, rule in self._rules.items():
            buttons += self._rule_buttons(name, rule, getattr(variant, name))
        is_changed = bool(variant.house_rules)
        buttons.append(self.button("usual_rules", _RESET_BUTTON, self._reset, enabled=is_changed))
        return buttons + super().buttons()

    def _choose(self, name: str, value: object) -> None:
        self.app.choose_options(**{name: value})

    def _reset(self) -> None:
        self.app.choose_options(**{name: rule.default for name, rule in self._rules.items()})

    def _rule_buttons(self, name: str, rule: Option, current: int) -> list[Button]:
        if isinstance(rule.values, range):
            return self._step_buttons(name, rule.values, current)
        values = SWITCH if isinstance(current, bool) else rule.values
        labels = {value: self.app.words.rule_value(name, value) for value in values}
        box = self._control_box(name, _CONTROLS_WIDTH)
        return chips(name, box, labels, current, partial(self._choose, name))

    def _step_buttons(self, name: str, values: range, current: int) -> list[Button]:
        """Return buttons on both sides of a number: by 1, and in a long range by 10 and 100."""
        sizes = [size for size in _STEP_SIZES if 2 * size <= len(values)]
        buttons = []
        for place, size in enumerate(sizes):
            distance = _VALUE_WIDTH / 2 + (place + 0.5) * (_STEP_WIDTH + 3)
            for side in (-1, 1):
                step = side * size
                goal = max(values[0], min(values[-1], current + step))
                buttons.append(
                    Button(
                        f"{name}:{step:+}",
                        self._control_box(name, _STEP_WIDTH, side * distance),
                        signed(step, plus=True),
                        partial(self._choose, name, goal),
                        "quiet",
                        enabled=goal != current,
                        repeats=True,
                    )
                )
        return sorted(buttons, key=lambda button: button.box.x)  # Tab then goes from left to right.

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        variant = self._variant
        for name, rule in self._rules.items():
            self._paint_rule(canvas, name, rule, variant)
        canvas.text(self.app.words("house_rules_note"), _NOTE, 17, theme.MUTED, "left")

    def _paint_rule(self, canvas: Canvas, name: str, rule: Option, variant: Variant) -> None:
        words = self.app.words
        row = self._rows[name]
        is_changed = name in variant.house_rules
        ink = theme.GOLD if is_changed else theme.CREAM
        canvas.slab(row, 12, theme.GLINT)
        title = Box(row.x + 20, row.y + 8, 300, 30)
        canvas.text(words(f"rule_{name}"), title, 21, ink, "left")
        if is_changed:
            usual = words("rule_usual", value=words.rule_value(name, rule.default))
            canvas.text(usual, title._replace(x=title.right, w=260), 15, theme.MUTED, "right")
        about = words(f"rule_{name}_about", **GAMES[self._game_name].pages.help(variant).facts)
        canvas.text(about, Box(title.x, title.bottom, 560, row.h - 44), 16, theme.MUTED, "left")
        if isinstance(rule.values, range):
            value = words.rule_value(name, getattr(variant, name))
            box = self._control_box(name, _VALUE_WIDTH - 8)
            canvas.text(value, box, 28 if value.isdigit() else 20, ink)
