"""`ReviewTab` shows the race to finish a hand, and what the player's worst decisions cost."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from agents.review import Mistake, Review
from agents.wording import say_cost, say_mistake
from okey_env import DRAW
from play.assets import theme
from play.session.reviewer import MAX_MISTAKES, reviewer_of
from play.table.buttons import Button
from play.table.geometry import Box
from play.table.layout import Pose
from play.table.scene import by_chair, rack_faces
from play.ui.paint.canvas import Canvas
from play.ui.paint.graph import paint_race
from play.ui.paint.portraits import paint_portrait
from play.ui.paint.widgets import paint_groups, paint_progress
from play.ui.screens.base import PAGE_BODY
from play.ui.screens.study_tab import StudyTab

_GRAPH = Box(80, 156, 400, 604)
_CARDS = Box(496, 156, 704, 604).rows(MAX_MISTAKES)
_PROGRESS_TEXT = Box(880, 112, 320, 26)
_PROGRESS_BAR = Box(960, 140, 240, 8)
_COACH_PORTRAIT = "teacher"


class ReviewTab(StudyTab):
    """Verdicts appear as a thread finds them. The thread pauses while the tab is closed."""

    def open(self) -> None:
        self.review: Review | None = None
        self._is_working = True
        self._reviewer = reviewer_of(self.session)
        self._job = self._reviewer.resume()

    def close(self) -> None:
        self._reviewer.pause()

    def update(self) -> bool:
        is_working = not self._job.done
        latest = self._reviewer.latest
        has_changed = latest is not self.review or is_working != self._is_working
        if latest and self.review and latest.mistakes != self.review.mistakes:
            self.app.cancel_drag()  # The button under a finger may now stand for another move.
        self.review = latest
        self._is_working = is_working
        return has_changed

    def buttons(self) -> list[Button]:
        mistakes = self.review.mistakes if self.review else ()
        return [
            Button(
                f"from_here:{number}",
                Box(card.right - 236, card.y + 10, 224, 38),
                self.app.words("from_here"),
                partial(self._play_again_from, mistake),
                keys=(str(number),),
            )
            for number, (card, mistake) in enumerate(zip(_CARDS, mistakes, strict=False), start=1)
        ]

    def _play_again_from(self, mistake: Mistake) -> None:
        self.practise(mistake.position())

    def paint(self, canvas: Canvas) -> None:
        words = self.app.words
        review = self.review
        error = self._reviewer.error
        if review is None or error:
            line = words("review_failed", reason=error) if error else words("thinking")
            canvas.text(line, PAGE_BODY.inset(80), 22, theme.MUTED)
            return
        headings = {f"review_graph_{review.game_name}": _GRAPH}
        if review.mistakes:
            headings["review_costliest"] = _CARDS[0]
        for key, column in headings.items():
            canvas.text(words(key), column._replace(y=114, h=36), 19, theme.CREAM, "left")
        distances = by_chair(review.distances, review.seat)
        turns = [mistake.turn for mistake in review.mistakes]
        paint_race(canvas, _GRAPH, distances, self.app.player_names(), turns, words("review_axis"))
        for card, mistake in zip(_CARDS, review.mistakes, strict=False):
            self._paint_mistake(canvas, card, mistake)
        if self._is_working:
            progress = words("review_progress", judged=review.judged, decisions=review.decisions)
            canvas.text(progress, _PROGRESS_TEXT, 17, theme.MUTED, "right")
            paint_progress(canvas, _PROGRESS_BAR, review.judged / max(1, review.decisions))
        if len(review.mistakes) < len(_CARDS):
            self._paint_coach(canvas, review)

    def _coach_key(self, review: Review) -> str:
        if self._is_working:
            return "review_working"
        if review.mistakes:
            return "review_rest"
        return "review_clean" if review.decisions else "review_empty"

    def _paint_coach(self, canvas: Canvas, review: Review) -> None:
        """Paint the coach's word in all of the room that the mistakes leave."""
        first_free = _CARDS[len(review.mistakes)]
        card = first_free._replace(h=_GRAPH.bottom - first_free.y)
        key = self._coach_key(review)
        canvas.slab(card, 14, theme.SHADE)
        face = Box(card.x + 40, card.centre_y - 64, 128, 128)
        paint_portrait(canvas, face, _COACH_PORTRAIT, "glad" if key == "review_clean" else "calm")
        beside_face = Box(face.right + 30, face.y, 476, 128)
        canvas.text(self.app.words(key), beside_face, 20, theme.CREAM, "left")

    def _paint_mistake(self, canvas: Canvas, card: Box, mistake: Mistake) -> None:
        words = self.app.words
        inner = card.inset(16, 0)
        canvas.slab(card, 14, theme.GLINT)
        title = words("turn_number", number=mistake.turn)
        canvas.text(title, Box(inner.x, card.y + 12, 86, 34), 20, theme.GOLD, "left")
        cost = say_cost(mistake, words.language)
        canvas.text(cost, Box(inner.x + 92, card.y + 8, 354, 42), 17, theme.CORAL, "left")
        self._paint_rack(canvas, inner._replace(y=card.y + 56, h=60), mistake)
        verdict = say_mistake(mistake, words.language)
        canvas.text(verdict, inner._replace(y=card.y + 122, h=68), 16, theme.CREAM, "left")

    def _paint_rack(self, canvas: Canvas, box: Box, mistake: Mistake) -> None:
        """Paint the rack as it was, with the move that was made in red and the better in green."""
        view = mistake.position().view()
        melds, loose = self.session.presenter.advised_groups(view)
        groups = [*melds, list(chain(*loose)), [view.offered] if view.offered else []]
        poses = paint_groups(canvas, rack_faces(groups, view), box, 38)
        # Of two twins, the first is the one in a meld, and the last is loose or on offer.
        melded_first = list(zip(chain(*groups), poses, strict=True))
        loose_first = melded_first[::-1]
        is_board_move = mistake.better.tile is None
        better_order = melded_first if is_board_move else loose_first
        _frame_tiles(canvas, mistake.better.tiles, better_order, theme.GREEN)
        if mistake.played != DRAW and mistake.tile:
            _frame_tiles(canvas, [mistake.tile], loose_first, theme.RED)


def _frame_tiles(
    canvas: Canvas, tiles: Sequence[str], shown: Sequence[tuple[str, Pose]], colour: theme.Colour
) -> None:
    """Frame each of the tiles where it first occurs among those shown."""
    unframed = list(tiles)
    for tile, pose in shown:
        if tile in unframed:
            unframed.remove(tile)
            canvas.ring(pose.box.inset(-2), 7, colour, 3.5)
