"""What the scripts share: their common flags, the run folder, starting, resuming and evaluation."""
