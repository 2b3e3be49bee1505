"""The coach's findings in a player's words, in English and Turkish."""

from collections.abc import Sequence

from agents.coach import Hint
from agents.prospects import Prospect
from agents.review import Mistake
from okey_env import DECLARE
from okey_env.errors import brief
from okey_env.rules.notation import FALSE_JOKER

LANGUAGES = ("en", "tr")
_MOST_LISTED = 5

# Each line is (English, Turkish). A key that ends in a count takes that count's place.
_LINES = {
    "R": ("red {number}", "kırmızı {number}"),
    "Y": ("yellow {number}", "sarı {number}"),
    "B": ("blue {number}", "mavi {number}"),
    "K": ("black {number}", "siyah {number}"),
    "okey": ("okey", "okey"),
    "joker": ("false joker", "sahte okey"),
    "the okey": ("the okey", "okeyi"),
    "the joker": ("the false joker", "sahte okeyi"),
    "and": ("{first} and {last}", "{first} ve {last}"),
    "more": ("{count} more", "{count} taş daha"),
    "tiles": ("{count} tiles", "{count} taş"),
    "tiles 1": ("1 tile", "1 taş"),
    "helping": ("{count} unseen tiles help", "görünmeyen {count} taş işine yarıyor"),
    "helping 1": ("1 unseen tile helps", "görünmeyen 1 taş işine yarıyor"),
    "helping 0": ("no unseen tile helps", "işine yarayan taş kalmadı"),
    "finish": ("your hand is finished", "elin tamam"),
    "finish pairs": ("you have seven pairs", "yedi çiftin var"),
    "finish okey": ("you finish with an okey to spare", "okey ile bitiyorsun"),
    "finish pairs okey": (
        "you have seven pairs and an okey to spare",
        "çiftten ve okey ile bitiyorsun",
    ),
    "hint declare": ("Declare Bitti: {finish}.", "Bitti de: {finish}."),
    "hint discard": (
        "Throw {tile}: you are {distance} from finishing and {helping}.",
        "{tile} at: bitmene {distance} kaldı, {helping}.",
    ),
    "hint last_discard": (
        "Throw {tile} or any other tile: the hand ends with this discard.",
        "{tile} ya da başka bir taşı at: bu taşla el berabere bitiyor.",
    ),
    "hint play_on": (
        "Throw {tile} and play on for an okey finish, which is worth double: "
        "your 14 tiles stay ready and {helping}. Someone else may finish first.",
        "{tile} at, okeye dön; okey ile bitmek iki kat puan getirir. "
        "14 taşın hazır kalır, {helping}. Ama başkası senden önce bitebilir.",
    ),
    "hint pass_finish": (
        "Throw {tile}. That passes up Bitti, which you could declare now.",
        "{tile} at. Böylece şimdi diyebileceğin Bitti'den vazgeçmiş olursun.",
    ),
    "hint take_to_finish": (
        "Take {tile}, then declare Bitti: {finish}.",
        "{tile} al, sonra Bitti de: {finish}.",
    ),
    "hint take_closer": (
        "Take {tile}: it brings you to {distance} from finishing.",
        "{tile} al: bitmene {distance} kalır.",
    ),
    "hint take_wider": (
        "Take {tile} and throw {discard}: you stay {distance} from finishing, "
        "but your wait widens and {helping}.",
        "{tile} al, {discard} at: bitmene yine {distance} kalır ama şansın artar; {helping}.",
    ),
    "hint take": (
        "Take {tile}: you stay {distance} from finishing and at best {helping}.",
        "{tile} al: bitmene yine {distance} kalır; en iyi durumda {helping}.",
    ),
    "hint draw": (
        "Draw from the stock: you are {distance} from finishing and {helping}.",
        "Desteden çek: bitmene {distance} kaldı, {helping}.",
    ),
    "hint draw_finished": (
        "Draw from the stock: your 14 tiles are ready, so any tile lets you declare Bitti.",
        "Desteden çek: 14 taşın hazır, hangi taş gelirse gelsin Bitti diyebilirsin.",
    ),
    "missed declare": (
        "You could have declared Bitti here, but threw {played}.",
        "Burada Bitti diyebilirdin ama {played} attın.",
    ),
    "missed_finish": (
        "You drew, but taking {tile} would have let you declare Bitti.",
        "Desteden çektin; oysa {tile} alsaydın Bitti diyebilirdin.",
    ),
    "step_back": (
        "Throwing {played} left you {left_distance} from finishing. "
        "Throwing {tile} would have kept you at {steps}, waiting for {kept}.",
        "{played} atınca bitmene {left_distance} kaldı. "
        "{tile} atsaydın {distance} kalırdı; {kept} işine yarardı.",
    ),
    "narrower": (
        "Throwing {played} left {left_helping} that could help. "
        "Throwing {tile} would have left {count}, keeping {kept} useful.",
        "{played} atınca işine yarayan {left_helping} kaldı. "
        "{tile} atsaydın {count} taş kalırdı; {kept} işine yarardı.",
    ),
    "missed_take": (
        "You drew, but taking {tile} would have brought you to {distance} from finishing.",
        "Desteden çektin; oysa {tile} alsaydın bitmene {distance} kalırdı.",
    ),
    "needless_take": (
        "Taking {played} brought you no closer. A draw could have brought {kept}.",
        "{played} almak seni bitmeye yaklaştırmadı. Desteden {kept} gelebilirdi.",
    ),
    "or": ("{first} or {last}", "{first} ya da {last}"),
    "others": ("one of {count} others", "başka {count} taştan biri"),
    "heading indicator": ("Indicator", "Gösterge"),
    "heading okey": ("Okey", "Okey"),
    "heading hand": ("Hand", "El"),
    "heading seen": ("Seen", "Görülen"),
    "heading offered": ("On offer", "Son atılan"),
    "heading melds": ("Melds", "Perler"),
    "heading pairs": ("Pairs", "Çiftler"),
    "heading loose": ("Loose", "Boşta"),
    "heading distance": ("Distance", "Bitmeye"),
    "heading useful": ("Useful", "İşe yarayan"),
    "heading discard": ("Throw", "Atılacak"),
    "heading helping": ("Unseen", "Görünmeyen"),
    "heading after taking": ("After taking it:", "Aldıktan sonra:"),
    "none": ("none", "yok"),
}

