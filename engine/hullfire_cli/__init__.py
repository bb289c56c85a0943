"""The hullfire command line."""
