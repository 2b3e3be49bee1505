"""Anyone's network as an `.onnx` file, run by ONNX Runtime from the file's bytes alone."""

import os
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from agents.networks.network import Network
from okey_env import Games
from okey_env.games import get_ruleset
from okey_env.util.arrays import Array
from okey_env.util.commands.terminal import install_command
from okey_env.util.errors import describe_exception, short_repr
from okey_env.util.files.formats import FormatError
from okey_env.util.files.writing import PathLike, write_atomically

_IR_VERSION_TAG = b"\x08"
_ONLY_FATAL_ERRORS = 4
_PROBE_COUNT = 7
_STEPS_BETWEEN_PROBES = 5


def is_onnx(content: bytes) -> bool:
    """Return whether a file starts as an ONNX model does.

    The format has no signature, only a usual first byte. A safetensors file may start with that
    byte too, as part of a length, but the high bytes of that length are zeros.
    """
    return content.startswith(_IR_VERSION_TAG) and any(content[4:8])


@dataclass(frozen=True, eq=False)
class OnnxFile:
    """The bytes of an .onnx file, and the game that it is meant to play."""

    content: bytes
    game: str

    def build(self) -> Network:
        return OnnxNetwork(self)

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.content)


class OnnxNetwork(Network):
    """A model from a batch of observations to a logit for each action. It is tried when made."""

    def __init__(self, file: OnnxFile) -> None:
        self._file = file
        self._session = _session(file.content)
        self.game = file.game
        self._actions = get_ruleset(file.game).actions
        metadata = self._session.get_modelmeta().custom_metadata_map
        made_for = metadata.get("game", self.game)
        if made_for != self.game:
            raise FormatError(f"it was made for --game {short_repr(made_for)}, not {self.game}")
        self._input_name, batch_size, width = _only_input(self._session)
        self.observation = _observation(metadata.get("observation"), width, self.game)

        probe = probe_observations(self.game, self.observation)
        self._one_at_a_time = batch_size == 1
        self.scores(probe[:2])  # Raises if the model cannot play at all.
        self._one_at_a_time = self._one_at_a_time or self._mixes_rows(probe)

    def _mixes_rows(self, probe: Array) -> bool:
        """Return whether a row's logits depend on the other rows of its batch.

        That happens when a layer takes the batch for a sequence. One hand's move must never depend
        on another hand, so such a model is run on each row alone.
        """
        alone = np.concatenate([self._run(row) for row in probe[:, None]])
        try:
            return not agree(self._run(probe), alone)
        except FormatError:
            return True

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, (self._file,)  # A session cannot be copied.

    def scores(self, inputs: Array) -> Array:
        if not len(inputs):
            return np.zeros((0, self._actions), np.float32)
        batches = inputs[:, None] if self._one_at_a_time else [inputs]
        return np.concatenate([self._run(batch) for batch in batches])

    def _run(self, batch: Array) -> Array:
        try:
            logits = np.atleast_2d(self._session.run(None, {self._input_name: batch})[0])
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise FormatError(
                f"it fails on a batch of observations ({describe_exception(error)}): "
                "export it with a batch size that may vary"
            ) from None
        if logits.shape != (len(batch), self._actions) or logits.dtype.kind != "f":
            raise FormatError(
                f"its first output must hold a logit for each of the {self._actions} actions, but "
                f"for {len(batch)} observations it is {logits.dtype} of shape {logits.shape}"
            )
        return logits


@cache
def probe_observations(game_name: str, observation: str) -> Array:
    """Return a few positions from different stages of different hands, to try a network on."""
    games = Games(_PROBE_COUNT, seed=0, game=game_name)
    rows: list[Array] = []
    for step in range(_PROBE_COUNT * _STEPS_BETWEEN_PROBES):
        if step % _STEPS_BETWEEN_PROBES == 0:
            rows.append(games.observe(observation)[len(rows)])
        games.play(games.action_mask.argmax(1))
    return np.stack(rows)


def agree(logits: Array, others: Array, rounding: float = 1e-4) -> bool:
    """Return whether two arrays differ by at most `rounding` times the largest logit."""
    tolerance = rounding * np.abs(others[np.isfinite(others)]).max(initial=0)
    return bool(np.allclose(logits, others, rtol=0, atol=tolerance, equal_nan=True))


def _session(content: bytes) -> Any:
    """Load a model into ONNX Runtime, which is allowed to read no other file."""
    try:
        import onnxruntime
    except ImportError:
        raise FormatError(
            "an .onnx agent needs ONNX Runtime, which exists up to Python 3.14. "
            f"In the Okey folder, run {install_command('onnx')}"
        ) from None
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _ONLY_FATAL_ERRORS
    options.intra_op_num_threads = 1  # Callers bring their own threads, and may fork.
    # A model may name other files to read. Have them sought in a "folder" that can hold none.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", os.devnull
    )
    try:
        return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
    except Exception as error:
        if re.search("external|filesystem error", str(error).lower()):  # Releases differ.
            raise FormatError(
                "it keeps its weights in another file, and only this one is read: "
                "export it again with external_data=False"
            ) from None
        raise FormatError(
            f"it is damaged, or no model that ONNX Runtime {onnxruntime.__version__} can run "
            f"({describe_exception(error)}): export it again"
        ) from None


def _only_input(session: Any) -> tuple[str, object, object]:
    """Return the input's name, batch size and width. A size that may vary is not a number."""
    found = session.get_inputs()
    if len(found) != 1 or found[0].type != "tensor(float)" or len(found[0].shape) != 2:
        takes = short_repr([f"{each.type} {each.shape}" for each in found], 200)
        raise FormatError(f"it must take one float32 batch of observations, but it takes {takes}")
    return found[0].name, *found[0].shape


def _observation(named: str | None, width: object, game_name: str) -> str:
    """Return the observation that a model reads, from its metadata and its input's width."""
    widths = get_ruleset(game_name).observations
    for name, wanted in widths.items():
        fits = width == wanted or (named is not None and not isinstance(width, int))
        if fits and named in (None, name):
            return name
    known = ", ".join(f"{name} with {wanted}" for name, wanted in widths.items())
    says = "" if named is None else f" and names the observation {short_repr(named)}"
    raise FormatError(
        f"it takes {short_repr(width)} numbers{says}, but the observations of --game {game_name} "
        f"are {known}: check the game, or train it on one of these"
    )
