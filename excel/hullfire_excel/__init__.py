"""Spreadsheets in and out, and the Options sheet."""
