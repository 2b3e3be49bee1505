"""The `tile` network for classic Okey, which scores the tiles on the rack one by one."""
