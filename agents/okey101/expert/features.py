"""The inputs of the `turn` network: the order of its features, their meanings and their scales.

`situation` writes those that a view's options share. `afterstates` and `chances` write the rest.
No feature tells how a position was reached, so an option keeps its score while it is played.

*Left* tiles are those that no meld or add would take. *Held* tiles could be placed, but are not.
A tile *fits* if the board takes it as it is. A count of unseen tiles counts each copy.
"""

from okey_env.engine.kernels.features import lay_out, starts
from okey_env.engine.turns import SEATS

OTHERS = SEATS - 1  # A feature of this width has a value for each other seat, in playing order.
NEXT, PREVIOUS = 0, OTHERS - 1  # The places of the two neighbours in such a feature.

# Every number is divided by a typical size.
TYPICAL_TILES = 5  # Of loose tiles.
TYPICAL_POINTS = 30  # Of the points in loose tiles.
TYPICAL_COPIES = 8  # Of useful unseen tiles.
TYPICAL_CHANCE = 0.25  # Of a useful draw.
TYPICAL_GAIN = 4  # In an opening's value, from one draw.
TYPICAL_NUMBER = 6  # On a tile.
USUAL_MINIMUM = 101
USUAL_UNOPENED = 202
STOCK_LEVELS = 3 * SEATS  # In the last three rounds, one tile decides who has another turn.

