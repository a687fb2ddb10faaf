"""Frames as plain values, and the lexicon that lists them."""
