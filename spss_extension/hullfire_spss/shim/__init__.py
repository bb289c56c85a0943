"""The code that runs inside SPSS: Python 3.8, the standard library and IBM's own modules.

Each bundle holds this package under another name, so its modules import each other relatively.
"""
