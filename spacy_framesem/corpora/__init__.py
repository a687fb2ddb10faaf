"""Readers and writers of corpora. No spaCy, no torch."""
