"""Errors whose message is meant for the user: it says what is wrong and what to do."""


class TsugikiError(Exception):
    """The base of every error that Tsugiki raises on purpose."""


class InputError(TsugikiError, ValueError):
    """A request, setting or file cannot be used as it is."""


class ModelError(TsugikiError):
    """A model is missing, damaged or too new."""
