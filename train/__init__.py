"""The scripts that train agents. `networks` and `common` hold what they share."""
