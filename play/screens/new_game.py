"""New Game: which game, against whom, and for how long."""

from collections.abc import Callable
from functools import partial

from okey_env.rules.variant import HOUSE_RULES, options_of
from play import daily
from play.app import App
from play.buttons import Button
from play.games import GAMES
from play.geometry import STAGE, Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_groups
from play.screens.base import Dialog
from play.screens.chips import chips, choice
from play.screens.daily import open_daily
from play.screens.house_rules import HouseRulesPage, house_rules_of
from play.screens.starting import start_game
from play.storage.settings import LENGTHS, LEVELS, MIXED

_CARDS = dict(zip(GAMES, Box(102, 104, 1076, 124).columns(2, 16), strict=True))
_COMPANY, _RULES = Box(102, 244, 530, 400), Box(648, 244, 530, 400)
_CHAIRS = dict(zip((3, 2, 1), Box(114, 294, 506, 222).columns(3, 8), strict=True))  # As they sit.
_LENGTH = Box(666, 416, 494, 46)


def _match_settings(game_name: str) -> list[str]:
    return list(GAMES[game_name].pages.match_settings.values())


def _switches(game_name: str) -> list[str]:
    options = (name for name in options_of(game_name) if name not in (*HOUSE_RULES, "partners"))
    return [*_match_settings(game_name)[1:], *options]


def _switch_box(row: int) -> Box:
    return Box(960, 494 + 72 * row, 200, 46)


