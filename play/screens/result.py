"""The end of a hand: who won, how, with which tiles, and what it did to the scores."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from okey_env import Match, View, records
from play.app import App
from play.buttons import Button
from play.geometry import Box
from play.host import Host
from play.paint import theme
from play.paint.canvas import Canvas
from play.paint.confetti import CONFETTI_SECONDS, paint_confetti
from play.paint.portraits import paint_portrait
from play.paint.widgets import paint_groups, row_poses
from play.screens.base import Dialog
from play.screens.deal import DealPage
from play.screens.replay import ReplayScreen
from play.screens.review import ReviewPage
from play.screens.score_sheet import ScoreSheet
from play.session import telling
from play.table.arranging import analysed, finishing, grouped
from play.table.layout import CHAIRS
from play.table.narration import ending_lines
from play.table.scene import by_chair, chair_of, rack_face

_SHELF = Box(150, 198, 980, 142)
_TILE_SECONDS = 0.035  # The winner's tiles are turned up one after another.
_COUNT_SECONDS = 0.9  # Then the scores run to their new values.


class ResultDialog(Dialog):
    def __init__(self, app: App, host: Host, fresh: bool = False) -> None:
        """Only a `fresh` result is played out with motion and sound."""
        super().__init__(app)
        self._host = host
        sitting = self._sitting = host.sitting
        self._game = sitting.ended
        self._outcome = self._game.outcome
        tall = sitting.match or not isinstance(sitting.view, View)
        self.panel = Box(130, 62, 1020, 700 if tall else 488)
        self._opened_at = app.clock() - (0 if fresh else CONFETTI_SECONDS)
        if fresh:
            drawn = self._outcome is None or self._outcome.winner is None
            app.sound("end" if drawn else "win" if sitting.won else "lose")

    @property
    def _seconds(self) -> float:
        return self.app.clock() - self._opened_at

    def update(self) -> bool:
        return self._seconds < (CONFETTI_SECONDS if self._sitting.won else _COUNT_SECONDS)

    def paint_over(self, canvas: Canvas) -> None:
        if self._sitting.won:
            paint_confetti(canvas, self._seconds)

    def buttons(self) -> list[Button]:
        app, host, sitting, game = self.app, self._host, self._sitting, self._game
        record = records.Record(game, tuple(sitting.players()))
        actions: dict[str, Callable[[], None]] = {
            "review": lambda: app.open(ReviewPage(app, host)),
            "all_tiles": lambda: app.open(DealPage(app, game, sitting.seat)),
            "replay": lambda: app.open(ReplayScreen(app, iter([record]))),
            "same_deal": partial(app.start, lambda: host.practise(game.as_dealt())),
        }
        onward, go_on = "new_hand", partial(app.start, host.go_on)
        if host.parked:
            onward = "back_to_match"
        elif sitting.match and sitting.match.over:
            onward, go_on = "match_result", partial(self._open_sheet)
        elif sitting.match:
            onward = "next_hand"
        if onward != "match_result" and (sitting.match or not isinstance(sitting.view, View)):
            actions["score_sheet"] = self._open_sheet
        row = Box(162, self.panel.bottom - 138, 956, 46).columns(len(actions))
        box = Box(490, self.panel.bottom - 76, 300, 52)
        return [
            self.button(onward, box, go_on, style="primary", keys=("return", "n")),
            *map(self.button, actions, row, actions.values()),
            Button("close", Box(1090, 78, 44, 44), "✕", app.back, "quiet", ("escape",)),
        ]

    def _open_sheet(self) -> None:
        self.app.open(ScoreSheet(self.app, self._host))

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        app, sitting = self.app, self._sitting
        self._plates = telling.plates(sitting, app.names(), app.settings.portraits, app.words)
        chair, who, how = self._headline()
        if chair is not None:
            paint_portrait(canvas, Box(164, 80, 104, 104), self._plates[chair].portrait, "glad")
        canvas.text(who, Box(280, 78, 720, 64), 48, theme.GOLD)
        canvas.text(how, Box(280, 144, 720, 38), 25)
        if not isinstance(view := sitting.view, View):
            self._paint_racks(canvas)
            return
        canvas.slab(_SHELF, 14, theme.SHADE)
        if self._outcome is None:
            paint_groups(canvas, [[view.indicator] * 2], _SHELF, 76, centred=True)
        else:
            self._paint_hand(canvas, view)
        if sitting.match:
            self._paint_scores(canvas)

    def _headline(self) -> tuple[int | None, str, str]:
        words, names, sitting = self.app.words, self.app.names(), self._sitting
        outcome, view = self._outcome, sitting.view
        if outcome is None:  # A shown indicator has ended the match in mid-hand.
            chair = sitting.scoreboard[-1].shown_by
            return chair, words("match_over"), words("shown_ends_match", name=names[chair])
        who, how = ending_lines(outcome, view, names, words)
        if outcome.winner is None:
            return None, who, how
        if isinstance(view, View):
            points = sitting.scoreboard[-1].worth if sitting.match else outcome.points
            how = words("worth", how=how, points=points)
        elif outcome.factor > 1:
            how = words("with_factor", how=how, factor=outcome.factor)
        return chair_of(outcome.winner, view), who, how

    def _paint_hand(self, canvas: Canvas, own: View) -> None:
        """The winner's melds, or the player's own tiles when nobody won."""
        words, sitting, winner = self.app.words, self._sitting, self._outcome.winner
        view = own if winner is None else self._game.view(winner)
        hand, rest = analysed(view), analysed(view).loose
        if winner is not None:
            hand, spare = finishing(view, self._outcome, sitting.spare and sitting.spare.tile)
            rest = (spare,)
        tiles = [*chain(*hand.melds), *rest]
        poses = row_poses([*hand.melds, rest], Box(166, 208, 948, 90), 56, centred=True)
        faces = [*chain(*hand.stands_for), *[None] * len(rest)]
        turned = 1 + int(self._seconds / _TILE_SECONDS)
        for pose, tile, face in zip(poses[:turned], tiles, faces, strict=False):
            canvas.tile(rack_face(tile, view), pose)
            if face and tile in (view.okey, "J"):
                canvas.tile(face, pose._replace(y=pose.y + 52, width=30))
        if winner is None:
            canvas.text(words("your_tiles"), Box(440, 306, 400, 26), 17, theme.MUTED)
        else:
            canvas.text(words("left_out"), Box.around((poses[-1].x, 314), 80, 22), 15, theme.MUTED)
        notes = []
        if winner != sitting.seat:
            distance = analysed(own).distance
            notes.append(words("your_distance" if distance else "also_ready", distance=distance))
        self._paint_notes(canvas, notes, 352)

    def _paint_notes(self, canvas: Canvas, notes: Sequence[str], y: float) -> None:
        seed = self._game.seed
        number = [] if seed is None else [self.app.words("deal_number", seed=seed)]
        canvas.text("   ·   ".join([*notes, *number]), Box(190, y, 900, 32), 18, theme.MUTED)

    def _match_won(self) -> str:
        words, match = self.app.words, self._sitting.match
        names = [self._plates[chair].name for chair in (match.winners if match else ())]
        return words("match_won", names=words.listed(names)) if names else ""

    def _counted(self, start: int, end: int) -> int:
        return round(start + (end - start) * min(1, self._seconds / _COUNT_SECONDS))

    def _paint_scores(self, canvas: Canvas) -> None:
        words, match, hands = self.app.words, self._sitting.match, self._sitting.scoreboard
        assert isinstance(match, Match)
        before, after = [(match.start,) * 4, *(hand.scores for hand in hands)][-2:]
        title = self._match_won() or words("scores", number=len(hands))
        canvas.text(title, Box(162, 392, 956, 36), 24, theme.GOLD if match.over else theme.CREAM)
        for chair, card in zip(CHAIRS, Box(162, 440, 956, 166).columns(4), strict=True):
            plate, colour = self._plates[chair], theme.CHAIR_COLOURS[chair]
            canvas.slab(card, 14, theme.GLINT)
            if after[chair] == max(after):
                canvas.ring(card, 14, theme.GOLD, 2.5)
            canvas.text(plate.name, Box(card.x + 8, 450, card.w - 16, 30), 21, colour)
            paint_portrait(canvas, Box(card.x + 12, 490, 68, 68), plate.portrait, plate.mood)
            score = str(self._counted(before[chair], after[chair]))
            canvas.text(score, Box(card.x + 82, 488, 88, 70), 50)
            if drop := before[chair] - after[chair]:
                canvas.text(f"−{drop}", Box(card.right - 58, 507, 54, 34), 22, theme.CORAL, "left")
            if chair == hands[-1].shown_by:  # Why the others dropped by more than the finish.
                canvas.text(words("showed"), Box(card.x + 8, 572, card.w - 16, 22), 15, theme.GOLD)

    def _paint_racks(self, canvas: Canvas) -> None:
        """In 101, what each player was left with, and what that cost."""
        words, sitting = self.app.words, self._sitting
        scores = by_chair(self._outcome.scores, sitting.seat)
        columns = {"this_hand": scores}
        if sitting.match:
            columns["side_total" if sitting.match.partners else "total"] = list(
                sitting.match.scores
            )
        lefts = [1118 - 120 * (len(columns) - i) for i in range(len(columns))]
        for left, key in zip(lefts, columns, strict=True):
            canvas.text(words(key), Box(left, 188, 114, 24), 15, theme.MUTED, "right")
        for chair, plate in enumerate(self._plates):
            row, view = (
                Box(154, 216 + 90 * chair, 972, 82),
                self._game.view((sitting.seat + chair) % 4),
            )
            canvas.slab(row, 12, theme.GLINT)
            if not view.hand:
                canvas.ring(row, 12, theme.GOLD, 2.5)
            paint_portrait(canvas, Box(162, row.y + 9, 64, 64), plate.portrait, plate.mood)
            name, colour = Box(234, row.y + 14, 130, 28), theme.CHAIR_COLOURS[chair]
            canvas.text(plate.name, name, 19, colour, "left")
            state = plate.detail if view.opened[view.seat] else words("never_opened")
            canvas.text(state, name.moved(0, 28), 15, theme.MUTED, "left")
            room = Box(368, row.y, lefts[0] - 340, row.h)
            if view.hand:
                melds, loose = grouped(view)
                faces = [rack_face(tile, view) for tile in chain(*melds, *loose)]
                paint_groups(canvas, [faces], room, 40)
            else:
                canvas.text(words("shout_finished"), room, 26, theme.GOLD, "left")
            for left, (key, figures) in zip(lefts, columns.items(), strict=True):
                start = figures[chair] - scores[chair]
                ink = theme.CORAL if scores[chair] > 0 else theme.GREEN
                ink = ink if key == "this_hand" else theme.CREAM
                figure = str(self._counted(start, figures[chair])).replace("-", "−")
                canvas.text(figure, Box(left, row.y + 16, 114, 40), 28, ink, "right")
            if plate.penalty:
                note = words("with_penalty", points=plate.penalty)
                canvas.text(note, Box(lefts[0] + 14, row.y + 57, 100, 20), 13, theme.MUTED, "right")
        self._paint_notes(canvas, [self._match_won() or words("low_is_good")], 580)
