"""What the scripts share: the run folder, its logs, starting, resuming and evaluation."""
