import json
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from staged_hands import SAMPLES, damage, fuzz, played

from okey_env import DRAW, TAKE, Game, Outcome
from okey_env.records import (
    MAX_RECORD_CHARS,
    FormatError,
    Record,
    from_data,
    positions,
    read_records,
    record_line,
    to_data,
    write_records,
)

SAMPLE = (SAMPLES / "hands-v1.jsonl").read_text(encoding="ascii")
REWRITTEN = SAMPLE.replace('"version": 1', '"version": 2')
LINES = SAMPLE.splitlines()
HANDS = [json.loads(line) for line in LINES]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "eller ğ.jsonl"


def everything(game):
    return game.seed, game.deal, game.moves, game.outcome, [game.view(seat) for seat in range(4)]


def rewritten(path):
    return "".join(record_line(*record) for record in read_records(path))


def test_the_version_1_sample_reads_for_ever():
    won, unfinished, pairs, drawn = read_records(SAMPLES / "hands-v1.jsonl")
    assert won.players == ("Ayşe", "hard", "hard", "hard")
    assert (won.game.seed, len(won.game.moves), won.game.outcome) == (7, 63, Outcome(3, points=2))
    assert (unfinished.players, unfinished.game.seed, unfinished.game.outcome) == (None,) * 3
    assert unfinished.game.view().offered == "B1"
    assert pairs.game.outcome == Outcome(0, pairs=True, okey_finish=True, points=8)
    assert (drawn.game.outcome, drawn.game.stock) == (Outcome(None), ())


def test_version_1_is_written_again_with_nothing_changed_but_its_version():
    assert rewritten(SAMPLES / "hands-v1.jsonl") == REWRITTEN


@pytest.mark.parametrize("agent", ["random", "normal"])
@pytest.mark.parametrize("moves", [0, 1, 2, 25, 1_000])
def test_a_game_saves_and_loads_at_any_moment(path, agent, moves):
    game = played(Game(seed=moves), agent, moves)
    game.save(path)
    assert everything(Game.load(path)) == everything(game)


def test_the_longest_hand_is_far_within_the_limit(path):
    game = Game(seed=0)
    while game.outcome is None:
        game.play(TAKE if TAKE in game.legal_actions else game.legal_actions[0])
    game.save(path)
    assert Game.load(path).outcome == Outcome(None, truncated=True)
    assert path.stat().st_size < MAX_RECORD_CHARS / 10


@pytest.mark.parametrize("seed", [8, -1, 2**70, None])
def test_the_tiles_decide_and_a_wrong_seed_is_dropped(seed):
    game = from_data({**HANDS[0], "seed": seed}).game
    assert (game.seed, game.deal, game.outcome.winner) == (None, Game(seed=7).deal, 3)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        "\n \n" + SAMPLE.replace("\n", "\n\n"),
        SAMPLE.rstrip(),
        "".join(f"\ufeff{line}\n" for line in LINES),
        "\n".join(json.dumps(hand, indent=2, ensure_ascii=False) for hand in HANDS),
        json.dumps(HANDS, indent="\t", sort_keys=True),
        "\n".join(json.dumps({**hand, "note": "mine"}) for hand in HANDS),
        "\n".join(json.dumps({**hand, "moves": hand["moves"].swapcase()}) for hand in HANDS),
    ],
    ids=["bom", "crlf", "blanks", "no end", "joined", "pretty", "list", "extra", "case"],
)
def test_an_ordinary_file_reads_like_a_clean_one(path, content):
    path.write_bytes(content.encode())
    assert rewritten(path) == REWRITTEN


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "version 3 is newer"),
        ('"classic"', '"rummy"', "the rules are 'rummy'"),
        ('"classic"', '"101"', "must be dealt 22 tiles"),
        ('"okey-hand"', '"okey-match"', '"format": "okey-hand"'),
        ('"K12 take', '"K1 take', "move 1 is illegal: seat 0 cannot discard K1: it does not hold"),
        ('"K12 take', '"K12 declare', "move 2 is illegal: .*must draw or take first"),
        ('"K12 take', '"K12 pass', "move 2 is illegal: 'pass'"),
        ("take declare", "take declare draw", "move 64 is illegal: .*the hand is over"),
        ("take declare", "take", "leave the hand unfinished"),
        ('"winner": 3', '"winner": 0', '"outcome" does not match'),
        ('"Y4 B1 ', '"B1 ', "in the deal, seat 0 must be dealt 15 tiles, not 14"),
        ('"Y4 B1 ', '"K12 B1 ', "in the deal, 3 copies of K12"),
        (', "hard"]', "]", '"players" must be four names'),
        ('"moves"', '"plays"', '"moves" is missing'),
        ("false}}", "false}", "not valid JSON"),
        pytest.param("Ay", "y" * MAX_RECORD_CHARS, "limit of 100,000 characters", id="size"),
        pytest.param('"classic"', "[" * 40_000 + "]" * 40_000, "nested too deeply", id="nesting"),
    ],
)
def test_a_damaged_hand_is_named_by_line_after_the_sound_ones(path, old, new, cause):
    path.write_text("\n".join([LINES[1], "", LINES[0].replace(old, new), LINES[2]]))
    records = read_records(path)
    assert len(next(records).game.moves) == 9
    with pytest.raises(FormatError, match=f"line 3: .*{cause}"):
        next(records)


