"""`NewGameDialog` asks which game to deal, against whom, and for how long."""

from collections.abc import Callable, Mapping
from functools import partial

from okey_env.engine.rules.variant import HOUSE_RULES, options_of
from play.assets import theme
from play.games import GAMES
from play.modes import daily
from play.modes.host import Host
from play.storage.settings import LEVELS, MATCH_LENGTHS, MIXED_LEVELS
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import ACROSS_CHAIR, LEFT_CHAIR, RIGHT_CHAIR
from play.ui.app import App
from play.ui.paint.canvas import Canvas
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.widgets import paint_groups
from play.ui.screens.base import Dialog
from play.ui.screens.chips import chips, setting_chips
from play.ui.screens.daily import open_daily
from play.ui.screens.house_rules import HouseRulesPage, house_rules_of
from play.ui.screens.replace import ReplaceDialog
from play.ui.screens.starting import start_game

_TITLE = Box(102, 42, 500, 48)
_DAILY_BUTTON = Box(648, 44, 388, 44)
_CLOSE_BUTTON = Box(1048, 44, 130, 44)
_GAME_CARDS = dict(zip(GAMES, Box(102, 104, 1076, 124).columns(len(GAMES), 16), strict=True))

_OPPONENTS_CARD = Box(102, 244, 530, 400)
_CHAIRS_AS_SEEN = (LEFT_CHAIR, ACROSS_CHAIR, RIGHT_CHAIR)
_OPPONENT_CELLS = dict(zip(_CHAIRS_AS_SEEN, Box(114, 294, 506, 222).columns(3, 8), strict=True))
_LEVEL_ROWS = Box(118, 534, 498, 96).rows(2)

_RULES_CARD = Box(648, 244, 530, 400)
_PARTNERS_CHIPS = Box(666, 296, 494, 46)
_LENGTH_LABEL = Box(666, 358, 494, 50)
_LENGTH_CHIPS = Box(666, 416, 270, 46)
_LENGTH_STEPPER = Box(960, 416, 200, 46)
_LENGTH_VALUE = Box(1028, 416, 64, 46)

_WARNING = Box(102, 654, 1076, 30)
_CONTINUE_BUTTON = Box(102, 696, 530, 56)
_HAND_BUTTON = Box(648, 696, 220, 56)
_MATCH_BUTTON = Box(880, 696, 298, 56)

_TEAM_KEYS: Mapping[object, str] = {False: "alone", True: "partners"}
_LINE_UPS = {level: (level, level, level) for level in LEVELS} | {"mixed": MIXED_LEVELS}
_MAX_RULES_LISTED = 2


def _length_setting(game_name: str) -> str:
    """Return the name of the setting that says how long the game's match is."""
    return next(iter(GAMES[game_name].pages.match_settings.values()))


def _switches(game_name: str) -> list[str]:
    """Return the game's settings and options that each get a row with On and Off."""
    _, *match_switches = GAMES[game_name].pages.match_settings.values()
    options = [name for name in options_of(game_name) if name not in (*HOUSE_RULES, "partners")]
    return match_switches + options


def _switch_box(row: int) -> Box:
    return Box(960, 494 + 72 * row, 200, 46)


def _switch_label_box(row: int) -> Box:
    return Box(666, _switch_box(row).y - 10, 284, 66)


def _next_level(level: str) -> str:
    if level not in LEVELS:
        return LEVELS[0]
    return LEVELS[(LEVELS.index(level) + 1) % len(LEVELS)]


