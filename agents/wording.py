"""The coach's findings in a player's words."""

from agents.coach.wording import say_cost, say_hint, say_mistake

__all__ = ["say_cost", "say_hint", "say_mistake"]
