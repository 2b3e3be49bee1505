"""Why tiles were refused, and what to write instead, in English and Turkish."""

from okey_env.errors import TileError

_HOW = (
    "write a colour and a number from 1 to 13, as in R7, red 7 or red 1 2 3 (K is black), "
    "okey for the wild tile, or J for a false joker",
    "bir renk ve 1 ile 13 arasında bir sayı yaz: kırmızı 7, mavi 1 2 3, okey ya da sahte okey gibi",
)
_CAUSES = {
    "unknown": ("unknown tile {typed}: {how}", "{typed} diye bir taş yok: {how}"),
    "mark": (
        "cannot tell what the mark in {typed} means: separate tiles with spaces, as in R5 R5 B7",
        "{typed} içindeki işaret anlaşılmadı: taşları boşlukla ayır, mavi 5 mavi 5 sarı 7 gibi",
    ),
    "s": (
        "{typed} is ambiguous: S could be sarı (yellow, Y) or siyah (black, K); "
        "write sarı 7 or siyah 7",
        "{typed} belirsiz: S hem sarı hem siyah olabilir; sarı 7 ya da siyah 7 gibi yaz",
    ),
    "k": (
        "{typed} is ambiguous: beside {other} your K looks like kırmızı, but here K is black; "
        "write kırmızı 7 or R7 for red, and siyah 7 or black 7 for black",
        "{typed} belirsiz: {other} yazdığına göre K ile kırmızıyı kastediyor olmalısın, ama burada "
        "K siyah demek; rengi açık yaz: kırmızı 7 ya da siyah 7 gibi",
    ),
    "joker": (
        "{typed} is ambiguous: write okey for the wild tile, or J for a false joker (sahte okey)",
        "{typed} belirsiz: gerçek okey için okey, sahtesi için sahte okey yaz",
    ),
    "sahte": (
        "{typed} could be one tile or two: write sahte okey for one, or J, okey for two",
        "{typed} bir taş da olabilir iki taş da: bir taşsa sahte okey, iki taşsa J, okey yaz",
    ),
    "star": (
        "the star in {typed} could be a mark or a false joker: leave it out, or write R7 J R9",
        "{typed} içindeki yıldız bir işaret de olabilir sahte okey de: sil ya da sahte okey yaz",
    ),
    "no_number": (
        "{typed} has no number: give each colour its own, as in red 7 blue 7",
        "{typed} için sayı yok: her rengin sayısını yaz, kırmızı 7 mavi 7 gibi",
    ),
    "no_colour": (
        "{typed} has no colour: name it again after a line break, a bracket or an okey, "
        "as in red 1 2 okey red 7",
        "{typed} için renk yok: satır sonundan, parantezden ya da okeyden sonra rengi yeniden yaz, "
        "mavi 1 2 okey mavi 7 gibi",
    ),
    "which_colour": (
        "cannot tell the colour of each number in {typed}: keep to one order, "
        "as in red 1 2 blue 5, or 1 2 red 5 blue",
        "{typed} içindeki her sayının rengi belli değil: hep aynı sırayla yaz, "
        "kırmızı 1 2 mavi 5 ya da 1 2 kırmızı 5 mavi gibi",
    ),
    "count": (
        "the number in {typed} could be a tile or a count: write out each tile, "
        "as in R2 okey, or okey okey",
        "{typed} içindeki sayı taş da olabilir adet de: her taşı ayrı yaz, "
        "mavi 2 okey ya da okey okey gibi",
    ),
    "range": (
        "{typed} may or may not be a range: write one as R3-5, going up in one colour, "
        "and separate other tiles with spaces",
        "{typed} bir aralık mı, belli değil: aralığı tek renkte, küçükten büyüğe yaz (mavi 3-5), "
        "öteki taşları boşlukla ayır",
    ),
    "note": (
        "{typed} could be one tile or two: name each tile once, as in B4 okey B6",
        "{typed} bir taş da olabilir iki taş da: her taşı bir kez yaz, mavi 4 okey mavi 6 gibi",
    ),
    "no_indicator": (
        "write the okey by its face here, as in R9, since no indicator is known",
        "gösterge bilinmediği için okeyi rengi ve sayısıyla yaz: kırmızı 9 gibi",
    ),
    "not_text": (
        "tiles must be text or a sequence of text, as in 'R7 B1' or ['R7', 'B1'], not {typed}",
        "taşlar metin ya da metin listesi olmalı ('R7 B1' ya da ['R7', 'B1']); {typed} olmaz",
    ),
    "container": (
        "a {container} would be read without its values, losing twins: give a list as ['R7', 'R7']",
        "{container} değerleri okunmaz, çiftler kaybolur: ['R7', 'R7'] gibi bir liste ver",
    ),
    "not_a_tile": ("{typed} is not a tile: {how}", "{typed} bir taş değil: {how}"),
    "many": ("more than {limit:,} tiles", "en çok {limit} taş okunabilir"),
    "long": (
        "the text has too many characters; the limit is {limit:,}",
        "metin çok uzun: en çok {limit} karakter olabilir",
    ),
    "indicator": (
        "the indicator must be one tile, such as R8, not {typed}",
        "gösterge tek bir taş olmalı (kırmızı 8 gibi); {typed} olmaz",
    ),
    "joker_indicator": (
        "the indicator cannot be a false joker: it is always a numbered tile, such as R8",
        "gösterge sahte okey olamaz: kırmızı 8 gibi sayılı bir taştır",
    ),
    "copies": (
        "{copies} copies of {tile}: the game has only two of each tile",
        "{copies} tane {turkish} var: oyunda her taştan yalnızca iki tane bulunur",
    ),
    "indicator_copies": (
        "2 copies of {tile}: one of its two is the indicator",
        "2 tane {turkish} var: oysa bu taşın biri gösterge",
    ),
}


def refusal(cause: str, **values: object) -> TileError:
    lines = zip(_CAUSES[cause], _HOW, strict=True)
    return TileError(*(line.format(how=how, **values) for line, how in lines))