# A Turkish object's ending follows the sound of the number: bir-i, iki-yi, üç-ü...
_OBJECT_ENDINGS = ("i", "yi", "ü", "ü", "i", "yı", "yi", "i", "u", "u", "i", "yi", "ü")


class Words:
    """One language's lines, for a hand whose wild tile has the face `okey`."""

    def __init__(self, language: str, okey: str) -> None:
        if language not in LANGUAGES:
            raise ValueError(f"the language must be 'en' or 'tr', not {brief(language)}")
        self._language, self._okey = language, okey

    def __call__(self, key: str, **values: object) -> str:
        return _LINES[key][LANGUAGES.index(self._language)].format(**values)

    def counted(self, key: str, count: int) -> str:
        return self(f"{key} {count}" if f"{key} {count}" in _LINES else key, count=count)

    def tile(self, tile: str) -> str:
        special = self._special(tile)
        return self(special) if special else self(tile[0], number=tile[1:])

    def as_object(self, tile: str | None) -> str:
        """A tile as the object of "throw" or "take"."""
        if tile is None:
            return ""
        if special := self._special(tile):
            return self(f"the {special}")
        ending = f"'{_OBJECT_ENDINGS[int(tile[1:]) - 1]}" if self._language == "tr" else ""
        return self.tile(tile) + ending

    def listed(self, tiles: Sequence[str], any_one: bool) -> str:
        names = [self.tile(tile) for tile in tiles]
        if len(names) > _MOST_LISTED:
            rest = self("others" if any_one else "more", count=len(names) - _MOST_LISTED + 1)
            names[_MOST_LISTED - 1 :] = [rest]
        if len(names) < 2:
            return "".join(names)
        return self("or" if any_one else "and", first=", ".join(names[:-1]), last=names[-1])

    def _special(self, tile: str) -> str | None:
        return {self._okey: "okey", FALSE_JOKER: "joker"}.get(tile)


def say_hint(hint: Hint, language: str = "en") -> str:
    """For example: "Throw blue 2: you are 2 tiles from finishing and 14 unseen tiles help." """
    words = Words(language, hint.okey)
    finish = words("finish" + " pairs" * hint.pairs + " okey" * hint.okey_finish)
    facts = _facts(words, hint.prospect, hint.tile)
    return _sentences(words(f"hint {hint.reason}", finish=finish, **facts))


def say_mistake(mistake: Mistake, language: str = "en") -> str:
    """What was played and what would have been better. It does not name the turn."""
    better = mistake.better
    words = Words(language, better.okey)
    return _sentences(
        words(
            "missed declare" if better.action == DECLARE else mistake.kind,
            played=words.as_object(mistake.tile),
            left_distance=words.counted("tiles", mistake.left.distance),
            left_helping=words.counted("tiles", mistake.left.helping),
            kept=words.listed(mistake.kept_useful, any_one=mistake.kind != "narrower"),
            **_facts(words, better.prospect, better.tile),
        )
    )


def _facts(words: Words, prospect: Prospect, tile: str | None) -> dict[str, object]:
    return {
        "tile": words.as_object(tile),
        "discard": words.as_object(prospect.discard),
        "steps": prospect.distance,
        "distance": words.counted("tiles", prospect.distance),
        "count": prospect.helping,
        "helping": words.counted("helping", prospect.helping),
    }


def _sentences(text: str) -> str:
    # No tile's name begins with an i, the one letter that upper() gets wrong in Turkish.
    return ". ".join(sentence[0].upper() + sentence[1:] for sentence in text.split(". "))
