"""What a move leaves, as hints, reviews and advice report it."""

from agents.coach.findings import Prospect

__all__ = ["Prospect"]
