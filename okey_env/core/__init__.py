"""The compiled rules. Private: nothing here checks its input, so callers must."""
