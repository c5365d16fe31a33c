"""What a reader must know, as a code and its facts. The report words each as a notice."""

from collections.abc import Iterable
from dataclasses import field, replace
from typing import TYPE_CHECKING, Any

from statspec.structs import struct

if TYPE_CHECKING:
    from statspec.workflow.context import Context

# What could overturn a finding, the gravest first. Notices with other codes follow these.
GRAVEST_FIRST = (
    *("perfect_fit", "separation", "missing_code", "repeated_units", "autocorrelation", "after_selection"),
    *(
        "overfitted",
        "random_in_time",
        "two_outcomes",
        "bent",
        "influential_rows",
        "unsettled",
        "few_clusters",
        "unit_leverage",
        "collinear",
    ),
    *("within_and_between", "influential_groups", "few_groups", "varying_slopes", "singular_fit"),
    *("many_tests", "extrapolation", "overdispersion", "unequal_spread", "outliers", "not_normal"),
)
# These bear on no finding, so a summary, which shows no resampling, leaves them out.
ABOUT_RESAMPLING = (
    "discarded_resamples",
    "narrow_bootstrap",
    "untestable",
    "few_replicates",
    "other_method",
    "resampling_skipped",
)
CLEAREST = "the clearest difference in "  # before a name, where the doubt is of one pair of its levels


@struct
class Doubt:
    """`templates/sentences/notices.html.j2` has a macro for each code, which takes the doubt."""

    code: str
    facts: dict[str, Any] = field(default_factory=dict)
    names: tuple[str, ...] = ()  # of the terms or columns that it is about


@struct
class LeftOut:
    """What a step gives in place of its result."""

    doubt: Doubt


@struct
class Raised:
    doubt: Doubt
    context: "Context"
    step: str | None = None


def merged(raised: Iterable[Raised]) -> list[Raised]:
    """Where several steps have one doubt of one model, it stands once, with all their names."""
    found: list[Raised] = []
    for new in raised:
        for index, old in enumerate(found):
            if _identity(old) == _identity(new):
                names = tuple(dict.fromkeys(old.doubt.names + new.doubt.names))
                found[index] = replace(old, doubt=replace(old.doubt, names=names))
                break
        else:
            found.append(new)
    return found


def _identity(raised: Raised) -> tuple[object, ...]:
    return raised.doubt.code, raised.context.about, raised.context.alpha, raised.doubt.facts
