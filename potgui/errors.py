"""The one error that is meant for the user."""


class PotguiError(ValueError):
    """Bad input. The message names the cause and the way out, and is shown as it is."""
