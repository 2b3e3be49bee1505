"""Lists the ways to play the rest of a turn that are worth a look, each with its features.

An *option* is some table moves and then a discard, or else a draw. The table moves are a prefix of
a sequence that has been rehearsed, so that a turn has a few dozen options at most.
"""

from typing import Any, NamedTuple

import numpy as np

from agents.okey101.expert.afterstates import (
    describe_afterstate,
    describe_discard,
    describe_finish,
    describe_finishing_prospect,
    describe_opening_prospect,
    piles_of,
)
from agents.okey101.expert.chances import (
    describe_board_chances,
    describe_discard_chances,
    describe_prospect_chances,
)
from agents.okey101.expert.features import WIDTH
from agents.okey101.expert.prospects import (
    FINISHING_PROSPECT,
    NO_DISCARD,
    OPENING_PROSPECT,
    SolvedRack,
    foresee_finishing,
    foresee_opening,
)
from agents.okey101.expert.rehearsal import (
    FULL_EFFORT,
    MAX_SEQUENCE_LENGTH,
    REHEARSAL,
    Afterstate,
    add_afterstate,
    cover_rack,
    next_table_move,
    play_table_moves,
    playable_forms,
    start_rehearsal,
    start_table_moves,
    tile_cost_at,
)
from agents.okey101.expert.situation import describe_situation
from agents.okey101.expert.whereabouts import WHEREABOUTS, locate_unseen
from agents.okey101.melding import NO_ACTION
from agents.okey101.searches.cover import Goal
from agents.okey101.searches.placements import LayoffTargets
from okey_env import Games
from okey_env.engine.jit import helper, inline, kernel, lowest, record, scratch
from okey_env.engine.tiles import ALL_FACES, NO_TILE, Bag, bag_at, pop_lowest, remove
from okey_env.engine.turns import DRAW, HAND, UNSEEN
from okey_env.okey101.kernels.bits import kinds_in, load_bag, okeys_in, preferring, singles_in
from okey_env.okey101.kernels.board import CLOSED, MELDS, PAIRS, copy_array, minimum, opened_with
from okey_env.okey101.kernels.melds import most_pairs, size_of
from okey_env.okey101.kernels.rules import is_legal, is_over, move
from okey_env.okey101.kernels.solver import LAYOUT, Lookup, best_melds, lookups
from okey_env.okey101.kernels.view import PackedView
from okey_env.util.arrays import Array

_OKEY_WORK = 3  # An okey adds as much to the work on a rack as so many more tiles would.
_NEARLY_OUT = 4  # With so few tiles left over, a closed rack may hope to finish as it opens.
# The arrays of options get room for so many of them a view, and for so many more views.
_USUAL_OPTIONS = 16
_SPARE_VIEWS = 8
_ALL_LEGAL = -1


class Lookahead(NamedTuple):
    """How much work goes into the next draw. A network needs the one that it was trained with."""

    small_rack: int  # The chances of finishing are worked out for racks up to this size.
    draw_effort: int  # The `Goal.effort` for each draw.
    pass_effort: int  # The `Goal.effort` for a rack that makes no table move.
    with_chances: bool  # Whether the features of `chances` are written, or left at 0.


NARROW = Lookahead(small_rack=11, draw_effort=200, pass_effort=FULL_EFFORT, with_chances=False)
WIDE = Lookahead(small_rack=7, draw_effort=40, pass_effort=600, with_chances=False)
FULL = WIDE._replace(with_chances=True)


class Options(NamedTuple):
    """The options of a batch of views, one after another."""

    view_rows: Array  # [option]: the row of its view, in ascending order.
    sequences: Array  # [option, step]: its actions, and then NO_ACTION.
    features: Array  # [option, feature]


# All that the kernel works in, since it cannot allocate.
_WORKSPACE = record(
    *((name, np.int64) for name in Lookahead._fields),
    ("view_row", np.int64),  # The row of the view whose options are being listed.
    ("option_count", np.int64),  # The options of all views so far, including any that had no room.
    ("situation", np.float32, WIDTH),  # The features that the view's options share.
    ("afterstate", np.float32, WIDTH),  # Those, and the ones that an afterstate's options share.
    ("whereabouts", WHEREABOUTS),
    ("rehearsal", REHEARSAL),
    ("finishing", FINISHING_PROSPECT, NO_DISCARD + 1),  # [discard]
    ("opening", OPENING_PROSPECT, NO_DISCARD + 1),  # [discard]
)
_Workspace = Any