# Stored weights depend on this order, so a new feature goes at the end.
SLICES = lay_out(
    # The situation.
    stock=1,
    stock_reaches=SEATS,  # Whether each of the next four turns is sure to be played.
    second_turn=1,  # Whether the stock lasts for two more rounds.
    partners=1,
    okeys_unseen=1,
    pairs_allowed=1,  # Whether anyone has opened with pairs.
    nobody_open=1,  # Whether all other seats are closed.
    closed=OTHERS,
    with_pairs=OTHERS,
    rack_size=OTHERS,  # Of a seat that is open.
    nearly_out=OTHERS,  # The inverse of that size.
    # What the option does, and the rack that it leaves.
    draws=1,
    finishes=1,
    finishes_with_okey=1,
    finishes_elden=1,
    ends_hand=1,  # Whether it makes the fourth opening in pairs.
    penalty=1,
    is_closed=1,
    has_pairs=1,  # Whether the mover has opened with pairs.
    okeys=1,
    tiles=1,  # The inverse of the size of an open rack.
    points=1,  # The points on an open rack.
    left_tiles=1,
    left_points=1,
    left_highest=1,
    held_tiles=1,
    held_points=1,
    held_fitting=1,  # The kinds on the rack that fit.
    held_contested=1,  # Their unseen twins, with which another seat could take their place.
    unseen_fitting=1,
    unseen_fitting_points=1,
    swappable=1,  # The unseen tiles that would win an okey.
    left_partners=1,  # The unseen tiles that would make a meld with left tiles.
    left_bridges=1,  # The unseen tiles that, once added, would let a left tile follow.
    left_twins=1,
    # The `FINISHING_PROSPECT` of a small rack.
    foreseen=1,  # Whether it was worked out.
    finish_chance=1,
    take_chance=1,
    okey_chance=1,
    two_left_chance=1,
    next_tiles=1,  # The mean change in the left tiles.
    next_points=1,  # The mean change in their points.
    # The `OPENING_PROSPECT` of a closed rack, and its pairs.
    can_open=1,
    value_short=1,
    opening_chance=1,
    near_chance=1,
    gain_chance=1,
    gain=1,
    gain_spread=1,
    can_open_pairs=1,
    one_pair_short=1,
    two_pairs_short=1,
    pair_chance=1,
    # The discard.
    number=1,
    breaks_meld=1,  # Whether it could have been placed.
    twin_held=1,
    beside=1,  # The left tiles that are one away from it in its colour.
    apart=1,  # Those that are two away.
    same_number=1,  # Those of its number.
    twin_unseen=1,
    meld_ways=1,  # The ways in which two unseen tiles would make a meld with it.
    bridges=1,  # The unseen tiles that, once added, would let it follow.
    next_threw_face=1,  # How often the next seat has thrown this face.
    next_threw_number=1,  # How often it has thrown this number in another colour.
    next_threw_near=1,  # How often it has thrown a tile within two of this one.
    # Stored weights with only 76 inputs are called narrow, and read none of what follows.
    # The variant's options, and more of the situation.
    rising=1,
    own_minimum=1,
    own_least_pairs=1,
    unopened=1,
    feeding_fine=1,
    swaps_any=1,
    swaps_none=1,
    add_limit=1,
    stock_share=1,  # The chance that an unseen tile which fits is in the stock.
    closed_opponents=1,
    first_round=1,
    previous_threw_high=1,  # The last discard's number, if the previous seat is closed.
    # What the rules put at stake.
    raises=1,  # How far above the usual minimum the closed opponents have to open.
    next_minimum=1,  # The same for the next seat alone.
    raises_pairs=1,  # The same for openings in pairs.
    closed_stake=1,  # `unopened`, if the mover stays closed.
    closed_risk=1,  # The opponents that could still raise its minimum, if it stays closed.
    surplus=1,  # How far a closed rack's best value is above the minimum.
    pairs_held=1,
    # The unseen tiles that are *wanted*, because they would open or finish the hand.
    wanted_low=1,  # Those that are low and do not fit, and so are likely to be thrown.
    wanted_thrown=1,  # Those whose twin another seat has thrown.
    wanted_near_thrown=1,  # Those that are near a discard of the previous seat.
    wanted_fitting=1,  # Those that fit, and so will not be thrown.
    wanted_in_stock=1,  # How many of those the stock is likely to hold.
    # More about the discard.
    feeding_risk=1,  # The feeding fine that it risks.
    next_passed_near=1,  # The mover's earlier discards that are near it.
    next_threw_higher=1,  # How often the next seat has thrown a number as high.
    others_threw_near=1,  # The discards of the two other seats that are near it.
    # More of what the other seats did.
    threw_high=OTHERS,  # How far the numbers of its discards lie above the usual, in all.
    last_threw=OTHERS,  # The number of its last discard.
    holds_okey=OTHERS,  # The okeys that it was seen to get.
    opening_size=OTHERS,  # How far its opening in melds was above the house's minimum.
    # The other seats' `habits`. A network with 116 inputs reads none of these.
    opening_round=OTHERS,
    opened_by_take=OTHERS,
    opening_tiles=OTHERS,  # The tiles that it placed in the turn in which it opened.
    placed_later=OTHERS,  # Those that it placed in later turns.
    placed_okeys=OTHERS,
    took_once_open=OTHERS,
    fined=OTHERS,
    closed_turns=OTHERS,  # The turns at whose end it was still closed.
    closed_threw_high=OTHERS,  # The high tiles that it threw in those turns.
    # The `chances`, which a network with 116 inputs does not read either.
    stock_after=STOCK_LEVELS,  # Whether the option leaves more than 0, 1, 2... tiles in the stock.
    holds_fitting=OTHERS,  # The tiles of each seat that fit, after the option.
    fitting_share=OTHERS,  # Their share of its rack.
    newly_fitting_share=OTHERS,  # The share that fits only because of the option.
    following_share=OTHERS,  # The share that would fit after one more add.
    # The chance that the next draw is each of these.
    draws_fitting=1,
    draws_okey=1,  # An okey, or a tile that wins one.
    draws_wanted=1,
    draws_nearing=1,  # A tile that nearly opens, or that leaves two tiles.
    draws_melding=1,  # A tile that makes a meld with any two on the rack.
    draws_partner=1,  # A tile that makes a meld with two left tiles.
    draws_bridge=1,  # A tile that, once added, lets a left tile follow.
    draws_twin=1,
    draws_melding_points=1,  # The mean points that a draw brings to such a meld.
    draws_dead_points=1,  # The mean points of a draw, if it does not fit.
    # What may become of the left tiles.
    left_lone=1,  # Those that have no neighbour among the others.
    left_neighbours=1,  # The unseen tiles that would be their neighbours.
    closed_hold_bridges=1,
    open_hold_bridges=1,
    previous_wanted_share=1,  # The share of the previous seat's rack that is wanted, and unfitting.
    previous_wanted_points=1,
    # What the next seat may do with the discard.
    open_next_melds=1,  # The ways in which it would make a meld, if that seat is open.
    closed_next_melds=1,
    closed_next_gains=1,  # Those ways, times the discard's number.
    next_has_twin=1,
    next_has_bridge=1,
    near_on_rack=1,  # The mover's own tiles that are near the discard.
)
NARROW_WIDTH = SLICES["next_threw_near"].stop
WIDTH_WITHOUT_HABITS = SLICES["opening_size"].stop
WIDTH = SLICES["near_on_rack"].stop
AT = starts(SLICES)  # `out[AT.stock]` is that feature in the row `out`.
