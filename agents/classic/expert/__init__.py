"""The `tile` network for classic Okey, which scores the tiles on the rack one by one."""

from pathlib import Path

WEIGHTS = Path(__file__).parents[2] / "expert.safetensors"
