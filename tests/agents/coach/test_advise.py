import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from staged_hands import ELEVEN, FINISHED, offering

from agents.advice import advise, as_text
from agents.advise import main
from agents.coach import hint
from okey_env import TileError, okey101

HAND = "R1 R2 R3 Y5 Y6 B7 K7 Y7 K11 K12 B2 B9 B10 R9 J"
TURKISH = (
    "KIRMIZI 1; kırmızı 2, kirmizi 3\tSARI 5 sarı\u00a06\r\nMAVİ 7 SİYAH 7 yellow 7 "
    "k11 Black 12 b2 B9 mavi 10 Okey sahte okey"
)
GAP = f"{ELEVEN} K4 K6 Y12"
COMMAND = [sys.executable, "-m", "agents.advise"]
ROOT = Path(__file__).parents[3]


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*arguments, "--indicator", "R8"]) == 0
        return capsys.readouterr().out

    return run


def feed(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))


def test_it_echoes_the_hand_and_ranks_every_discard(run):
    facts, sentence, table = run(f"{ELEVEN} K6 K7 K10 K12").split("\n\n")
    assert "Okey:       red 9" in facts
    assert "blue 4, black 6, black 7, black 10, black 12\n" in facts
    assert "Melds:      R1 R2 R3 R4 | Y5 Y6 Y7 | B1 B2 B3 B4" in facts
    assert "Distance:   1 tile" in facts
    assert sentence == (
        "Throw black 12: you stay 1 tile from finishing without it. Black 10 would do as well."
    )
    rows = [re.split(r"  +", row) for row in table.splitlines()[1:]]
    assert rows[0] == ["black 10", "1", "6", "K5 K8 okey"]
    order = [(int(distance), -int(unseen)) for _, distance, unseen, _ in rows]
    assert (len(order), order) == (15, sorted(order))


@pytest.mark.parametrize("options", [[], ["--json"], ["--lang", "tr"]])
def test_every_way_of_typing_a_hand_gives_the_same_output(run, options):
    clean = run(HAND, *options)
    assert run(TURKISH, *options) == clean
    assert run("\ufeff" + HAND.lower().replace("j", "★"), *options) == clean
    assert run(*reversed(HAND.split()), *options) == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1254", "cp857"])
def test_a_hand_may_come_from_a_file(run, monkeypatch, encoding):
    feed(monkeypatch, TURKISH.encode(encoding))
    assert run("-") == run(HAND)


def test_seen_tiles_change_the_advice(run):
    data = json.loads(run(f"{ELEVEN} K6 K7 K10 K12", "--seen", "K5 K5", "--seen", "K8", "--json"))
    assert data["seen"] == ["K5", "K5", "K8"]
    assert data["hint"]["tile"] in ("K6", "K7")
    assert (data["discards"][0]["useful"], data["discards"][0]["helping"]) == (["K11", "R9"], 4)


@pytest.mark.parametrize(("tile", "move"), [("K5", "take"), ("K7", "take"), ("B10", "draw")])
def test_an_offer_gets_the_hint_that_the_table_would_give(run, tile, move):
    assert advise(GAP, "R8", offered=tile).hint == hint(offering(GAP, tile).view())
    assert json.loads(run(GAP, "--offered", tile, "--json"))["hint"]["move"] == move


@pytest.mark.parametrize(
    "line",
    [
        '"{hand}" --indicator R8 --seen Y1 K8 --offered J',
        "{hand} --seen Y1 --seen K8 --offered sahte okey --indicator kırmızı 8",
        '--indicator R8 "{hand}" --offered J --seen "Y1 K8"',
        "--seen Y1 K8 --offered sahte okey {hand} --indicator R8",
        '--indicator R8 --offered J --seen Y1 K8 "{hand}"',
        '--indicator R8 --offered J --seen "Y1 K8" {hand}',
        "--indicator R8 --offered J --seen Y1 K8 -",
    ],
)
def test_each_tile_goes_where_it_was_meant_to(capsys, monkeypatch, line):
    feed(monkeypatch, GAP.encode())
    assert main(["--json", *shlex.split(line.format(hand=GAP))]) == 0
    data = json.loads(capsys.readouterr().out)
    assert sorted(data["hand"]) == sorted(GAP.split())
    assert (data["indicator"], data["seen"], data["offered"]) == ("R8", ["Y1", "K8"], "J")