def list_options(packed: Array, lookahead: Lookahead = FULL, shortened: bool = False) -> Options:
    """Return the options of some packed views, each of which is a mover's.

    Every view with a choice gets at least one option, and a view that can only draw gets none.

    Args:
        shortened: Save work where a view's options are bound to begin with the same table move.
            Such a view gets one option, with only that action and the features of the situation.
    """
    room = _USUAL_OPTIONS * (len(packed) + _SPARE_VIEWS)
    while True:
        options = Options(
            np.empty(room, np.int64),
            np.empty((room, MAX_SEQUENCE_LENGTH), np.int16),
            np.empty((room, WIDTH), np.float32),
        )
        count = _list_options(lookups(), packed, shortened, *lookahead, *options)
        if count <= room:
            return Options(*(array[:count] for array in options))
        room = count


def play_sequences(games: Games, sequences: Array) -> None:
    """Play one action sequence in each game. A game that is over ignores its sequence."""
    # Picking the rows raises an error if there are too few, which the kernel would not notice.
    sequences = sequences[np.arange(len(games))].astype(np.int16)
    row = _play_sequences(lookups(), games.packed, sequences)
    if row != _ALL_LEGAL:
        raise ValueError(f"game {row} cannot go on with the actions {sequences[row].tolist()}")


@kernel
def _play_sequences(lookups: Array, states: Array, sequences: Array) -> int:
    """Return the first row whose sequence has an illegal action, or `_ALL_LEGAL`."""
    for row in range(len(states)):
        for action in sequences[row]:
            if action == NO_ACTION or is_over(states[row]):
                break
            if not is_legal(states[row], action):
                return row
            move(lookups[0], states[row], np.int64(action))  # type: ignore[arg-type]
    return _ALL_LEGAL


@kernel
def _list_options(
    lookups: Array,
    views: Array,
    shortened: bool,
    small_rack: int,
    draw_effort: int,
    pass_effort: int,
    with_chances: bool,
    view_rows: Array,
    sequences: Array,
    features: Array,
) -> int:
    """Fill the three arrays of `Options` as far as they have room. Return the number of options.

    The named tuples come in as their fields, which Numba takes from Python much faster.
    """
    options = Options(view_rows, sequences, features)
    work = scratch(_WORKSPACE)
    work.small_rack = small_rack
    work.draw_effort = draw_effort
    work.pass_effort = pass_effort
    work.with_chances = with_chances
    work.option_count = 0
    for row in range(len(views)):
        view = views[row]
        if not view.holding_extra and view.offered == NO_TILE:
            continue
        work.view_row = row
        describe_situation(view, work.situation)
        start_table_moves(lookups[0], view, work.rehearsal)
        forms = playable_forms(work.rehearsal.state)
        if shortened and _is_committed(view):
            action = next_table_move(view, lowest(forms), work.rehearsal)
            _append_option(work, 0, action, work.situation, options)
        else:
            if with_chances:
                locate_unseen(view, work.whereabouts)
            _list_turn(lookups[0], view, forms, work, options)
    return int(work.option_count)


@inline
def _is_committed(view: PackedView) -> bool:
    """Return whether the mover has to make a table move, in a form that is already settled."""
    return view.laying != CLOSED or (view.must_play != NO_TILE and view.opened[view.seat] != CLOSED)


