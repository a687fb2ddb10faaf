"""Runs over files: records in, records out."""
