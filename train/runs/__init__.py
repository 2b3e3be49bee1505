"""What the scripts share: flags, the run folder, resuming, scores and lessons."""
