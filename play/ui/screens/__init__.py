"""This package has a module for each screen of the window. Every box is in the stage's units."""
