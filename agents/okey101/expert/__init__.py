"""The `turn` network for Okey 101, which judges whole turns by the positions that they leave."""
