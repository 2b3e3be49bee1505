"""Okey 101, compiled."""
