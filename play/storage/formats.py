"""This module names the window's file formats, and recognises a later release's files."""

from okey_env.engine.rules.variant import HOUSE_RULES

SAVE_FORMAT = "okey-save"
SAVE_VERSION = 2
SETTINGS_FORMAT = "okey-settings"
SETTINGS_VERSION = 2
MATCH_RESULT_FORMAT = "okey-match-result"
MATCH_RESULT_VERSION = 2


def is_from_later_release(data: object) -> bool:
    """Return whether some JSON has a version or a house rule that this release does not know.

    A save holds hands and a match that have versions of their own, so every level is checked.
    """
    if isinstance(data, list):
        return any(is_from_later_release(item) for item in data)
    if not isinstance(data, dict):
        return False
    if _has_later_version(data) or _has_unknown_house_rule(data):
        return True
    return any(is_from_later_release(member) for member in data.values())


def _has_later_version(data: dict[str, object]) -> bool:
    # These modules load Numba. A crash report must be able to read the settings without it.
    from okey_env.engine.rules import match, record_format

    newest_versions = {
        SAVE_FORMAT: SAVE_VERSION,
        SETTINGS_FORMAT: SETTINGS_VERSION,
        MATCH_RESULT_FORMAT: MATCH_RESULT_VERSION,
        record_format.FORMAT: record_format.VERSION,
        match.FORMAT: match.VERSION,
    }
    newest = newest_versions.get(str(data.get("format")))
    version = data.get("version")
    return newest is not None and isinstance(version, int) and version > newest


def _has_unknown_house_rule(data: dict[str, object]) -> bool:
    house_rules = data.get("house_rules")
    return isinstance(house_rules, dict) and any(name not in HOUSE_RULES for name in house_rules)
