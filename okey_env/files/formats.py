"""The checks that every stored format makes of its JSON."""

from typing import Any

from okey_env.errors import brief


class FormatError(ValueError):
    """Stored data that is damaged, past a limit, of another kind, or from a newer version."""


def versioned(data: object, kind: str, newest: int = 1) -> dict[str, Any]:
    """The data, once its "format" and "version" are known to be ones that we read."""
    if not isinstance(data, dict) or data.get("format") != kind:
        raise FormatError(f'expected a JSON object with "format": "{kind}", not {brief(data)}')
    version = field(data, "version", int)
    if version > newest:
        raise FormatError(
            f"version {brief(version)} is newer than this Okey reads ({newest}): upgrade Okey"
        )
    if version < 1:
        raise FormatError(f"there is no version {brief(version)}")
    return data


_JSON_TYPES = {
    int: "a whole number",
    bool: "true or false",
    str: "text",
    list: "a list",
    dict: "an object",
}


def field(data: dict[str, Any], name: str, kind: type, optional: bool = False) -> Any:
    """An object's member of exactly this type. An optional one may be absent or null."""
    value = data.get(name)
    if type(value) is kind or (optional and value is None):
        return value
    if name not in data:
        raise FormatError(f'"{name}" is missing')
    raise FormatError(f'"{name}" must be {_JSON_TYPES[kind]}, not {brief(value)}')
