"""This package holds the table as plain data: racks, gestures, places and motion."""
