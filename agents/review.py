"""The review of a hand."""

from agents.coach.review import Mistake, Review, review, reviewing

__all__ = ["Mistake", "Review", "review", "reviewing"]