@inline
def _list_turn(
    lookup: Lookup, view: PackedView, forms: int, work: _Workspace, options: Options
) -> None:
    """List the options with table moves, in each of a set of forms, and then the other options."""
    rehearsal = work.rehearsal
    can_finish = False
    left_by_melds = 0  # The kinds that stay on the rack if it plays all that it can in melds.
    while forms:
        form, forms = pop_lowest(forms)
        play_table_moves(lookup, view, form, rehearsal)
        if rehearsal.afterstate_count:
            _list_afterstates(view, work, options)
            last = rehearsal.afterstates[rehearsal.afterstate_count - 1]
            can_finish |= size_of(load_bag(last.rack)) == 1
            if form == MELDS:
                left_by_melds = kinds_in(load_bag(last.left))
        if forms:
            start_table_moves(lookup, view, rehearsal)

    # An open mover that plays nothing is at its first afterstate, which has been listed.
    may_stay_closed = view.opened[view.seat] == view.laying == CLOSED and view.must_play == NO_TILE
    if not view.holding_extra or (may_stay_closed and not can_finish):
        _list_passes(lookup, view, left_by_melds, work, options)


@helper
def _list_afterstates(view: PackedView, work: _Workspace, options: Options) -> None:
    """List the discards from each afterstate of the rehearsal, starting from the last.

    A rack that is too large for the lookahead keeps the prospects of the smaller rack after it,
    since the tiles that it holds back can still be played in the next turn.
    """
    _forget_finishing(work)
    last_index = work.rehearsal.afterstate_count - 1
    last_rack = load_bag(work.rehearsal.afterstates[last_index].rack)
    can_finish = size_of(last_rack) == 1
    for index in range(last_index, -1, -1):
        afterstate = work.rehearsal.afterstates[index]
        rack = load_bag(afterstate.rack)
        left = kinds_in(load_bag(afterstate.left))
        is_small = index == last_index or _is_small(rack, work)
        is_small_with_okey = is_small and okeys_in(rack) > 0
        # The only reason to put off a finish is the hope of finishing with an okey.
        may_put_off_finish = is_small_with_okey and not okeys_in(last_rack)
        if can_finish and index < last_index and not may_put_off_finish:
            continue

        if afterstate.ends_hand:
            discards = 1 << NO_DISCARD
        else:
            discards = _safest_discards(afterstate, kinds_in(rack) if is_small_with_okey else left)
            if is_small and size_of(rack) > 1 and view.stock_size:
                _foresee_finishing(view, afterstate, discards | left, work)
        _list_discards(view, afterstate, discards, work, options)


@helper
def _list_passes(
    lookup: Lookup, view: PackedView, left_by_melds: int, work: _Workspace, options: Options
) -> None:
    """List the options with no table move: drawing, or throwing a tile and staying closed.

    `left_by_melds` is the set of kinds that playing melds would leave, or 0 if it cannot play any.
    """
    rehearsal = work.rehearsal
    rack = bag_at(view.bags, HAND)
    is_closed = view.opened[view.seat] == CLOSED
    form = MELDS if is_closed else view.opened[view.seat]
    start_rehearsal(view, rehearsal)
    left = cover_rack(rehearsal.state, form, 0, work.pass_effort, rehearsal.cover)
    add_afterstate(rehearsal, left)
    afterstate = rehearsal.afterstates[0]

    discards = 1 << NO_DISCARD
    if is_closed:
        layout = scratch(LAYOUT)
        loose = best_melds(lookup, rack, layout)
        if view.holding_extra:
            discards = _safest_discards(afterstate, left_by_melds or _spare_kinds(view, loose))
        solved = SolvedRack(rack, layout.value, loose)
        needed = minimum(view, view.seat, MELDS)
        foresee_opening(lookup, solved, needed, bag_at(view.bags, UNSEEN), discards, work.opening)

    _forget_finishing(work)
    is_small = not is_closed and _is_small(rack, work)
    is_nearly_out = left_by_melds != 0 and size_of(left) <= _NEARLY_OUT and view.stock_size > 0
    if is_small or is_nearly_out:
        _foresee_finishing(view, afterstate, discards, work)
    _list_discards(view, afterstate, discards, work, options)


# Choosing the discards


@inline
def _spare_kinds(view: PackedView, loose: Bag) -> int:
    """Return a closed rack's loose kinds, and its singles if it is near to opening in pairs."""
    rack = bag_at(view.bags, HAND)
    kinds = kinds_in(loose)
    if most_pairs(rack) >= minimum(view, view.seat, PAIRS) - 1:
        kinds |= singles_in(rack)
    return kinds


