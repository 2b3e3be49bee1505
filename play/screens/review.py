"""The coach's review of a hand: the race to finish, and the decisions that cost most."""

from functools import partial
from itertools import chain

from agents.review import Mistake, Review, review
from agents.wording import say_mistake
from okey_env import DRAW
from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.host import Host
from play.jobs import Job
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.graph import paint_race
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.table.arranging import grouped
from play.table.scene import by_chair, chair_names, rack_face

_GRAPH = Box(80, 156, 400, 604)
_MOST_USEFUL = 9
_CARDS = [Box(496, 156 + 204 * i, 704, 196) for i in range(3)]


class ReviewPage(Page):
    title = "review"

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self._job = Job(partial(review, host.sitting.game.clone(), host.sitting.seat, len(_CARDS)))
        self._waiting = True
        self.review: Review | None = None

    def update(self) -> bool:
        if not (self._waiting and self._job.done):
            return False
        self._waiting = False
        self.review = None if self._job.error else self._job.result()
        return True

    def buttons(self) -> list[Button]:
        mistakes = self.review.mistakes if self.review else ()
        buttons = [
            Button(
                f"from_here:{number}",
                Box(card.right - 246, card.y + 10, 234, 36),
                self.app.words("from_here"),
                partial(self.app.start, partial(self._practise, mistake)),
                keys=(str(number),),
            )
            for number, (card, mistake) in enumerate(zip(_CARDS, mistakes, strict=False), start=1)
        ]
        return buttons + super().buttons()

    def _practise(self, mistake: Mistake) -> None:
        self._host.practise(mistake.position())

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, found = self.app.words, self.review
        if found is None:
            line = words("thinking" if self._waiting else "review_failed", reason=self._job.error)
            canvas.text(line, self.PANEL.inset(120), 22, theme.MUTED)
            return
        for key, column in (("review_graph_classic", _GRAPH), ("review_costliest", _CARDS[0])):
            canvas.text(words(key), column._replace(y=114, h=36), 19, theme.CREAM, "left")
        distances = by_chair(found.distances, found.seat)
        turns = [mistake.turn for mistake in found.mistakes]
        paint_race(canvas, _GRAPH, distances, chair_names(words), turns, words("review_axis"))
        for card, mistake in zip(_CARDS, found.mistakes, strict=False):
            self._paint_mistake(canvas, card, mistake)
        if not found.mistakes:
            card = _CARDS[0]._replace(h=_GRAPH.h)
            canvas.slab(card, 14, theme.GLINT)
            canvas.text("✓", Box(card.x, 320, card.w, 120), 96, theme.GREEN)
            line = words("review_clean" if found.decisions else "review_empty")
            canvas.text(line, Box(card.x + 80, 450, card.w - 160, 90), 22)

    def _paint_mistake(self, canvas: Canvas, card: Box, mistake: Mistake) -> None:
        words, view = self.app.words, mistake.position().view()
        canvas.slab(card, 14, theme.GLINT)
        left = card.x + 16
        title = words("turn_number", number=mistake.turn)
        canvas.text(title, Box(left, card.y + 12, 96, 32), 20, theme.GOLD, "left")
        if mistake.kept_useful:
            label = Box(left + 96, card.y + 12, 92, 32)
            canvas.text("", label, 15, theme.MUTED, "right")
            useful = [rack_face(tile, view) for tile in mistake.kept_useful]
            if len(useful) > _MOST_USEFUL:
                more = Box(label.right + 200, label.y, 44, label.h)
                useful, rest = useful[: _MOST_USEFUL - 2], useful[_MOST_USEFUL - 2 :]
                canvas.text(f"+{len(rest)}", more, 16, theme.MUTED, "left")
            paint_groups(canvas, [useful], Box(label.right + 8, card.y + 10, 238, 36), 25)
        melds, loose = grouped(view)
        groups = [*melds, list(chain(*loose)), [view.offered] if view.offered else []]
        faces = [[rack_face(tile, view) for tile in group] for group in groups]
        poses = paint_groups(canvas, faces, Box(left, card.y + 56, card.w - 32, 60), 38)
        # The last of two twins wins, and that is the loose one, or the one on offer.
        spots = dict(zip((tile for group in groups for tile in group), poses, strict=True))
        played = None if mistake.played == DRAW else mistake.tile
        for tile, colour in ((played, theme.RED), (mistake.better.tile, theme.GREEN)):
            if tile in spots:
                canvas.ring(spots[tile].box.inset(-2), 7, colour, 3.5)
        verdict = say_mistake(mistake, words.language)
        canvas.text(verdict, Box(left, card.y + 122, card.w - 32, 68), 16, theme.CREAM, "left")
