"""Advice for a hand typed from a real table."""

from agents.coach.advice import Advice, advise

__all__ = ["Advice", "advise"]
