"""The coach's lines, and tiles and lists as a sentence needs them."""

from collections.abc import Sequence

from okey_env import words

_MOST_LISTED = 5


class Words(words.Words):
    catalogs = (*words.Words.catalogs, "agents:words/{language}.toml")

    def tile(self, tile: str, okey: str = "") -> str:
        """A tile's name, in a hand whose wild tile has the face `okey`."""
        if tile in (okey, "J"):
            return self("tile_okey" if tile == okey else "tile_joker")
        return f"{self('colour_' + tile[0])} {tile[1:]}"

    def as_object(self, tile: str, okey: str = "") -> str:
        """A tile as the object of "throw" or "take"."""
        if tile in (okey, "J"):
            return self("object_okey" if tile == okey else "object_joker")
        return self.tile(tile) + self.lines.get(f"object_{tile[1:]}", "")

    def listed(self, names: Sequence[str], any_one: bool = False) -> str:
        """Names joined by "and", or by "or". A long list is cut short."""
        if len(names) > _MOST_LISTED:
            rest = len(names) - _MOST_LISTED + 1
            last = self("list_others" if any_one else "list_more", count=rest)
            names = [*names[: _MOST_LISTED - 1], last]
        if len(names) < 2:
            return "".join(names)
        first = ", ".join(names[:-1])
        return self("list_or" if any_one else "list_and", first=first, last=names[-1])
