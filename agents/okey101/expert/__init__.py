"""The `turn` network for Okey 101, which judges whole turns by the positions that they leave."""

from pathlib import Path

WEIGHTS = Path(__file__).parents[2] / "expert101.safetensors"
