"""Each script's flags, in a module of its name. Nothing here imports torch."""
