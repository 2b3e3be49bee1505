"""The checks that every stored format makes of its JSON."""

from typing import Any

from okey_env.errors import Refusal, brief
from okey_env.words import Message


class FormatError(Refusal):
    """Stored data that is damaged, past a limit, of another kind, or from a newer version."""


def versioned(data: object, kind: str, newest: int = 1) -> dict[str, Any]:
    """The data, once its "format" and "version" are known to be ones that we read."""
    if not isinstance(data, dict) or data.get("format") != kind:
        raise FormatError(Message("file_format", kind=kind, found=brief(data)))
    version = field(data, "version", int)
    if version > newest:
        raise FormatError(Message("file_newer", version=brief(version), newest=newest))
    if version < 1:
        raise FormatError(Message("file_no_version", version=brief(version)))
    return data


def field(data: dict[str, Any], name: str, kind: type, optional: bool = False) -> Any:
    """An object's member of exactly this type. An optional one may be absent or null."""
    value = data.get(name)
    if type(value) is kind or (optional and value is None):
        return value
    if name not in data:
        raise FormatError(Message("file_missing", name=name))
    wanted = Message(f"file_{kind.__name__}")
    raise FormatError(Message("file_type", name=name, kind=wanted, found=brief(value)))
