"""Readers, optimizer and stages of the training workflow."""