def test_a_hand_cut_off_anywhere_is_refused(path):
    for length in range(len(LINES[0])):
        path.write_text(LINES[0][:length])
        with pytest.raises(FormatError, match=r"line 1: .*(cut short|empty)"):
            Game.load(path)


def test_loading_one_game_from_many_says_what_to_use():
    with pytest.raises(FormatError, match=r"several hands.*read_records"):
        Game.load(SAMPLES / "hands-v1.jsonl")


def test_names_are_only_text(path, tmp_path, monkeypatch):
    (tmp_path / "a_recorded_bot.py").write_text("bot = print")
    monkeypatch.syspath_prepend(tmp_path)
    names = ("a_recorded_bot:bot", 'two\n"lines"', "=1+1", "Işıl")
    write_records(path, [Record(Game(seed=1), names), Game(seed=2)])
    assert [record.players for record in read_records(path)] == [names, None]
    assert "a_recorded_bot" not in sys.modules


def test_a_failed_stream_keeps_the_old_file(path):
    path.write_text(SAMPLE)
    with pytest.raises(FormatError, match="four names"):
        write_records(path, [Game(seed=1), Record(Game(seed=2), ("alone",))])
    assert path.read_text() == SAMPLE


def test_positions_are_separate_copies_of_every_moment():
    game = played(Game(seed=3))
    history = list(positions(game))
    assert [moment.moves for moment in history] == [
        game.moves[:length] for length in range(len(game.moves) + 1)
    ]
    history[1].play(DRAW)
    assert everything(history[-1]) == everything(game)


@fuzz
@given(st.data())
def test_any_damage_to_the_data_gives_the_same_hand_or_our_error(data):
    hand = damage(json.loads(LINES[0]), data.draw)
    with suppress(FormatError):
        loaded = to_data(from_data(hand).game)
        assert [loaded[key] for key in ("deal", "moves")] == [
            HANDS[0][key] for key in ("deal", "moves")
        ]


@fuzz
@given(st.integers(0, len(LINES[0])), st.integers(0, 6), st.binary(max_size=3))
def test_any_damage_to_the_bytes_gives_a_legal_hand_or_our_error(path, at, lost, noise):
    content = LINES[0].encode()
    path.write_bytes(content[:at] + noise + content[at + lost :])
    with suppress(FormatError):
        game = Game.load(path)
        assert (game.deal, game.outcome) == (Game(seed=7).deal, Outcome(3, points=2))
