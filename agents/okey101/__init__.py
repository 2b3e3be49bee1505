"""The rule-based players of Okey 101."""
