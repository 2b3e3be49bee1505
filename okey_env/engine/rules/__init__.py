"""The bases of each game's classes, with every argument checked. They know no agent."""
