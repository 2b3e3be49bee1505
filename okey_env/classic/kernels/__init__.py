"""Classic Okey's compiled rules, solver and observations. Nothing here checks its input."""
