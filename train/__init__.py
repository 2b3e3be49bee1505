"""The scripts that train agents. `args` has their flags, and `runs` what else they share."""
