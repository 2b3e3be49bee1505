"""Was it luck? Each player's chances through the hand, and the draws that turned it."""

from functools import partial

from agents.luck import Timeline, timeline
from play.app import App
from play.games import GAMES
from play.geometry import Box
from play.host import Host
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.luck import paint_chances, paint_number
from play.screens.base import Page
from play.storage.luck import HandLuck
from play.table.layout import Pose
from play.table.scene import by_chair, chair_of, rack_face
from play.wording import signed

_GRAPH = Box(80, 240, 720, 474)
_CARDS = [Box(816, 240 + 120.5 * row, 384, 112) for row in range(4)]
_EVEN = 10  # Less luck than this, in the points shown, is none to speak of.


class LuckPage(Page):
    title = "luck_title"

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._game, self._view = host.session.ended, host.session.view
        self._scale = GAMES[self._game.rules].pages.luck_scale
        self._job = Job(partial(timeline, self._game))
        self.timeline: Timeline | None = None

    def update(self) -> bool:
        if self.timeline is None and self._job.done:
            self.timeline = self._job.result()
            return True
        return False

    def _say(self, key: str, **values: object) -> str:
        """Each game has its own unit, and so its own lines."""
        return self.app.words(f"{key}_{self._game.rules}", **values)

    def _points(self, value: float) -> str:
        return signed(round(self._scale * value), plus=True)

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, line, seat = self.app.words, self.timeline, self._view.seat
        if line is None:
            canvas.text(words("thinking"), self.PANEL, 22, theme.MUTED)
            return
        result, luck = HandLuck.of(line, seat)
        play = result - luck - (line.values[0][seat] - line.deal_luck[seat])
        how = "even" if abs(self._scale * luck) < _EVEN else "good" if luck > 0 else "bad"
        sentence = self._say("luck_split", luck=self._points(luck), play=self._points(play))
        canvas.text(
            f"{words(f'luck_{how}')} {sentence}", Box(80, 114, 1120, 78), 24, theme.CREAM, "left"
        )
        canvas.text(self._say("luck_graph"), _GRAPH._replace(y=200, h=34), 19, theme.GOLD, "left")
        canvas.text(words("luck_turned"), _CARDS[0]._replace(y=200, h=34), 19, theme.GOLD, "left")
        canvas.slab(_GRAPH, 14, theme.GLINT)
        largest = sorted(range(len(line.draws)), key=lambda n: -abs(line.draws[n].luck[seat]))
        turning = sorted(largest[: len(_CARDS) - 1])
        names, sides = self.app.names(), 2 if self._view.partners else 4
        paint_chances(
            canvas,
            _GRAPH,
            by_chair((self._scale * line.values.T).tolist(), seat)[:sides],
            [words.listed(names[side::sides]) for side in range(sides)],
            [0, *(number + 1 for number in turning)],
            lambda value: self._say("luck_value", value=signed(round(value))),
        )
        foot = Box(_GRAPH.x + 60, _GRAPH.bottom - 32, _GRAPH.w - 80, 24)
        canvas.text(words("luck_deal"), foot, 16, theme.MUTED, "left")
        canvas.text(words("luck_end"), foot, 16, theme.MUTED, "right")
        self._paint_card(canvas, 0, words("luck_deal"), line.deal_luck[seat])
        for row, draw in enumerate((line.draws[number] for number in turning), start=1):
            chair = chair_of(draw.seat, self._view)
            key, name = "luck_drew" if chair else "luck_drew_you", self.app.names()[chair]
            said = words(key, name=name, turn=(draw.turn - draw.seat) // 4 + 1)
            self._paint_card(canvas, row, said, draw.luck[seat])
            pose = Pose(_CARDS[row].right - 46, _CARDS[row].centre[1], 58)
            canvas.tile(rack_face(draw.tile, self._view), pose)
        canvas.text(words("luck_note"), Box(80, 720, 1120, 46), 16, theme.MUTED, "left")

    def _paint_card(self, canvas: Canvas, row: int, what: str, luck: float) -> None:
        card = _CARDS[row]
        canvas.slab(card, 14, theme.GLINT)
        paint_number(canvas, Box(card.x + 12, card.centre[1] - 14, 28, 28), row + 1)
        canvas.text(what, Box(card.x + 52, card.y + 10, 246, 52), 18, theme.CREAM, "left")
        gain = self._say("luck_gain", points=self._points(luck))
        ink = theme.GREEN if luck >= 0 else theme.CORAL
        canvas.text(gain, Box(card.x + 52, card.y + 64, 246, 34), 19, ink, "left")
