"""Constituency trees as plain values."""
