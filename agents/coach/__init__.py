"""The coach: hints during a hand, a review after it, and advice for a typed one."""

from agents.coach.hints import Hint, hint

__all__ = ["Hint", "hint"]
