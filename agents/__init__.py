"""Okey players, and the tools that measure and advise them. `okey_env.make_agent` makes them."""
