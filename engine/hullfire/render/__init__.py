"""Renderers of the neutral report. They compute no statistics."""
