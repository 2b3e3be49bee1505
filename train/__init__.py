"""Scripts that train agents: `forecast`, `imitate`, `ppo` and `export`."""
