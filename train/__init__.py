"""The scripts that train agents. `networks` has what they teach, and `runs` what they share."""
