"""The checks that every stored format makes of its JSON."""

from typing import Any

from okey_env.errors import Refusal, brief


class FormatError(Refusal):
    """Stored data that is damaged, past a limit, of another kind, or from a newer version."""


def versioned(data: object, kind: str, newest: int = 1) -> dict[str, Any]:
    """The data, once its "format" and "version" are known to be ones that we read."""
    if not isinstance(data, dict) or data.get("format") != kind:
        raise FormatError(
            f'expected a JSON object with "format": "{kind}", not {brief(data)}',
            f'"format": "{kind}" olan bir JSON nesnesi gerekirken {brief(data)} yazıyor',
        )
    version = field(data, "version", int)
    if version > newest:
        raise FormatError(
            f"version {brief(version)} is newer than this Okey reads ({newest}): upgrade Okey",
            f"dosyanın sürümü ({brief(version)}) bu Okey için fazla yeni: Okey'i güncelleyin",
        )
    if version < 1:
        raise FormatError(
            f"there is no version {brief(version)}", f"{brief(version)} diye bir sürüm yok"
        )
    return data


_JSON_TYPES = {
    int: ("a whole number", "tam sayı"),
    bool: ("true or false", "true ya da false"),
    str: ("text", "metin"),
    list: ("a list", "liste"),
    dict: ("an object", "nesne"),
}


def field(data: dict[str, Any], name: str, kind: type, optional: bool = False) -> Any:
    """An object's member of exactly this type. An optional one may be absent or null."""
    value = data.get(name)
    if type(value) is kind or (optional and value is None):
        return value
    if name not in data:
        raise FormatError(f'"{name}" is missing', f'"{name}" eksik')
    english, turkish = _JSON_TYPES[kind]
    raise FormatError(
        f'"{name}" must be {english}, not {brief(value)}',
        f'"{name}" {turkish} olmalı, {brief(value)} değil',
    )