class NewGameDialog(Dialog):
    panel = Box(70, 24, 1140, 752)

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self._game_name = host.session.game_name
        self._has_other_save = {name: bool(host.saves.other_files(name)) for name in GAMES}
        self._streak = daily.streak(daily.days_played(app.folder), daily.today())
        # Agents from the command line stay seated for their own game, until a level is chosen.
        self._opponents = dict.fromkeys(GAMES, app.settings.opponents)
        if not host.main_session.day:
            self._opponents[self._game_name] = host.main_session.opponents

    # The buttons.

    def buttons(self) -> list[Button]:
        return [
            *self._game_buttons(),
            *self._opponent_buttons(),
            *self._line_up_buttons(),
            *setting_chips(self.app, "partners", _PARTNERS_CHIPS, _TEAM_KEYS),
            *self._length_buttons(),
            *self._rule_buttons(),
            *self._start_buttons(),
            self.button("close", _CLOSE_BUTTON, self.app.back, keys=("escape",)),
        ]

    def _game_buttons(self) -> list[Button]:
        """Return a blank button for each game, on which `paint_over` paints the game's card."""
        return [
            Button(f"game:{name}", card, "", partial(self._choose_game, name), keys=(str(key),))
            for key, (name, card) in enumerate(_GAME_CARDS.items(), start=1)
        ]

    def _choose_game(self, game_name: str) -> None:
        self._game_name = game_name

    def _opponent_buttons(self) -> list[Button]:
        """Return a button under each opponent, which steps through the levels."""
        seated = self._opponents[self._game_name]
        buttons = []
        for chair, cell in _OPPONENT_CELLS.items():
            level = seated[chair - 1]
            after_step = (*seated[: chair - 1], _next_level(level), *seated[chair:])
            box = Box(cell.x + 4, cell.bottom - 50, cell.w - 8, 42)
            label = f"{self.app.words.agent_label(level)} ›"
            step = partial(self._seat_opponents, after_step)
            buttons.append(Button(f"opponent:{chair}", box, label, step, "quiet", repeats=True))
        return buttons

    def _line_up_buttons(self) -> list[Button]:
        """Return two rows of chips, each of which sets all three opponents."""
        seated = self._opponents[self._game_name]
        current = next((name for name, specs in _LINE_UPS.items() if specs == seated), None)
        names = list(_LINE_UPS)

        def choose(name: str) -> None:
            self._seat_opponents(_LINE_UPS[name])

        buttons = []
        for box, row_names in zip(_LEVEL_ROWS, (names[:3], names[3:]), strict=True):
            labels = {name: self.app.words(f"level_{name}") for name in row_names}
            buttons += chips("level", box, labels, current, choose)
        return buttons

    def _seat_opponents(self, opponents: tuple[str, ...]) -> None:
        self._opponents[self._game_name] = opponents
        if all(spec in LEVELS for spec in opponents):
            self._opponents = dict.fromkeys(GAMES, opponents)
            self.app.change_settings(opponents=opponents)

    def _length_buttons(self) -> list[Button]:
        setting = _length_setting(self._game_name)
        current = getattr(self.app.settings, setting)

        def choose(length: int) -> None:
            if length in MATCH_LENGTHS[setting]:
                self.app.change_settings(**{setting: length})

        labels = {length: str(length) for length in GAMES[self._game_name].pages.usual_lengths}
        less, _, more = _LENGTH_STEPPER.columns(3, 6)
        return [
            *chips(setting, _LENGTH_CHIPS, labels, current, choose),
            Button("less", less, "−", partial(choose, current - 1), keys=("left",), repeats=True),
            Button("more", more, "+", partial(choose, current + 1), keys=("right",), repeats=True),
        ]

    def _rule_buttons(self) -> list[Button]:
        switches = _switches(self._game_name)
        buttons = []
        for row, setting in enumerate(switches):
            buttons += setting_chips(self.app, setting, _switch_box(row))
        if house_rules_of(self._game_name):
            box = _switch_box(len(switches))
            label = self.app.words("change")
            buttons.append(Button("house_rules", box, label, self._open_house_rules, keys=("r",)))
        return buttons

    def _open_house_rules(self) -> None:
        self.app.open(HouseRulesPage(self.app, self._game_name))

    def _start_buttons(self) -> list[Button]:
        start_hand = partial(self._ask_and_deal, match=False)
        start_match = partial(self._ask_and_deal, match=True)
        play_daily = partial(open_daily, self.app, self._host, self._game_name)
        daily_key = "daily_with_streak" if self._streak else "daily"
        daily_label = self.app.words(daily_key, streak=self._streak)
        buttons = [
            self.button("start_hand", _HAND_BUTTON, start_hand, keys=("h",)),
            self.button(
                "start_match", _MATCH_BUTTON, start_match, style="primary", keys=("return", "m")
            ),
            Button("daily", _DAILY_BUTTON, daily_label, play_daily, keys=("d",)),
        ]
        if self._has_other_save[self._game_name]:
            resume = partial(self._start, partial(self._host.switch_save, self._game_name))
            buttons.append(self.button("continue_other", _CONTINUE_BUTTON, resume, keys=("c",)))
        return buttons

    def _ask_and_deal(self, *, match: bool) -> None:
        """Deal the chosen game, but ask first if that gives up a match or the other game's save."""
        host = self._host
        game_name = self._game_name
        variant = self.app.settings.variant(game_name)
        deal = partial(host.new_game, variant, self._opponents[game_name], match=match)
        start = partial(self._start, deal)
        is_same_game = game_name == host.session.game_name
        if not is_same_game and self._has_other_save[game_name]:
            self.app.open(ReplaceDialog(self.app, "replaces_saved", start))
        elif is_same_game and host.main_session.match and host.has_game_worth_keeping:
            self.app.open(ReplaceDialog(self.app, "replaces_match", start))
        else:
            start()

    def _start(self, change_hand: Callable[[], None]) -> None:
        start_game(self.app, self._host, self._game_name, change_hand)

    # The picture.

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words = self.app.words
        canvas.text(words("new_game"), _TITLE, 32, theme.GOLD, "left")
        for card, title in ((_OPPONENTS_CARD, "opponents"), (_RULES_CARD, "rules")):
            canvas.slab(card, 14, theme.GLINT)
            canvas.text(words(title), Box(card.x + 18, card.y + 8, 400, 36), 21, theme.GOLD, "left")
        self._paint_opponents(canvas)
        self._paint_rules(canvas)
        if not self._host.main_session.under_way:
            return
        if self._game_name == self._host.session.game_name:
            canvas.text(words("abandons"), _WARNING, 17, theme.CORAL, "right")
        else:
            canvas.text(words("stays_saved"), _WARNING, 17, theme.MUTED, "right")

    def _paint_opponents(self, canvas: Canvas) -> None:
        app = self.app
        canvas.slab(_LEVEL_ROWS[0]._replace(y=521, h=1), 0, theme.RULE)
        for chair, cell in _OPPONENT_CELLS.items():
            face = Box.around((cell.centre_x, cell.y + 62), 116, 116)
            paint_portrait(canvas, face, app.settings.portraits[chair])
            name = Box(cell.x, face.bottom + 12, cell.w, 32)
            canvas.text(app.player_names()[chair], name, 20, theme.CHAIR_COLOURS[chair])
            if chair == ACROSS_CHAIR and app.settings.variant(self._game_name).partners:
                badge = Box.around((cell.centre_x, face.bottom - 4), 140, 26)
                canvas.slab(badge, 13, theme.GOLD)
                canvas.text(app.words("your_partner"), badge, 16, theme.DARK)

    def _paint_rules(self, canvas: Canvas) -> None:
        length_setting = _length_setting(self._game_name)
        self._paint_label(canvas, length_setting, _LENGTH_LABEL)
        canvas.text(str(getattr(self.app.settings, length_setting)), _LENGTH_VALUE, 26, theme.GOLD)
        switches = _switches(self._game_name)
        for row, switch in enumerate(switches):
            self._paint_label(canvas, switch, _switch_label_box(row))
        if house_rules_of(self._game_name):
            box = _switch_label_box(len(switches))
            self._paint_label(canvas, "house_rules", box, self._changed_house_rules())

    def _changed_house_rules(self) -> str:
        words = self.app.words
        changed = self.app.settings.variant(self._game_name).house_rules
        if len(changed) > _MAX_RULES_LISTED:
            return words("rules_changed", count=len(changed))
        return " · ".join(words.house_rule(rule, value) for rule, value in changed.items())

    def _paint_label(self, canvas: Canvas, setting: str, box: Box, changes: str = "") -> None:
        """Paint a setting's name, and below that what it means or else the given changes."""
        canvas.text(self.app.words(setting), box._replace(h=26), 19, theme.CREAM, "left")
        below = Box(box.x, box.y + 26, box.w, box.h - 26)
        if changes:
            canvas.text(changes, below, 15, theme.GOLD, "left")
        else:
            canvas.text(self.app.words(f"{setting}_about"), below, 15, theme.MUTED, "left")

    def paint_over(self, canvas: Canvas) -> None:
        for game_name, card in _GAME_CARDS.items():
            self._paint_game_card(canvas, game_name, card)

    def _paint_game_card(self, canvas: Canvas, game_name: str, card: Box) -> None:
        words = self.app.words
        pages = GAMES[game_name].pages
        is_chosen = game_name == self._game_name
        paint_groups(canvas, [pages.emblem], card._replace(x=card.x + 14, w=190), 46, centred=True)
        title = Box(card.x + 220, card.y + 12, card.w - 234, 40)
        ink = theme.GOLD if is_chosen else theme.CREAM
        canvas.text(words(f"game_{game_name}"), title, 30, ink, "left")
        about = words(
            f"about_{game_name}", **pages.help(self.app.settings.variant(game_name)).facts
        )
        canvas.text(about, title._replace(y=title.bottom, h=62), 16, theme.CREAM, "left")
        if is_chosen:
            canvas.ring(card, 11, theme.GOLD, 4)
        else:
            canvas.slab(card, 11, theme.SHADE)
