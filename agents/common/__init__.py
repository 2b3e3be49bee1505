"""What both games' folders build on. Nothing here knows either game."""
