"""Compares Okey agents, and tells an edge from luck. Also `python -m agents.benchmark`."""

from agents.benchmark.result import Result
from agents.benchmark.run import benchmark

__all__ = ["Result", "benchmark"]
