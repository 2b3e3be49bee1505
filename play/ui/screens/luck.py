"""`LuckTab` shows what the deal and the draws did in a hand. Only the review judges the moves."""

from functools import partial

from okey_env.engine.turns import SEATS
from play.assets import theme
from play.assets.wording import signed
from play.modes.luck_story import MAX_MOMENTS, LuckStory, Moment
from play.session.jobs import Job
from play.session.reviewer import reviewer_of
from play.table.geometry import Box
from play.table.layout import OWN_CHAIR, Pose
from play.table.scene import by_chair, chair_of, open_face
from play.ui.paint.canvas import Canvas
from play.ui.paint.luck import paint_chances, paint_number
from play.ui.screens.base import PAGE_BODY
from play.ui.screens.study_tab import StudyTab

_VERDICT = Box(80, 116, 1120, 40)
_WORD_ON_MOVES = Box(80, 156, 1120, 34)
_GRAPH = Box(80, 240, 620, 474)
_CARDS = Box(716, 240, 484, 474).rows(MAX_MOMENTS, gap=8)
_NOTE = Box(80, 720, 1120, 46)


class LuckTab(StudyTab):
    """One thread makes the story, while another goes on with the hand's review."""

    def open(self) -> None:
        session = self.session
        self.story: LuckStory | None = None
        self._view = session.view
        self._story_job = Job(partial(LuckStory, session.finished_game, session.seat))
        self._reviewer = reviewer_of(session)
        self._review_job = self._reviewer.resume()
        self._is_reviewing = True

    def close(self) -> None:
        self._reviewer.pause()

    def update(self) -> bool:
        if self.story is None and self._story_job.done:
            self.story = self._story_job.result()
            self._is_reviewing = not self._review_job.done
            return True
        if self._is_reviewing and self._review_job.done:
            self._is_reviewing = False
            return True
        return False

    def _game_line(self, key: str, **values: object) -> str:
        """Return a line in the game's own version, since each game has its own unit."""
        return self.app.words(f"{key}_{self._view.game_name}", **values)

    def _figure(self, value: float) -> str:
        return self._game_line("luck_value", value=signed(round(value)))

    def paint(self, canvas: Canvas) -> None:
        words = self.app.words
        story = self.story
        if story is None:
            canvas.text(words("thinking"), PAGE_BODY, 22, theme.MUTED)
            return
        canvas.text(self._verdict(story), _VERDICT, 24, theme.CREAM, "left")
        canvas.text(self._word_on_moves(story), _WORD_ON_MOVES, 19, theme.MUTED, "left")
        headings = {self._game_line("luck_graph"): _GRAPH, words("luck_turned"): _CARDS[0]}
        for heading, column in headings.items():
            canvas.text(heading, column._replace(y=200, h=34), 19, theme.GOLD, "left")
        self._paint_graph(canvas, story)
        for row, moment in enumerate(story.moments):
            self._paint_moment(canvas, row, story, moment)
        canvas.text(self._game_line("luck_note"), _NOTE, 16, theme.MUTED, "left")

    def _verdict(self, story: LuckStory) -> str:
        ending = "well" if story.ended_well else "badly"
        return self.app.words(f"luck_{story.fortune}_{ending}")

    def _word_on_moves(self, story: LuckStory) -> str:
        """Return what the review makes of the player's moves, or nothing if it has no verdict."""
        words = self.app.words
        if self._is_reviewing:
            return words("luck_reviewing")
        review = self._reviewer.latest
        if review is None or self._reviewer.error or not review.decisions:
            return ""
        if review.mistakes:
            return words("luck_see_review")
        return words("luck_well_played" if story.ended_well else "luck_blameless")

    def _paint_graph(self, canvas: Canvas, story: LuckStory) -> None:
        words = self.app.words
        names = self.app.player_names()
        sides = 2 if self._view.partners else SEATS
        canvas.slab(_GRAPH, 14, theme.GLINT)
        paint_chances(
            canvas,
            _GRAPH,
            lines=by_chair(story.lines, self._view.seat)[:sides],
            names=[words.listed(names[side::sides]) for side in range(sides)],
            marked=[moment.point for moment in story.moments],
            label=self._figure,
        )
        foot = Box(_GRAPH.x + 60, _GRAPH.bottom - 32, _GRAPH.w - 80, 24)
        canvas.text(words("luck_deal"), foot, 16, theme.MUTED, "left")
        result = self._game_line("luck_end", score=signed(story.own_line[-1]))
        canvas.text(result, foot, 16, theme.MUTED, "right")

    def _paint_moment(self, canvas: Canvas, row: int, story: LuckStory, moment: Moment) -> None:
        card = _CARDS[row]
        canvas.slab(card, 14, theme.GLINT)
        paint_number(canvas, Box(card.x + 12, card.centre_y - 14, 28, 28), row + 1)
        text_box = Box(card.x + 52, card.y + 8, 356, 62)
        canvas.text(self._what_happened(moment), text_box, 18, theme.CREAM, "left")
        ink = theme.GREEN if story.gain_at(moment.point) >= 0 else theme.CORAL
        change = self._change(story.own_line[moment.point - 1], story.own_line[moment.point])
        canvas.text(change, text_box._replace(y=card.y + 72, h=32), 17, ink, "left")
        if moment.tile:
            pose = Pose(card.right - 40, card.centre_y, 52)
            canvas.tile(open_face(moment.tile, self._view), pose)

    def _what_happened(self, moment: Moment) -> str:
        words = self.app.words
        if moment.seat is None:
            return words(f"luck_{moment.effect}", turn=moment.turn)
        chair = chair_of(moment.seat, self._view)
        person = "_you" if chair == OWN_CHAIR else ""
        name = self.app.player_names()[chair]
        move = words(f"luck_{moment.kind}{person}", name=name, turn=moment.turn)
        return words(f"luck_{moment.effect}{person}", move=move)

    def _change(self, before: int, after: int) -> str:
        whose = "team" if self._view.partners else "own"
        what = self._game_line(f"luck_{whose}")
        figures = {"before": self._figure(before), "after": self._figure(after)}
        if before == after:
            return self.app.words("luck_stayed", what=what, **figures)
        return self.app.words("luck_rose" if after > before else "luck_fell", what=what, **figures)
