"""The scores, on plain values. No spaCy, no torch."""
