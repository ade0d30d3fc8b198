class TerselyError(Exception):
    """A problem that the user can mend. The message is one line that names the cause."""
