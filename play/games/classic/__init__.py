"""This package brings classic Okey to the table."""

from play.games.classic import scoring
from play.games.classic.lesson import LESSON
from play.games.classic.pages import PAGES
from play.games.classic.session import Session
from play.games.protocol import TableGame

GAME = TableGame(Session, scoring, PAGES, LESSON, save_stem="save")
