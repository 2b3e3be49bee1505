"""Why a move of Okey 101 is refused, in English and in Turkish."""

from okey_env.errors import IllegalMoveError

_REASONS = {
    "unreadable": (
        "{text} is not a move; write draw, take, a tile such as R7, or a table move such as "
        "'lay B4 *B5 B6, R13 Y13 K13', 'add 2 K13' or 'swap 0 B5'",
        "{text} bir hamle değil; draw, take, R7 gibi bir taş ya da "
        "'lay B4 *B5 B6, R13 Y13 K13', 'add 2 K13', 'swap 0 B5' gibi bir masa hamlesi yazılmalı",
    ),
    "unstarred": (
        "{tile} is the okey, so write a star and the tile that it stands for, as in *B5",
        "{tile} okeydir; *B5 gibi, yıldızla ve yerine geçtiği taşla yazılmalı",
    ),
    "over": ("the hand is over", "el bitti"),
    "must_draw": ("you must draw or take first", "önce taş çekmelisin"),
    "has_drawn": ("you already have this turn's tile", "bu turun taşını zaten aldın"),
    "unusable": (
        "you may take a tile only to put it on the table at once",
        "yandaki taşı yalnızca hemen masaya koyabileceksen alabilirsin",
    ),
    "owed": (
        "the tile that you took must go on the table first",
        "yandan aldığın taşı önce masada kullanmalısın",
    ),
    "laying": (
        "you have begun to open, and must finish your opening first",
        "açmaya başladın; önce açılışını tamamlamalısın",
    ),
    "not_held": ("you do not hold {tile}", "ıstakanda {tile} yok"),
    "one_held": ("you hold only one {tile}", "ıstakanda yalnızca bir {tile} var"),
    "no_okey": ("you do not hold enough okeys", "ıstakanda yeterli okey yok"),
    "cannot_make": ("your rack holds no such meld", "ıstakanda böyle bir per yok"),
    "no_meld": ("{tiles} is not a run, a group or a pair", "{tiles} bir per ya da çift değil"),
    "last_tile": ("you must keep a tile to discard", "atmak için bir taş bırakmalısın"),
    "mixed": (
        "an opening is all melds or all pairs",
        "ya seriyle ya da çiftle açabilirsin; ikisi bir arada olmaz",
    ),
    "few_points": (
        "these melds make {value}; you need {minimum}",
        "bu perler {value} ediyor; en az {minimum} gerekli",
    ),
    "few_pairs": (
        "you need {minimum} pairs, not {value}",
        "{value} çift yetmez; en az {minimum} çift gerekli",
    ),
    "dead_end": (
        "no opening that is large enough could follow from it",
        "bununla yeterli bir açılış yapılamaz",
    ),
    "only_pairs": (
        "you opened with pairs, so you may lay only pairs",
        "çiftle açtığın için yalnızca çift indirebilirsin",
    ),
    "no_pairs": (
        "you may lay pairs only once someone has opened with pairs",
        "çift indirebilmen için birinin çiftle açmış olması gerekir",
    ),
    "closed": ("you must open before you add or swap", "taş işlemek için önce açmalısın"),
    "no_such_meld": ("there is no meld {meld} on the table", "masada {meld} numaralı per yok"),
    "no_fit": ("that does not fit this meld", "bu taş o pere işlenmez"),
    "fits_nowhere": ("no meld takes that tile from your rack", "bu taş hiçbir pere işlenmez"),
    "no_swap": (
        "that tile does not free an okey from this meld",
        "bu taşla o perden okey alınmaz",
    ),
}


class RefusedMove(IllegalMoveError):
    """`cause` is a short key, such as "few_points", and `details` holds its numbers and tiles."""

    cause: str
    details: dict[str, object]

    def worded(self, language: str) -> str:
        """The reason alone, as a sentence for the player."""
        reason = self.reason(language)
        return (
            ("İ" if language == "tr" and reason[0] == "i" else reason[0].upper()) + reason[1:] + "."
        )

    def reason(self, language: str = "en") -> str:
        return _REASONS[self.cause][language == "tr"].format(**self.details)


def refused(cause: str, **details: object) -> RefusedMove:
    error = RefusedMove()
    error.cause, error.details = cause, details
    error.args = (error.reason(),)
    return error
