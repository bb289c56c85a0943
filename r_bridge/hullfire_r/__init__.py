"""The R package and the rpy2 bridge."""
