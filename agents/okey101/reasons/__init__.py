"""Why a move of 101 is made, and why another was worse, as facts of the position."""
