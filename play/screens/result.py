"""The end of a hand: who won, how, with which melds, and the scoreboard of a match."""

from collections.abc import Callable
from functools import partial
from math import inf

from okey_env import Match, records
from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.confetti import CONFETTI_SECONDS, paint_confetti
from play.paint.widgets import paint_groups
from play.screens.base import Dialog
from play.screens.deal import DealPage
from play.screens.replay import ReplayScreen
from play.screens.review import ReviewPage
from play.table.arranging import analysed
from play.table.layout import CHAIRS
from play.table.scene import chair_names, ending_lines, rack_face

_ROWS_SHOWN = 4


class ResultDialog(Dialog):
    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
        self._sitting = host.sitting
        self.panel = Box(130, 62, 1020, 700 if host.sitting.match else 488)
        outcome, match = self._sitting.game.outcome, self._sitting.match
        won = outcome is not None and outcome.winner == self._sitting.seat
        self._winners = match.winners if match else ()
        won = 0 in self._winners if self._winners else won
        self._cheering_since = app.clock() if won else -inf

    def update(self) -> bool:
        return self.app.clock() - self._cheering_since < CONFETTI_SECONDS

    def paint_over(self, canvas: Canvas) -> None:
        paint_confetti(canvas, self.app.clock() - self._cheering_since)

    def buttons(self) -> list[Button]:
        app, host, sitting = self.app, self._host, self._sitting
        record = records.Record(sitting.game, tuple(sitting.players()))
        actions: dict[str, Callable[[], None]] = {
            "review": lambda: app.open(ReviewPage(app, host)),
            "all_tiles": lambda: app.open(DealPage(app, sitting.game, sitting.seat)),
            "replay": lambda: app.open(ReplayScreen(app, iter([record]), sitting.seat)),
            "same_deal": partial(app.start, self._deal_again),
        }
        row = Box(162, self.panel.bottom - 138, 956, 46).columns(len(actions))
        if host.parked or sitting.match is None:
            onward = "back_to_match" if host.parked else "new_hand"
        else:
            onward = "new_match" if self._winners else "next_hand"
        box = Box(490, self.panel.bottom - 76, 300, 52)
        go_on = partial(app.start, host.go_on)
        return [
            self.button(onward, box, go_on, style="primary", keys=("return", "n")),
            *map(self.button, actions, row, actions.values()),
            Button("close", Box(1090, 78, 44, 44), "✕", app.back, "quiet", ("escape",)),
        ]

    def _deal_again(self) -> None:
        self._host.practise(next(records.positions(self._sitting.game)))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        words, sitting = self.app.words, self._sitting
        outcome, match, names = sitting.game.outcome, sitting.match, chair_names(self.app.words)
        if outcome is None:  # A shown indicator has ended the match in mid-hand.
            shown_by = sitting.scoreboard[-1].shown_by
            who, how = words("hand_over"), words("shown", names=names[shown_by or 0])
        else:
            who, how = ending_lines(outcome, sitting.view, names, words)
            if outcome.points:
                points = sitting.scoreboard[-1].worth if match else outcome.points
                how = words("worth", how=how, points=points)
        canvas.text(who, Box(240, 78, 800, 64), 48, theme.GOLD)
        canvas.text(how, Box(190, 144, 900, 38), 25)
        self._paint_hand(canvas, outcome.winner if outcome else None)
        if match:
            self._paint_scores(canvas, match)

    def _paint_hand(self, canvas: Canvas, winner: int | None) -> None:
        """The winner's melds, or the player's own when nobody won."""
        words, sitting = self.app.words, self._sitting
        view = sitting.game.view(sitting.seat if winner is None else winner)
        hand = analysed(view)
        groups = [[rack_face(tile, view) for tile in group] for group in (*hand.melds, hand.loose)]
        canvas.slab(Box(150, 198, 980, 142), 14, theme.SHADE)
        poses = paint_groups(canvas, groups, Box(166, 208, 948, 90), 56, centred=True)
        faces = (face for meld in hand.stands_for for face in meld)
        tiles = (tile for meld in hand.melds for tile in meld)
        for pose, tile, face in zip(poses, tiles, faces, strict=False):
            if tile in (view.okey, "J"):
                canvas.tile(face, pose._replace(y=pose.y + 52, width=30))
        if winner is not None:
            spot = Box.around((poses[-1].x, 314), 80, 22)
            canvas.text(words("left_out"), spot, 15, theme.MUTED)
        notes = [] if sitting.game.seed is None else [words("deal_number", seed=sitting.game.seed)]
        if winner != sitting.seat:
            distance = analysed(sitting.view).distance
            notes.insert(0, words("your_distance" if distance else "also_ready", distance=distance))
        canvas.text("   ·   ".join(notes), Box(190, 352, 900, 32), 18, theme.MUTED)

    def _paint_scores(self, canvas: Canvas, match: Match) -> None:
        words, names = self.app.words, chair_names(self.app.words)
        hands = self._sitting.scoreboard
        scores = [(match.start,) * 4, *(hand.scores for hand in hands)]
        title = words("scores", number=len(hands))
        if self._winners:
            title = words("match_won", names=", ".join(names[chair] for chair in self._winners))
        canvas.text(title, Box(162, 392, 956, 36), 24, theme.GOLD if self._winners else theme.CREAM)
        for chair, card in zip(CHAIRS, Box(162, 440, 956, 166).columns(4), strict=True):
            canvas.slab(card, 14, theme.GLINT)
            if scores[-1][chair] == max(scores[-1]):
                canvas.ring(card, 14, theme.GOLD, 2.5)
            canvas.text(names[chair], Box(card.x, 450, card.w, 30), 21, theme.CHAIR_COLOURS[chair])
            canvas.text(str(scores[-1][chair]), Box(card.x + 66, 480, card.w - 132, 70), 52)
            if drop := scores[-2][chair] - scores[-1][chair]:
                canvas.text(f"−{drop}", Box(card.right - 64, 499, 56, 34), 22, theme.CORAL, "left")
            trail = " › ".join(str(row[chair]) for row in scores[-_ROWS_SHOWN:])
            canvas.text(trail, Box(card.x + 8, 552, card.w - 16, 24), 17, theme.MUTED)
            if chair == hands[-1].shown_by:  # Why the others dropped by more than the finish.
                canvas.text(words("showed"), Box(card.x + 8, 578, card.w - 16, 22), 15, theme.GOLD)
