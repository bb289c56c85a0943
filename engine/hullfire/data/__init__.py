"""Datasets, and the readers of plain text."""
