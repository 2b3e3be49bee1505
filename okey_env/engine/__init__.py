"""What both games share: compiling, tiles, hands, batches, seating and episodes."""
