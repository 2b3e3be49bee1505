"""This package brings Okey 101 to the table."""

from play.games.okey101 import scoring
from play.games.okey101.lesson import LESSON
from play.games.okey101.pages import PAGES
from play.games.okey101.session import Session
from play.games.protocol import TableGame

GAME = TableGame(Session, scoring, PAGES, LESSON, save_stem="save101")
