"""Racks, gestures, places and motion: the table as plain data. No pygame."""
