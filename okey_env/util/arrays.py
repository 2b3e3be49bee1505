"""The type of the arrays that all packages pass around."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
