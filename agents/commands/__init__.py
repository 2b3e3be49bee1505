"""What the commands share. It imports nothing heavy, so it can run before the engine loads."""

from agents.commands.kinds import PICTURE
from agents.commands.outputs import check_outputs, claim
from agents.commands.process import exit_status, explained, find_own_bots, interruptible
from agents.commands.terminal import (
    decoded,
    install_command,
    pasteable,
    read_piped,
)
from okey_env.files.streams import prepare_streams

__all__ = [
    "PICTURE",
    "check_outputs",
    "claim",
    "decoded",
    "exit_status",
    "explained",
    "find_own_bots",
    "install_command",
    "interruptible",
    "pasteable",
    "prepare_streams",
    "read_piped",
]
