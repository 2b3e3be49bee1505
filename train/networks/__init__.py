"""The networks, in torch. `agents.trained` runs the same layers in NumPy."""
