"""The coach's lines, and tiles and lists as a sentence needs them."""

from collections.abc import Sequence

from agents.grounds import Ground
from okey_env.util import words

_MAX_LISTED = 5
_MAX_AWAITED = 3  # Of a longer wait, a sentence gives two examples.


class Words(words.Words):
    """One language's lines for the coach, on top of the engine's."""

    catalogs = (*words.Words.catalogs, "agents:words/{language}.toml")

    def tile(self, tile: str, okey: str = "") -> str:
        """Return a tile's name, in a hand whose wild tile has the face `okey`."""
        if tile in (okey, "J"):
            return self("tile_okey" if tile == okey else "tile_joker")
        return f"{self('colour_' + tile[0])} {tile[1:]}"

    def as_object(self, tile: str, okey: str = "") -> str:
        """Return a tile's name as the object of "throw" or "take", which Turkish inflects."""
        if tile in (okey, "J"):
            return self("object_okey" if tile == okey else "object_joker")
        return self.tile(tile) + self.lines.get(f"object_{tile[1:]}", "")

    def listed(self, names: Sequence[str], any_one: bool = False) -> str:
        """Return the names joined by "and", or with `any_one` by "or". A long list is cut short."""
        if len(names) > _MAX_LISTED:
            rest = len(names) - _MAX_LISTED + 1
            last = self("list_others" if any_one else "list_more", count=rest)
            names = [*names[: _MAX_LISTED - 1], last]
        if len(names) < 2:
            return "".join(names)
        first = ", ".join(names[:-1])
        return self("list_or" if any_one else "list_and", first=first, last=names[-1])

    def all_of(self, tiles: Sequence[str], okey: str, as_object: bool = False) -> str:
        """Return tiles joined by "and". As an object, only the last tile takes the ending."""
        name = self.as_object if as_object else self._subject
        if len(tiles) == 2 and tiles[0] == tiles[1]:
            return self("list_twins", tile=name(tiles[0], okey))
        names = self._names(tiles, okey)
        if tiles:
            names[-1] += name(tiles[-1], okey).removeprefix(self._subject(tiles[-1], okey))
        return self.listed(names)

    def one_of(self, tiles: Sequence[str], okey: str) -> str:
        """Return tiles joined by "or", or two of them as examples if there are many."""
        if len(tiles) <= _MAX_AWAITED:
            return self.listed(self._names(tiles, okey), any_one=True)
        return self("list_such_as", tiles=self.one_of(tiles[:2], okey))

    def with_grounds(self, move: str, grounds: Sequence[Ground], okey: str) -> str:
        """Return a move and its grounds as sentences. The first ground follows a colon."""
        clauses = [self._ground(ground, okey) for ground in grounds]
        if clauses and ":" not in move:
            move = f"{move}: {clauses.pop(0)}"
        return ". ".join([move, *clauses]) + "."

    def _ground(self, ground: Ground, okey: str) -> str:
        return self(
            f"why_{ground.claim}",
            tile=ground.tile and self._subject(ground.tile, okey),
            tile_object=ground.tile and self.as_object(ground.tile, okey),
            rival=ground.rival and self._subject(ground.rival, okey),
            rival_object=ground.rival and self.as_object(ground.rival, okey),
            held=self.all_of(ground.held, okey),
            held_object=self.all_of(ground.held, okey, as_object=True),
            wanted=self.one_of(ground.wanted, okey),
            lost=self.one_of(ground.lost, okey),
            number=ground.number,
            tiles=self.counted("tile_count", ground.number),
            rival_number=ground.rival_number,
            points=ground.points,
        )

    def _subject(self, tile: str, okey: str) -> str:
        """Return a tile's name as it stands in a sentence, where English needs an article."""
        if tile in (okey, "J"):
            return self("subject_okey" if tile == okey else "subject_joker")
        return self.tile(tile)

    def capitalised(self, text: str) -> str:
        """Return the text with a capital letter at the start of each sentence."""
        return ". ".join(self._capital(sentence[0]) + sentence[1:] for sentence in text.split(". "))

    def _capital(self, letter: str) -> str:
        return "İ" if (self.language, letter) == ("tr", "i") else letter.upper()

    def _names(self, tiles: Sequence[str], okey: str) -> list[str]:
        """Return the tiles' names. A colour or a number that they all share is said once."""
        names = [self._subject(tile, okey) for tile in tiles]
        if len(tiles) < 2 or okey in tiles or "J" in tiles:
            return names
        if len({tile[0] for tile in tiles}) == 1:
            return [names[0], *(tile[1:] for tile in tiles[1:])]
        if len({tile[1:] for tile in tiles}) == 1:
            return [*(self(f"colour_{tile[0]}") for tile in tiles[:-1]), names[-1]]
        return names
