"""The networks, in torch. `agents.trained` runs the same layers in NumPy."""

import agents.trained  # noqa: F401 (it must come before any of the twins, which it imports itself)
