"""The one error of the code inside SPSS."""


class CommandError(Exception):
    """Stops the command. Its text is shown as it is, in a Warnings table."""
