"""The exact solver of classic Okey's racks.

A hand's *distance* is the fewest tiles that would have to turn into okeys for it to be finished.
A *slot* is a place in a meld, which a held tile fills or which is left for a wild tile. A hand's
*cover* is the most tiles, okeys aside, that melds with 14 slots in all can hold. So the distance by
melds is 14, less the okeys, less the cover. Unused slots do no harm, since some meld can always
grow into them.

Runs stay within a colour, so they are tabulated: `lookup` builds the tables and `runs` reads them.
Groups cross colours, so `groups` enumerates the ways to choose them. `distance` searches those
choices for the cover, and `survey` also finds what each discard and each new tile would change.
"""
