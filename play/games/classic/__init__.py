"""Classic Okey at the table."""

from play.games.classic import scoring
from play.games.classic.pages import PAGES
from play.games.classic.session import Session
from play.games.protocol import TableGame

GAME = TableGame(Session, scoring, PAGES, save_stem="save")
