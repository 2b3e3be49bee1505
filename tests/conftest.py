import signal
from collections import Counter

import pytest

from okey_env.engine.compiling.tracking import loaded_kernels

# Background jobs start with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def one_signature_a_kernel():
    """With a second, some rare position would compile in the middle of a hand."""
    yield
    kernels = Counter(kernel for kernel, _ in loaded_kernels())
    ours = [kernel for kernel in kernels if kernel.startswith(("okey_env.", "agents."))]
    assert [kernel for kernel in ours if kernels[kernel] > 1] == []
