"""This package holds all that needs pygame: the window, its screens, painting and sound."""
