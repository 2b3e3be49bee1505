"""Hands of both games, with every argument checked. They know no learner and no agent."""