class NewGameDialog(Dialog):
    panel = Box(70, 24, 1140, 752)

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self._game_name = host.session.game_name
        self._saved = {game_name: bool(host.saves.others(game_name)) for game_name in GAMES}
        self._streak = daily.streak(daily.days_played(app.folder), daily.today())
        # Agents from the command line stay seated for their own game, until a level is chosen.
        self._opponents = dict.fromkeys(GAMES, app.settings.opponents)
        if not host.main.day:
            self._opponents[self._game_name] = host.main.opponents

    def buttons(self) -> list[Button]:
        app, game_name = self.app, self._game_name
        buttons = [
            Button(
                f"game:{game}", card, "", partial(setattr, self, "_game_name", game), keys=(key,)
            )
            for key, (game, card) in zip("12", _CARDS.items(), strict=True)
        ]
        buttons += self._level_buttons()
        teams: dict[object, str] = {False: "alone", True: "partners"}
        buttons += choice(app, "partners", Box(666, 296, 494, 46), teams)
        buttons += self._length_buttons()
        for row, setting in enumerate(_switches(game_name)):
            buttons += choice(app, setting, _switch_box(row))
        if house_rules_of(game_name):
            box = _switch_box(len(_switches(game_name)))
            buttons.append(Button("house_rules", box, app.words("change"), self._edit, keys=("r",)))
        hand, match = (partial(self._start, match=match) for match in (False, True))
        buttons += [
            self.button("start_hand", Box(648, 696, 220, 56), hand, keys=("h",)),
            self.button(
                "start_match", Box(880, 696, 298, 56), match, style="primary", keys=("return", "m")
            ),
        ]
        label = app.words("daily_with_streak" if self._streak else "daily", streak=self._streak)
        today = partial(open_daily, app, self._host, game_name)
        buttons.append(Button("daily", Box(648, 44, 388, 44), label, today, keys=("d",)))
        if self._saved[game_name]:
            resume = partial(self._begin, partial(self._host.switch_save, game_name))
            buttons.append(
                self.button("continue_other", Box(102, 696, 530, 56), resume, keys=("c",))
            )
        return [*buttons, self.button("close", Box(1048, 44, 130, 44), app.back, keys=("escape",))]

    def _edit(self) -> None:
        self.app.open(HouseRulesPage(self.app, self._game_name))

    def _level_buttons(self) -> list[Button]:
        words, seated = self.app.words, self._opponents[self._game_name]
        buttons = []
        for chair, cell in _CHAIRS.items():
            box, level = Box(cell.x + 4, cell.bottom - 50, cell.w - 8, 42), seated[chair - 1]
            following = LEVELS[(LEVELS.index(level) + 1) % len(LEVELS) if level in LEVELS else 0]
            step = partial(self._seat, (*seated[: chair - 1], following, *seated[chair:]))
            label = f"{words.agent(level)} ›"
            buttons.append(Button(f"opponent:{chair}", box, label, step, "quiet", repeats=True))
        tables = {level: (level,) * 3 for level in LEVELS} | {"mixed": MIXED}
        current = next((name for name, specs in tables.items() if specs == seated), None)
        for row, names in enumerate((list(tables)[:3], list(tables)[3:])):
            labels = {name: words(f"level_{name}") for name in names}
            box = Box(118, 534 + 52 * row, 498, 44)
            buttons += chips("level", box, labels, current, lambda name: self._seat(tables[name]))
        return buttons

    def _seat(self, opponents: tuple[str, ...]) -> None:
        self._opponents[self._game_name] = opponents
        if all(spec in LEVELS for spec in opponents):
            self._opponents = dict.fromkeys(GAMES, opponents)
            self.app.change(opponents=opponents)

    def _length_buttons(self) -> list[Button]:
        setting, usual = (
            _match_settings(self._game_name)[0],
            GAMES[self._game_name].pages.usual_lengths,
        )
        current = getattr(self.app.settings, setting)

        def choose(length: int) -> None:
            if length in LENGTHS[setting]:
                self.app.change(**{setting: length})

        labels = {length: str(length) for length in usual}
        less, _, more = _LENGTH._replace(x=960, w=200).columns(3, 6)
        return [
            *chips(setting, _LENGTH._replace(w=270), labels, current, choose),
            Button("less", less, "−", partial(choose, current - 1), keys=("left",), repeats=True),
            Button("more", more, "+", partial(choose, current + 1), keys=("right",), repeats=True),
        ]

    def _start(self, *, match: bool) -> None:
        host, game_name = self._host, self._game_name
        variant = self.app.settings.variant(game_name)
        deal = partial(host.new_game, variant, self._opponents[game_name], match=match)
        begin = partial(self._begin, deal)
        if game_name != host.session.game_name and self._saved[game_name]:
            self.app.open(ReplaceDialog(self.app, "replaces_saved", begin))
        elif game_name == host.session.game_name and host.main.match and host.worth_keeping:
            self.app.open(ReplaceDialog(self.app, "replaces_match", begin))
        else:
            begin()

    def _begin(self, deal: Callable[[], None]) -> None:
        start_game(self.app, self._host, self._game_name, deal)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, settings, host, game_name = (
            self.app.words,
            self.app.settings,
            self._host,
            self._game_name,
        )
        variant = settings.variant(game_name)
        canvas.text(words("new_game"), Box(102, 42, 500, 48), 32, theme.GOLD, "left")
        for card, title in ((_COMPANY, "opponents"), (_RULES, "rules")):
            canvas.slab(card, 14, theme.GLINT)
            canvas.text(words(title), Box(card.x + 18, 252, 400, 36), 21, theme.GOLD, "left")
        canvas.slab(Box(118, 521, 498, 1), 0, theme.RULE)
        for chair, cell in _CHAIRS.items():
            face = Box.around((cell.centre[0], cell.y + 62), 116, 116)
            paint_portrait(canvas, face, settings.portraits[chair])
            name = Box(cell.x, face.bottom + 12, cell.w, 32)
            canvas.text(self.app.names()[chair], name, 20, theme.CHAIR_COLOURS[chair])
            if chair == 2 and variant.partners:
                badge = Box.around((cell.centre[0], face.bottom - 4), 140, 26)
                canvas.slab(badge, 13, theme.GOLD)
                canvas.text(words("your_partner"), badge, 16, theme.DARK)
        setting = _match_settings(game_name)[0]
        self._paint_option(canvas, setting, Box(666, 358, 494, 50))
        canvas.text(str(getattr(settings, setting)), Box(1028, _LENGTH.y, 64, 46), 26, theme.GOLD)
        for row, switch in enumerate(_switches(game_name)):
            self._paint_option(canvas, switch, Box(666, _switch_box(row).y - 10, 284, 66))
        if house_rules_of(game_name):
            box = Box(666, _switch_box(len(_switches(game_name))).y - 10, 284, 66)
            told = [words.house_rule(*rule) for rule in variant.house_rules.items()]
            about = words("rules_changed", count=len(told)) if len(told) > 2 else " · ".join(told)
            self._paint_option(canvas, "house_rules", box, about)
        if game_name == host.session.game_name and host.main.under_way:
            canvas.text(words("abandons"), Box(102, 654, 1076, 30), 17, theme.CORAL, "right")
        elif host.main.under_way:
            canvas.text(words("stays_saved"), Box(102, 654, 1076, 30), 17, theme.MUTED, "right")

    def _paint_option(self, canvas: Canvas, setting: str, box: Box, changed: str = "") -> None:
        canvas.text(self.app.words(setting), box._replace(h=26), 19, theme.CREAM, "left")
        about = Box(box.x, box.y + 26, box.w, box.h - 26)
        line = changed or self.app.words(f"{setting}_about")
        canvas.text(line, about, 15, theme.GOLD if changed else theme.MUTED, "left")

    def paint_over(self, canvas: Canvas) -> None:
        words = self.app.words
        for game_name, card in _CARDS.items():
            chosen = game_name == self._game_name
            pages = GAMES[game_name].pages
            facts = pages.help(self.app.settings.variant(game_name)).facts
            paint_groups(canvas, [pages.emblem], card._replace(x=card.x + 14, w=190), 46, True)
            title = Box(card.x + 220, card.y + 12, card.w - 234, 40)
            canvas.text(
                words(f"game_{game_name}"), title, 30, theme.GOLD if chosen else theme.CREAM, "left"
            )
            about = title._replace(y=title.bottom, h=62)
            canvas.text(words(f"about_{game_name}", **facts), about, 16, theme.CREAM, "left")
            if chosen:
                canvas.ring(card, 11, theme.GOLD, 4)
            else:
                canvas.slab(card, 11, theme.SHADE)


class ReplaceDialog(Dialog):
    """One question before a save is replaced. Enter keeps it."""

    panel = Box.around(STAGE.centre, 720, 280)
    first_focus = "keep_playing"

    def __init__(self, app: App, question: str, replace: Callable[[], None]) -> None:
        super().__init__(app)
        self._question, self._replace = question, replace

    def buttons(self) -> list[Button]:
        keep, replace = Box(312, 456, 656, 54).columns(2, 16)
        keys = ("escape", "return")
        return [
            self.button("keep_playing", keep, self.app.back, style="primary", keys=keys),
            self.button("replace_game", replace, self._replace),
        ]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words(self._question), Box(312, 284, 656, 56), 28, theme.GOLD)
        canvas.text(words(f"{self._question}_about"), Box(332, 346, 616, 84), 20)
