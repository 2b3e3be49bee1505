"""Okey for Stable-Baselines3: a policy that learns, a batched environment, and models as agents."""

from importlib.util import find_spec

if not (find_spec("stable_baselines3") and find_spec("sb3_contrib")):
    raise ModuleNotFoundError(
        "okey_env.sb3 needs stable_baselines3 and sb3_contrib: "
        "install the extra `train`, as docs/install.md says"
    )

from okey_env.sb3.model_agent import ModelAgent
from okey_env.sb3.policy import OkeyPolicy
from okey_env.sb3.vec_env import OkeyVecEnv

__all__ = ["ModelAgent", "OkeyPolicy", "OkeyVecEnv"]
