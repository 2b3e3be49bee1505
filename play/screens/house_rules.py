"""The house rules of a game, one row for each that it has. Every change is stored at once."""

from functools import partial

from okey_env.rules.variant import Option, options_of
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import Box
from play.paint import theme
from play.paint.canvas import Canvas
from play.screens.base import Page
from play.screens.chips import SWITCH, chips
from play.wording import signed

_BODY = Box(80, 120, 1120, 586)
_VALUE_WIDTH, _STEP_WIDTH = 124, 60


def house_rules_of(game_name: str) -> dict[str, Option]:
    return {name: rule for name, rule in options_of(game_name).items() if rule.is_house_rule}


class HouseRulesPage(Page):
    title = "house_rules"

    def __init__(self, app: App, game_name: str) -> None:
        super().__init__(app)
        self._game_name, self._rules = game_name, house_rules_of(game_name)
        pitch = (_BODY.h + 8) / len(self._rules)
        self._rows = {
            name: Box(_BODY.x, _BODY.y + pitch * row, _BODY.w, pitch - 8)
            for row, name in enumerate(self._rules)
        }

    def _controls(self, name: str) -> Box:
        return Box.around((932, self._rows[name].centre[1]), 504, 46)

    def buttons(self) -> list[Button]:
        app, variant, buttons = self.app, self.app.settings.variant(self._game_name), []
        for name, rule in self._rules.items():
            value, choose = getattr(variant, name), partial(self._choose, name)
            if isinstance(rule.values, range):
                buttons += self._steps(name, rule.values, value)
            else:
                values = SWITCH if isinstance(value, bool) else rule.values
                labels = {each: app.words.choice(name, each) for each in values}
                buttons += chips(name, self._controls(name), labels, value, choose)
        reset = partial(app.choose, **{name: rule.default for name, rule in self._rules.items()})
        box, changed = Box(900, 718, 300, 44), bool(variant.house_rules)
        return [
            *buttons,
            self.button("usual_rules", box, reset, enabled=changed),
            *super().buttons(),
        ]

    def _choose(self, name: str, value: object) -> None:
        self.app.choose(**{name: value})

    def _steps(self, name: str, values: range, value: int) -> list[Button]:
        """Steps of 1, and of 10 and 100 where the range is long."""
        (x, y), buttons = self._controls(name).centre, []
        sizes = [size for size in (1, 10, 100) if 2 * size <= len(values)]
        for place, size in enumerate(sizes):
            for side in (-1, 1):
                goal = max(values[0], min(values[-1], value + side * size))
                centre = x + side * (_VALUE_WIDTH / 2 + (place + 0.5) * (_STEP_WIDTH + 3)), y
                box, step = Box.around(centre, _STEP_WIDTH, 46), partial(self._choose, name, goal)
                label = signed(side * size, plus=True)
                button = Button(f"{name}:{side * size:+}", box, label, step, "quiet")
                buttons.append(button._replace(enabled=goal != value, repeats=True))
        return sorted(buttons, key=lambda button: button.box.x)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, variant = self.app.words, self.app.settings.variant(self._game_name)
        facts = GAMES[self._game_name].pages.help(variant).facts
        for name, rule in self._rules.items():
            row, changed = self._rows[name], name in variant.house_rules
            canvas.slab(row, 12, theme.GLINT)
            title, ink = Box(row.x + 20, row.y + 8, 300, 30), theme.GOLD if changed else theme.CREAM
            canvas.text(words(f"rule_{name}"), title, 21, ink, "left")
            if changed:
                usual = words("rule_usual", value=words.choice(name, rule.default))
                canvas.text(usual, title._replace(x=title.right, w=260), 15, theme.MUTED, "right")
            about = Box(title.x, title.bottom, 560, row.h - 44)
            canvas.text(words(f"rule_{name}_about", **facts), about, 16, theme.MUTED, "left")
            if isinstance(rule.values, range):
                box = Box.around(self._controls(name).centre, _VALUE_WIDTH - 8, 46)
                value = words.choice(name, getattr(variant, name))
                canvas.text(value, box, 28 if value.isdigit() else 20, ink)
        canvas.text(words("house_rules_note"), Box(80, 718, 800, 44), 17, theme.MUTED, "left")
