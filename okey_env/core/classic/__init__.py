"""Classic Okey, compiled."""
