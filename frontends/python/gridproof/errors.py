"""What goes wrong. The text of each exception is the message that the command prints."""


class Error(Exception):
    """Any error of gridproof's."""


class RulesError(Error, ValueError):
    """The rules are malformed, or have no value on this board."""


class InputError(Error, ValueError):
    """A board, a result or an option is malformed, or past a size limit."""


class UnsupportedError(Error):
    """The back end or the model cannot express this puzzle."""


class RejectedError(Error):
    """The referee rejects a result or a solution."""


class LimitError(Error):
    """A limit was reached where there is no partial result to give."""


def of(kind: str, message: str) -> Error:
    """The exception for one of the library's kinds of error."""
    sorts = {
        "Rules": RulesError,
        "Evaluation": RulesError,
        "Input": InputError,
        "TooLarge": InputError,
        "Unsupported": UnsupportedError,
        "Rejected": RejectedError,
        "Limit": LimitError,
    }
    return sorts.get(kind, Error)(message)
