"""The checks that every stored format makes of its JSON."""

from typing import Any

from okey_env.util.errors import Refusal, short_repr
from okey_env.util.words import Message


class FormatError(Refusal):
    """Stored data that is damaged, past a limit, of another kind, or from a newer version."""


def versioned(data: object, kind: str, newest: int = 1) -> dict[str, Any]:
    """Return the data if its "format" is `kind`, and its "version" is from 1 to `newest`."""
    if not isinstance(data, dict) or data.get("format") != kind:
        raise FormatError(Message("file_format", kind=kind, found=short_repr(data)))
    version = field(data, "version", int)
    if version > newest:
        raise FormatError(Message("file_newer", version=short_repr(version), newest=newest))
    if version < 1:
        raise FormatError(Message("file_no_version", version=short_repr(version)))
    return data


def field(data: dict[str, Any], name: str, kind: type, optional: bool = False) -> Any:
    """Return an object's member if it has exactly this type, or None if it is optional and unset.

    The type must be exact because Python counts `True` as an int, and JSON does not.
    """
    value = data.get(name)
    if type(value) is kind or (optional and value is None):
        return value
    if name not in data:
        raise FormatError(Message("file_missing", name=name))
    wanted = Message(f"file_{kind.__name__}")
    raise FormatError(Message("file_type", name=name, kind=wanted, found=short_repr(value)))
