"""Agents at work: the protocol, who sits where, and a learner's episodes."""
