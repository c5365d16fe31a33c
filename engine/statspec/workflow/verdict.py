"""The one rule for a conclusion, and for which test and interval a sentence states."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import field, replace
from typing import Generic, Literal, TypeVar

from statspec.arrays import Floats
from statspec.inference import (
    Alternative,
    Estimate,
    JointTest,
)
from statspec.models import Classical
from statspec.structs import struct
from statspec.ties import just_above
from statspec.workflow.context import Task
from statspec.workflow.doubts import Doubt
from statspec.workflow.methods import Methods, Role
from statspec.workflow.model import Model
from statspec.workflow.storage import INLINE, UNSTORED

Test = Estimate | JointTest
AnyTest = TypeVar("AnyTest", Estimate, JointTest, Test)
Conclusion = Literal["reject", "retain", "split", "withheld"]

NOTABLY_WIDER = 1.25


@struct
class Verdict(Generic[AnyTest]):
    test: AnyTest = field(metadata=INLINE)  # as R prints it
    robust: AnyTest | None
    check: AnyTest | None
    stated: AnyTest
    conclusion: Conclusion
    own: AnyTest = field(metadata=UNSTORED)  # the test that the check is set against
    role: Role = field(metadata=UNSTORED)  # the check's
    disputed: bool = field(metadata=UNSTORED)  # the two fall on different sides of alpha
    textbook: bool = field(metadata=UNSTORED)
    own_rejects: bool = field(metadata=UNSTORED)
    beside: dict[str, Test | float | None] = field(default_factory=dict, metadata=INLINE)
    after_selection: bool = field(default=False, metadata=UNSTORED)  # which is why it is withheld

    @property
    def shown(self) -> AnyTest:
        """The test that is worked through. A split is told from the model's own test."""
        return self.own if self.conclusion == "split" else self.stated

    @property
    def second_opinion(self) -> AnyTest | None:
        """The test that is not shown, where the conclusion needed both."""
        other = self.check if self.shown is self.own else self.own
        return other if other and _is_known(other) and not self.textbook and self.role != "alone" else None

    def shifted(self: "Verdict[Estimate]", by: float) -> "Verdict[Estimate]":
        """With a known amount, such as an offset, added to every estimate."""
        parts = {
            name: found
            for name in ("test", "robust", "check", "stated", "own")
            if (found := getattr(self, name))
        }
        moved = {id(found): found.shifted(by) for found in parts.values()}  # `stated` stays one of the others
        return replace(self, beside={}, **{name: moved[id(found)] for name, found in parts.items()})

    @property
    def is_unchecked(self) -> bool:
        return self.check is not None and not _is_known(self.check) and not self.textbook

    @property
    def unsettled(self) -> bool:
        return self.disputed and self.shown is self.own


def matching_level(alpha: float, alternative: Alternative) -> float:
    """The level of the two-sided interval that always agrees with the test."""
    return 1 - alpha if alternative == "two-sided" else 1 - 2 * alpha


def conclusion_at(p_value: float, alpha: float) -> Conclusion:
    return "withheld" if math.isnan(p_value) else "reject" if p_value <= alpha else "retain"


def trusted(task: Task, verdict: Verdict[Estimate]) -> Estimate:
    """The estimate under the model's trusted covariance, which some stored results are made from."""
    methods = task.model.methods
    return verdict.test if methods.trusted is methods.covariance or not verdict.robust else verdict.robust


def is_notably_wider(one: float, other: float) -> bool:
    return one > just_above(NOTABLY_WIDER) * other


def wider_under_hc3(model: Model, contrasts: Floats) -> list[bool]:
    """Whether HC3 makes each one's standard error notably larger than the classical one."""
    classical = Classical(model.fit)
    robust = model.methods.hc3.covariance if model.methods.hc3 else classical
    return list(map(is_notably_wider, robust.std_errors(contrasts), classical.std_errors(contrasts)))


def unsettled(verdicts: Iterable[tuple[str, Verdict[AnyTest]]]) -> Iterator[Doubt]:
    if names := tuple(name for name, verdict in verdicts if verdict.unsettled):
        yield Doubt("unsettled", {"by": "check"}, names)


def decide(
    methods: Methods,
    alpha: float,
    table: AnyTest,
    own: AnyTest,
    robust: AnyTest | None,
    check: AnyTest | None,
    role: Role,
    prefer_check: bool,
) -> Verdict[AnyTest]:
    own = table if methods.textbook else own
    first, second = (
        conclusion_at(own.p_value, alpha),
        conclusion_at(check.p_value if check else math.nan, alpha),
    )
    disputed = {first, second} == {"reject", "retain"}
    stated, conclusion = own, first
    if check and not methods.textbook:
        if role == "alone":
            stated, conclusion = check, second
        elif disputed:
            stated, conclusion = check, "split"
        elif second == "withheld":
            conclusion = "withheld" if role == "needed" else first
        elif first != "withheld" and (prefer_check or second != conclusion_at(table.p_value, alpha)):
            stated = check
    return Verdict(
        table, robust, check, stated, conclusion, own, role, disputed, methods.textbook, first == "reject"
    )


def after_selection(verdict: Verdict[AnyTest]) -> Verdict[AnyTest]:
    if verdict.textbook:
        return verdict
    return replace(verdict, conclusion="withheld", disputed=False, after_selection=True)


def _is_known(test: Test) -> bool:
    return not math.isnan(test.p_value)
