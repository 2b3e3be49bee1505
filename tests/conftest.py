import gc
import signal
from collections import Counter
from pathlib import Path

import pytest

from okey_env.compiled import loaded_kernels

# Background jobs start with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Of about equal cost. The first has all the rest. It and the third import torch, and of two workers
# one gets both.
SHARDS = ("", "play", "okey_env", "agents")


def pytest_addoption(parser):
    parser.addoption(
        "--shard",
        action="store_true",
        help="with --dist each: give each worker folders of its own, so none is imported twice",
    )


def is_another_workers(path, config):
    if not (config.getoption("--shard") and hasattr(config, "workerinput")):
        return False
    within = [path.is_relative_to(Path(__file__).parent / shard) for shard in SHARDS]
    owner = max(index * holds for index, holds in enumerate(within))
    return config.workerinput["workerid"] != f"gw{owner % config.workerinput['workercount']}"


def pytest_ignore_collect(collection_path, config):
    return (collection_path.is_file() and is_another_workers(collection_path, config)) or None


def pytest_collection_modifyitems(config, items):
    """A file that is named on the command line cannot be ignored."""
    items[:] = [item for item in items if not is_another_workers(item.path, config)]


def pytest_runtest_logstart():
    """What earlier tests have imported stays, so the collector need not search it again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def one_signature_a_kernel():
    """With a second, some rare position would compile in the middle of a hand."""
    yield
    kernels = Counter(kernel for kernel, _ in loaded_kernels())
    ours = [kernel for kernel in kernels if kernel.startswith(("okey_env.", "agents."))]
    assert [kernel for kernel in ours if kernels[kernel] > 1] == []
