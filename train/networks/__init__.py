"""The networks, in torch. `agents.networks` runs the same layers in NumPy."""