@inline
def _safest_discards(afterstate: Afterstate, preferred: int) -> int:
    """Return the preferred discards that cost no penalty.

    Failing those, return all that cost none. Failing those too, return all but an okey.
    """
    faces = preferring(kinds_in(load_bag(afterstate.rack)), ALL_FACES)
    free = faces & ALL_FACES & ~afterstate.fitting
    return preferring(free, preferred) if free else faces


# Looking ahead


@inline
def _is_small(rack: Bag, work: _Workspace) -> bool:
    """Return whether a rack is small enough for the lookahead."""
    return bool(size_of(rack) + _OKEY_WORK * okeys_in(rack) <= work.small_rack)


@inline
def _forget_finishing(work: _Workspace) -> None:
    for discard in range(len(work.finishing)):
        work.finishing[discard].draws = 0


@helper
def _foresee_finishing(
    view: PackedView, afterstate: Afterstate, discards: int, work: _Workspace
) -> None:
    """Fill in `work.finishing` for these discards from an afterstate."""
    goal = Goal(
        may_lay_melds=afterstate.opened != PAIRS,
        may_lay_pairs=afterstate.opened == PAIRS or opened_with(view, PAIRS) > 0,
        may_add=True,
        needed=0,
        must_play=0,
        tile_cost=tile_cost_at(view),
        effort=work.draw_effort,
    )
    rack = load_bag(afterstate.rack)
    targets = LayoffTargets(afterstate.low, afterstate.high, afterstate.fourth)
    unseen = bag_at(view.bags, UNSEEN)
    foresee_finishing(rack, targets, afterstate.swap, goal, unseen, discards, work.finishing)


# Writing the options


@helper
def _list_discards(
    view: PackedView, afterstate: Afterstate, discards: int, work: _Workspace, options: Options
) -> None:
    """List one option for each of the discards from an afterstate."""
    rack = load_bag(afterstate.rack)
    if size_of(rack) == 1 and discards == kinds_in(rack):
        index = _append_option(work, afterstate.length, lowest(discards), work.situation, options)
        describe_finish(afterstate, lowest(discards), options.features[index])
        return

    piles = piles_of(view)
    copy_array(work.situation, work.afterstate)
    describe_afterstate(view, afterstate, work.afterstate)
    if work.with_chances:
        describe_board_chances(view, work.whereabouts, afterstate, work.afterstate)
    while discards:
        discard, discards = pop_lowest(discards)
        last_action = discard
        if discard == NO_DISCARD:
            last_action = NO_ACTION if afterstate.ends_hand else DRAW
        index = _append_option(work, afterstate.length, last_action, work.afterstate, options)
        out = options.features[index]
        describe_discard(view, piles, afterstate, discard, out)
        describe_finishing_prospect(view, piles, work.finishing[discard], out)
        if afterstate.opened == CLOSED:
            rest = remove(rack, discard)
            describe_opening_prospect(view, piles, rest, work.opening[discard], out)
        if work.with_chances:
            _describe_chances(view, afterstate, discard, work, out)


@inline
def _describe_chances(
    view: PackedView, afterstate: Afterstate, discard: int, work: _Workspace, out: Array
) -> None:
    where = work.whereabouts
    describe_discard_chances(view, where, afterstate, discard, out)
    if work.finishing[discard].draws:
        describe_prospect_chances(view, where, afterstate, work.finishing[discard], out)
    elif afterstate.opened == CLOSED:
        describe_prospect_chances(view, where, afterstate, work.opening[discard], out)


@helper
def _append_option(
    work: _Workspace, length: int, last_action: int, features: Array, options: Options
) -> int:
    """Append the first `length` rehearsed actions and one more, and return the option's index.

    The option gets a copy of `features`. One that has no room overwrites the last, since
    `list_options` will then start again.
    """
    index = min(int(work.option_count), len(options.view_rows) - 1)
    work.option_count += 1
    options.view_rows[index] = work.view_row
    sequence = options.sequences[index]
    for step in range(MAX_SEQUENCE_LENGTH):
        sequence[step] = NO_ACTION
    for step in range(length):
        sequence[step] = work.rehearsal.actions[step]
    sequence[length] = last_action
    copy_array(features, options.features[index])
    return index