def test_an_indicators_k_is_doubted_beside_a_hand_in_turkish():
    with pytest.raises(TileError, match="'K8' is ambiguous"):
        advise("kırmızı 1-7 siyah 1-7", "K8")


SHORT = "R1 R4 R11-13 Y2 Y4 Y6-9 B1 B5 B7 B10-12 K3 K5 K7 K9"  # 21 tiles, with melds of 99.
LATE = "R2 R3 R5 R6 R7 Y1 Y3 Y12 B2 B3 B4 B6 K1 K2 K4 K6"  # Few draws are left.


def in_101(run, *arguments):
    return json.loads(run(*arguments, "--game", "101", "--partners", "--json"))


def test_a_rack_that_can_open_is_told_its_whole_turn(run):
    data = in_101(run, f"{SHORT} B13", "--seen", LATE)
    assert (data["value"], data["points_short"], data["hint"]["move"]) == (112, 0, "lay")
    game = okey101.Game(deal=okey101.Deal.around(f"{SHORT} B13", "R8"))
    for move in data["turn"]:
        game.play(move)
    view = game.view(0)
    assert (view.openings[0], view.piles[0], view.penalties[0]) == (112, (data["discard"],), 0)


def test_a_rack_that_is_short_is_told_by_how_much_and_what_to_throw(run):
    data = in_101(run, f"{SHORT} R1", "--seen", "Y10 Y10")
    assert [data[name] for name in ("value", "points_short", "pairs", "pairs_short")] == [
        99,
        2,
        1,
        4,
    ]
    best = data["discards"][0]
    assert best["value"] == 99
    assert data["discard"] in [left["discard"] for left in data["discards"] if left["value"] == 99]
    assert {"Y5", "B13", "R9"} <= set(best["useful"])
    assert "Y10" not in best["useful"]
    assert "99 / 101, 2 eksik" in run(f"{SHORT} R1", "--game", "101", "--lang", "tr")


@pytest.mark.parametrize(("tile", "move"), [("Y10", "take"), ("K13", "draw")])
def test_in_101_an_offer_is_taken_only_to_open_with(run, tile, move):
    assert in_101(run, SHORT, "--seen", LATE, "--offered", tile)["turn"][0] == move


def test_five_pairs_open_too(run):
    data = in_101(
        run,
        "R1 1 3 3 5 Y2 2 4 4 7 10 13 B6 6 9 11 K1 3 5 8 10 12",
        "--seen",
        f"{LATE} K7 K9 K11".replace("R3", "B1").replace("B6", "B7"),
    )
    assert (data["pairs_short"], data["turn"][0].count(",")) == (0, 4)


def test_typed_advice_in_101_is_the_hint_that_the_table_would_give():
    view = okey101.Game(deal=okey101.Deal.around(f"{SHORT} R1", "R8"), opening=81).view()
    assert advise(f"{SHORT} R1", "R8", game="101", opening=81).hint == hint(view)


@pytest.mark.parametrize("melds", ["B5 *B6 B7, Y7-9", "mavi 5 okey 7; sarı 7 8 9"])
def test_an_open_player_is_advised_on_the_melds_of_the_table(run, melds):
    table = "--melds", melds, "--opened", "melds"
    assert in_101(run, "B6 R2 R3 Y1", *table)["turn"][::2] == ["swap 0 B6", "Y1"]
    assert in_101(run, "Y1 Y6", *table, "--offered", "Y10")["turn"][0] == "take"
    assert in_101(run, "B6 R2 R3 Y1", *table, "--rule", "swaps=none")["turn"][0][:4] != "swap"


@pytest.mark.parametrize("rack", ["B4 * B6 K9", "B4 *B5 B6 K9"])
def test_in_101_a_star_is_the_okey(run, rack):
    table = "--melds", "Y7 * Y9", "--opened", "melds"
    assert in_101(run, rack, *table) == in_101(run, "B4 okey B6 K9", *table)


def test_a_starred_okey_stands_for_what_it_says(run):
    def turn(rack, melds):
        return in_101(run, rack, "--melds", melds, "--opened", "melds")["turn"]

    assert turn("B8 K1", "*B5 *B6 B7") == ["add 0 B8", "K1"]
    assert len(turn("B8 K1", "B7 *Y7 *K7")) == 1
    with pytest.raises(TileError, match=r"'R5 \*B13 R7' on the table is not a run"):
        advise("B8 K1", "R8", game="101", melds="R5 *B13 R7", opened="melds")


