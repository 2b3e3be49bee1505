"""This package turns boxes, words and tiles into pixels."""
