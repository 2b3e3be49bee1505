"""The coach's review of a hand: the race to finish, and what the worst decisions cost."""

from functools import partial
from itertools import chain
from weakref import WeakKeyDictionary

from agents.review import Mistake, Review
from agents.wording import say_cost, say_mistake
from okey_env import DRAW
from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.graph import paint_race
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_groups
from play.screens.base import Page
from play.session.hand_session import AnySession
from play.session.reviewer import Reviewer
from play.table.scene import by_chair, rack_face
from play.wording import Message

_GRAPH = Box(80, 156, 400, 604)
_CARDS = [Box(496, 156 + 204 * i, 704, 196) for i in range(3)]
_PROGRESS = Box(700, 63, 330, 8)
_COACH = "teacher"
_reviewers = WeakKeyDictionary[AnySession, Reviewer]()


class ReviewPage(Page):
    """Verdicts appear as a thread finds them. It pauses while the page is closed."""

    title = "review"

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self.review: Review | None = None
        self._working = True
        if host.session not in _reviewers:
            _reviewers[host.session] = Reviewer(host.session, len(_CARDS))
        self._reviewer = _reviewers[host.session]
        self._job = self._reviewer.go_on()

    def close(self) -> None:
        self._reviewer.pause()

    def update(self) -> bool:
        working = not self._job.done
        latest = self._reviewer.latest
        changed = latest is not self.review or working != self._working
        if latest and self.review and latest.mistakes != self.review.mistakes:
            self.app.let_go()  # The button under a finger may now stand for another move.
        self.review, self._working = latest, working
        return changed

    def buttons(self) -> list[Button]:
        mistakes = self.review.mistakes if self.review else ()
        buttons = [
            Button(
                f"from_here:{number}",
                Box(card.right - 236, card.y + 10, 224, 38),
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
        words, found, failure = self.app.words, self.review, self._reviewer.error
        if found is None or failure:
            line = words.say(Message("review_failed" if failure else "thinking", reason=failure))
            canvas.text(line, self.PANEL.inset(120), 22, theme.MUTED)
            return
        for key, column in (
            (f"review_graph_{found.rules}", _GRAPH),
            ("review_costliest", _CARDS[0]),
        ):
            canvas.text(words(key), column._replace(y=114, h=36), 19, theme.CREAM, "left")
        distances = by_chair(found.distances, found.seat)
        turns = [mistake.turn for mistake in found.mistakes]
        paint_race(canvas, _GRAPH, distances, self.app.names(), turns, words("review_axis"))
        for card, mistake in zip(_CARDS, found.mistakes, strict=False):
            self._paint_mistake(canvas, card, mistake)
        if self._working:
            progress = words("review_progress", judged=found.judged, decisions=found.decisions)
            canvas.text(progress, Box(340, 46, 344, 42), 17, theme.MUTED, "right")
            canvas.slab(_PROGRESS, 4, theme.RULE)
            done = (_PROGRESS.w - 8) * found.judged / max(1, found.decisions)
            canvas.slab(_PROGRESS._replace(w=8 + done), 4, theme.GOLD)
        if len(found.mistakes) < len(_CARDS):
            self._paint_coach(canvas, found)

    def _paint_coach(self, canvas: Canvas, found: Review) -> None:
        top = _CARDS[len(found.mistakes)]
        card = top._replace(h=_GRAPH.bottom - top.y)
        canvas.slab(card, 14, theme.SHADE)
        key = (
            "review_rest"
            if found.mistakes
            else "review_clean"
            if found.decisions
            else "review_empty"
        )
        face = Box(card.x + 40, card.centre[1] - 64, 128, 128)
        paint_portrait(
            canvas, face, _COACH, "glad" if key == "review_clean" and not self._working else "calm"
        )
        line = self.app.words("review_working" if self._working else key)
        canvas.text(line, Box(face.right + 30, face.y, 476, 128), 20, theme.CREAM, "left")

    def _paint_mistake(self, canvas: Canvas, card: Box, mistake: Mistake) -> None:
        words, view = self.app.words, mistake.position().view()
        canvas.slab(card, 14, theme.GLINT)
        left = card.x + 16
        title = words("turn_number", number=mistake.turn)
        canvas.text(title, Box(left, card.y + 12, 86, 34), 20, theme.GOLD, "left")
        cost = say_cost(mistake, words.language)
        canvas.text(cost, Box(left + 92, card.y + 8, 354, 42), 17, theme.CORAL, "left")
        melds, loose = self._host.session.table.advised(view)
        groups = [*melds, list(chain(*loose)), [view.offered] if view.offered else []]
        faces = [[rack_face(tile, view) for tile in group] for group in groups]
        poses = paint_groups(canvas, faces, Box(left, card.y + 56, card.w - 32, 60), 38)
        spots = list(zip(chain(*groups), poses, strict=True))
        played = () if mistake.played == DRAW else (mistake.tile,)
        # Of two twins, the first is the one in a meld, and the last is loose or on offer.
        better = spots if mistake.better.tile is None else spots[::-1]
        for tiles, order, colour in (
            (mistake.better.tiles, better, theme.GREEN),
            (played, spots[::-1], theme.RED),
        ):
            unframed = list(tiles)
            for tile, pose in order:
                if tile in unframed:
                    unframed.remove(tile)
                    canvas.ring(pose.box.inset(-2), 7, colour, 3.5)
        verdict = say_mistake(mistake, words.language)
        canvas.text(verdict, Box(left, card.y + 122, card.w - 32, 68), 16, theme.CREAM, "left")
