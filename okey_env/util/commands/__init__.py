"""What the commands share. It imports nothing heavy, so it can run before the engine loads."""
