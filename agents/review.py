"""The review of a hand."""

from agents.coach.review import Mistake, Review, review

__all__ = ["Mistake", "Review", "review"]
