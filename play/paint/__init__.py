"""Everything that turns boxes, words and tiles into pixels."""
