"""Advice for a hand typed from a real table."""

from agents.coach.advice import Advice, OpeningAdvice, advise

__all__ = ["Advice", "OpeningAdvice", "advise"]
