"""The score sheet (yazboz)."""

from play.app import App
from play.host import Host
from play.screens.base import Page


class ScoreSheet(Page):
    title = "score_sheet"

    def __init__(self, app: App, host: Host) -> None:
        super().__init__(app)
        self._host = host