def test_a_closed_player_is_not_told_to_throw_a_tile_that_fits(run):
    free = in_101(run, f"{SHORT} R1")["discard"]
    group = " ".join(colour + free[1:] for colour in "RYBK" if colour != free[0])
    assert in_101(run, f"{SHORT} R1", "--melds", group.replace("R1 ", "okey "))["discard"] != free


def test_a_finished_hand_is_told_to_declare(run):
    assert run(f"{FINISHED} okey").endswith("Declare Bitti: you finish with an okey to spare.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([HAND.replace("Y5", "S5")], "sarı (yellow, Y) or siyah"),
        (["R1 R2"], "14 or 15 tiles, not 2"),
        ([HAND, "--seen", "R1 R1"], "the hand and the tiles on the table hold 3 copies of R1"),
        ([GAP, "--seen", "R8", "--offered", "R8"], "one of its two is the indicator"),
        ([HAND, "--offered", "K1"], "give 14 tiles"),
        ([GAP, "--offered", "K1 K2"], "one tile, not 2"),
        ([GAP, "--offered", ""], "one tile, not 0"),
        ([HAND, "--lang", "de"], "invalid choice"),
        ([HAND, "--melds", "B1-3"], "only Okey 101 has melds on the table"),
        ([HAND, "--rule", "opening=81"], "classic Okey has no option 'opening'"),
        (["B6", "--game", "101", "--opened", "melds"], "has melds on the table: give them too"),
        ([SHORT, "--game", "101", "--melds", "B2 B4 B6"], "'B2 B4 B6' on the table is not a run"),
        (["-"], "the limit is 10,000"),
        ([], "the hand is missing"),
        ([HAND, "--game", "101"], "21 or 22 tiles, not 15"),
        (["--seen", "Y1", *GAP.split()], "the hand is missing"),
        ([GAP, "--offered", "K1", "K2"], "one tile, not 2"),
        ([GAP, "--offered", "K1", "--offered", "K2"], "one tile, not 2"),
        ([GAP, "--indicator", "K1"], "the indicator must be one tile"),
        ([GAP, "--seen", "Y1", "--json", "K8"], "cannot place 'K8'"),
        (["-", "--seen", "-"], "only once"),
        ([GAP, "--jsno"], "cannot place '--jsno'"),
        ([f"{GAP} S5", "--lang", "tr"], "hata: 'S5' belirsiz: S hem sarı hem siyah olabilir"),
        (["R1 R2", "--lang", "tr"], "bir elde 14 ya da 15 taş olur; burada 2 taş var"),
        ([HAND, "--seen", "R1 R1", "--lang", "tr"], "elde ve masada toplam 3 tane kırmızı 1 var"),
    ],
)
def test_bad_input_gets_its_cause(run, capsys, monkeypatch, arguments, cause):
    feed(monkeypatch, b"R1 " * 100_000)
    with pytest.raises(SystemExit, match="2"):
        run(*arguments)
    output = capsys.readouterr()
    assert (output.out, cause in output.err) == ("", True), output.err


def test_the_help_says_that_k_is_black_and_its_examples_work(capsys, monkeypatch):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    text = capsys.readouterr().out
    assert "K is black" in text
    examples = text.split("examples:\n")[1].replace("\n      ", " ").splitlines()
    assert len(examples) == 4
    for example in examples:
        feed(monkeypatch, HAND.encode())
        assert main(shlex.split(example.split(" < ")[0])[3:]) == 0


@pytest.mark.skipif(os.name != "posix", reason="needs the C locale")
def test_turkish_goes_in_and_comes_out_in_the_c_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [TURKISH.encode(), "--indicator", "kırmızı 8".encode(), "--lang", "tr"]
    done = subprocess.run(
        COMMAND + arguments, env=ascii_only, cwd=ROOT, capture_output=True, check=True
    )
    assert b"Mavi 2'yi at: onsuz da bitmene 2 tas var" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_while_the_engine_loads_leaves_no_traceback():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], HAND, "--indicator", "R8"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "numpy" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == -signal.SIGINT


def test_turkish_advice_names_colours_in_words():
    tiles = "R1 R2 R3 R4 Y5 Y6 Y7 B1 B2 B3 B4 K6 K7 K10 J"
    text = as_text(advise(tiles, "R8"), "tr")
    assert "kırmızı 1 2 3 4 | " in text
    assert not re.search(r"\b[RYBK]\d", text)
