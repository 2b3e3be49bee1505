"""A weights file with two networks of one kind: one plays alone, and the other with a partner.

Classic observations do not say whether there are partners, so one network could not do both well.
`train/pair.py` makes such a file, in which the second network's tensors have a prefix.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from agents.networks.network import Network, NetworkSpec
from okey_env import Views
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array

_PREFIX = "partners."

SpecT = TypeVar("SpecT", bound=NetworkSpec)


def is_paired(spec: NetworkSpec) -> bool:
    return any(name.startswith(_PREFIX) for name in spec.tensors)


def paired_tensors(alone: NetworkSpec, with_partner: NetworkSpec) -> Mapping[str, Array]:
    """Return the tensors of a file that holds both networks."""
    prefixed = {_PREFIX + name: tensor for name, tensor in with_partner.tensors.items()}
    return {**alone.tensors, **prefixed}


def one_of_pair(spec: SpecT, partners: bool) -> SpecT:
    """Return the network that plays with or without partners. An unpaired one plays both ways."""
    wants_prefix = partners and is_paired(spec)
    tensors = {
        name.removeprefix(_PREFIX): tensor
        for name, tensor in spec.tensors.items()
        if name.startswith(_PREFIX) == wants_prefix
    }
    return replace(spec, tensors=tensors)


class PairedNetwork(Network):
    """Scores each view with the network that suits its game."""

    batch_size = 256

    def __init__(self, spec: NetworkSpec, kind: type[Network]) -> None:
        super().__init__(spec)
        self._ruleset = get_ruleset(spec.game)
        self._networks = {partners: kind(one_of_pair(spec, partners)) for partners in (False, True)}

    def inputs(self, views: Views) -> Array:
        return views.packed

    def scores(self, inputs: Array) -> Array:
        views = Views(inputs, self._ruleset.view_class)
        has_partners = inputs["partners"] != 0
        if has_partners.all() or not has_partners.any():  # The usual case needs no copies.
            return self._scores_of(views, bool(has_partners.any()))
        scores = np.empty((len(views), self._ruleset.actions), np.float32)
        scores[has_partners] = self._scores_of(views[has_partners], partners=True)
        scores[~has_partners] = self._scores_of(views[~has_partners], partners=False)
        return scores

    def _scores_of(self, views: Views, partners: bool) -> Array:
        network = self._networks[partners]
        return network.scores(network.inputs(views))


def build_network(spec: NetworkSpec, kind: type[Network]) -> Network:
    """Return the network of this kind that the tensors make, or the pair of them."""
    return PairedNetwork(spec, kind) if is_paired(spec) else kind(spec)
