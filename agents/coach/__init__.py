"""The coach: hints during a hand, a review after it, and advice for a typed one."""

from agents.coach.findings import Hint
from agents.coach.hints import hint

__all__ = ["Hint", "hint"]
