"""These modules lead from the command line to the first screen, in a clone and in the app."""
