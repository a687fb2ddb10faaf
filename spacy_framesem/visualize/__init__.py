"""Frames for the eye: on a terminal, and as a page of HTML. No spaCy, no torch."""
