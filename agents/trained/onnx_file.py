"""Anyone's network as an `.onnx` file, run by ONNX Runtime from the file's bytes alone."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from agents.commands import install_command
from agents.trained.network import Network
from okey_env import Games
from okey_env.constants import Array
from okey_env.errors import brief, described
from okey_env.files import FormatError, PathLike, write_atomically
from okey_env.rules.rulesets import get_ruleset

_IR_VERSION_TAG = b"\x08"
_ONLY_FATAL_ERRORS = 4
_PROBES, _STEPS_APART = 7, 5


def is_onnx(content: bytes) -> bool:
    """The format has no signature. A safetensors file that starts alike has zeros next."""
    return content.startswith(_IR_VERSION_TAG) and any(content[4:8])


@dataclass(frozen=True, eq=False)
class OnnxFile:
    content: bytes
    game: str

    def build(self) -> Network:
        return OnnxNetwork(self)

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.content)


class OnnxNetwork(Network):
    def __init__(self, file: OnnxFile) -> None:
        self._file, self._session, self.game = file, _session(file.content), file.game
        metadata, ruleset = (
            self._session.get_modelmeta().custom_metadata_map,
            get_ruleset(file.game),
        )
        if metadata.get("game", self.game) != self.game:
            raise FormatError(f"it was made for --game {brief(metadata['game'])}, not {self.game}")
        self._input, batch, width = _only_input(self._session)
        self._one_at_a_time, self._actions = batch == 1, ruleset.actions
        self.observation = _observation(metadata.get("observation"), width, self.game)
        probe = probe_observations(self.game, self.observation)
        self.scores(probe[:2])
        # A layer may take the batch for a sequence, and no table's move may depend on another's.
        alone = np.concatenate([self._run(row) for row in probe[:, None]])
        self._one_at_a_time = True
        with suppress(FormatError):
            self._one_at_a_time = batch == 1 or not agree(self._run(probe), alone)

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, (self._file,)  # A session cannot be copied.

    def scores(self, inputs: Array) -> Array:
        if not len(inputs):
            return np.zeros((0, self._actions), np.float32)
        batches = inputs[:, None] if self._one_at_a_time else [inputs]
        return np.concatenate([self._run(batch) for batch in batches])

    def _run(self, batch: Array) -> Array:
        try:
            logits = np.atleast_2d(self._session.run(None, {self._input: batch})[0])
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise FormatError(
                f"it fails on a batch of observations ({described(error)}): "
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
    """A few positions from different stages of different hands, to try a network on."""
    games, rows = Games(_PROBES, seed=0, game=game_name), list[Array]()
    for step in range(_PROBES * _STEPS_APART):
        if step % _STEPS_APART == 0:
            rows.append(games.observe(observation)[len(rows)])
        games.play(games.action_mask.argmax(1))
    return np.stack(rows)


def agree(logits: Array, others: Array, rounding: float = 1e-4) -> bool:
    """Whether they differ by no more than rounding, which is a share of the largest logit."""
    tolerance = rounding * np.abs(others[np.isfinite(others)]).max(initial=0)
    return bool(np.allclose(logits, others, rtol=0, atol=tolerance, equal_nan=True))


def _session(content: bytes) -> Any:
    try:
        import onnxruntime
    except ImportError:
        raise FormatError(
            f"an .onnx agent needs ONNX Runtime. In the Okey folder, run {install_command('onnx')}"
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
        if re.search("external|filesystem error", str(error).lower()):  # By its version.
            raise FormatError(
                "it keeps its weights in another file, and only this one is read: "
                "export it again with external_data=False"
            ) from None
        raise FormatError(
            f"it is damaged, or no model that ONNX Runtime {onnxruntime.__version__} can run "
            f"({described(error)}): export it again"
        ) from None


def _only_input(session: Any) -> tuple[str, object, object]:
    """Its name, batch size and width. A size that may vary is not a number."""
    found = session.get_inputs()
    if len(found) != 1 or found[0].type != "tensor(float)" or len(found[0].shape) != 2:
        takes = brief([f"{each.type} {each.shape}" for each in found], 200)
        raise FormatError(f"it must take one float32 batch of observations, but it takes {takes}")
    return found[0].name, *found[0].shape


def _observation(named: str | None, width: object, game_name: str) -> str:
    widths = get_ruleset(game_name).observations
    for name, wanted in widths.items():
        fits = width == wanted or (named is not None and not isinstance(width, int))
        if fits and named in (None, name):
            return name
    known = ", ".join(f"{name} with {wanted}" for name, wanted in widths.items())
    says = "" if named is None else f" and names the observation {brief(named)}"
    raise FormatError(
        f"it takes {brief(width)} numbers{says}, but the observations of --game {game_name} are "
        f"{known}: check the game, or train it on one of these"
    )
