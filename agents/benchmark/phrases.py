"""The phrases and figures that the printed report and the chart share."""

from collections.abc import Callable

from agents.benchmark.result import Result
from agents.benchmark.statistics import Interval
from okey_env.engine.rules.variant import Variant
from okey_env.engine.turns import SEATS

Escape = Callable[[str], str]  # Makes an agent's name safe for the place where it is shown.


def describe_table(result: Result, challenger: str, escape: Escape) -> str:
    """Return who sits at the table. `challenger` is a name, or a phrase for several agents."""
    if result.opponents is None:
        field = escape(result.field)
        if result.partners:
            return f"Two of {challenger}, as partners, against two of {field}"
        return f"{challenger} against three of {field}"
    first, second, third = map(escape, result.opponents)
    if result.partners:
        return f"{challenger}, with {second} as its partner, against {first} and {third}"
    return f"{challenger} against {first}, {second} and {third}, who follow it in that order"


def describe_deals(result: Result) -> str:
    """Return which deals of which game were played, so that a reader can repeat the run."""
    seats = "all four seats" if len(result.seat_win_rates) == SEATS else "both sides"
    return (
        f"{result.deals:,} {result.split} deals{_describe_variant(result.variant)} from {seats} "
        f"({result.games:,} hands), seed {result.seed}, Okey {result.versions['okey']}"
    )


def _describe_variant(variant: Variant) -> str:
    """Return words such as " of rising 101 with opening=81", or none for classic Okey."""
    if variant.game == Variant().game:
        return ""
    words = f" of rising {variant.game}" if variant.rising else f" of {variant.game}"
    if variant.house_rules:
        rules = (f"{name}={value}".lower() for name, value in variant.house_rules.items())
        words += f" with {', '.join(rules)}"
    return words


def format_margin(value: float, interval: Interval, digits: int, scale: int = 1) -> str:
    """Return the figure that follows a ± sign, which is never rounded to zero.

    It is the longer arm of the interval, since the other may have been cut at what is possible.
    """
    low, high = interval
    margin = scale * max(value - low, high - value)
    return f"{max(margin, 10.0**-digits):.{digits}f}"
