"""Files that people keep: written in one step, and read as JSON tolerantly but within limits."""
