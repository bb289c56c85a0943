"""SPSS data files and the SPSS extension commands."""
