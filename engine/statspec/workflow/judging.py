"""From a hypothesis to its verdict: runs the model's tests and checks, as far as they are affordable."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from statspec.arrays import Floats
from statspec.inference import (
    Adjusted,
    Alternative,
    Estimate,
    JointMethod,
    JointTest,
    LikelihoodRatio,
    Pairwise,
    Restriction,
    SingleMethod,
    SingleWald,
    Wald,
)
from statspec.structs import struct
from statspec.workflow.context import Task
from statspec.workflow.methods import Check, Methods, Role
from statspec.workflow.model import Model
from statspec.workflow.verdict import (
    AnyTest,
    Test,
    Verdict,
    after_selection,
    decide,
    is_notably_wider,
    matching_level,
)

MOST_BESIDE_CONTROLS = 20


@struct
class Hypothesis:
    restriction: Restriction
    joint: bool = True
    alternative: Alternative = "two-sided"


def judge(task: Task, hypothesis: Hypothesis, featured: bool = True) -> Verdict[Test]:
    """A hypothesis has one verdict, however it is written and whichever step asks."""
    restriction = hypothesis.restriction
    if restriction.df > 1:
        return _joint(task, restriction)
    weights, value = restriction.matrix[0], float(restriction.value[0])
    single = judge_contrast(task, weights, value, hypothesis.alternative, featured)
    return _squared(task, single) if hypothesis.joint else cast(Verdict[Test], single)


def judge_variable(task: Task, restriction: Restriction, featured: bool = True) -> Verdict[Test]:
    """A textbook concludes on one coefficient from the table's z, whatever the likelihood ratio is."""
    joint = judge(task, Hypothesis(restriction), featured)
    if not joint.textbook or restriction.df > 1:
        return joint
    single = judge_contrast(task, restriction.matrix[0], featured=featured)
    row = single.stated.squared()
    return replace(
        joint,
        stated=row,
        own=row,
        conclusion=single.conclusion,
        disputed=single.disputed,
        own_rejects=single.own_rejects,
    )


def judge_contrast(
    task: Task,
    weights: Floats,
    value: float = 0.0,
    alternative: Alternative = "two-sided",
    featured: bool = True,
) -> Verdict[Estimate]:
    used = np.flatnonzero(weights)
    if len(used) == 1 and weights[used[0]] == 1 and (value, alternative) == (0, "two-sided"):
        return judge_coefficients(task, used.tolist(), featured)[0]
    return judge_contrasts(task, weights[None], value, alternative, featured)[0]


def judge_coefficients(task: Task, indices: Sequence[int], featured: bool = True) -> list[Verdict[Estimate]]:
    """Each against 0. A coefficient's first verdict is kept, so that it has one interval throughout."""
    fit, known = task.model.fit, task.model.verdicts.setdefault((task.levels, task.alpha), {})
    new = [index for index in dict.fromkeys(indices) if index not in known]
    for refits in True, False:
        if some := [
            index for index in new if (featured or index not in task.model.controls_without_refits) == refits
        ]:
            verdicts = judge_contrasts(
                task, Restriction.on(some, fit.p).matrix, featured=featured, refits=refits
            )
            known.update(zip(some, verdicts, strict=True))
    return [known[index] for index in indices]


def judge_contrasts(
    task: Task,
    contrasts: Floats,
    value: float = 0.0,
    alternative: Alternative = "two-sided",
    featured: bool = True,
    pairwise: Pairwise | None = None,
    refits: bool = True,
) -> list[Verdict[Estimate]]:
    """Those that are `featured` get a sentence, and so the full check whatever it costs.

    Means and their `pairwise` differences are printed as emmeans prints them, with Wald's intervals.
    """
    methods = task.model.methods if refits else task.model.methods.without_refits()
    level = matching_level(task.alpha, alternative)
    levels = sorted({round(each, 12) for each in (*task.levels, level) if each > 0})
    check = methods.check
    if check and not (featured or check.method.affords(max(task.model.fit.p, len(contrasts)))):
        check = methods.quick_check

    def by(method: SingleMethod) -> list[Estimate]:
        if pairwise and pairwise.pairs > 1 and pairwise.adjustment != "none":
            method = Adjusted(method, pairwise)
        return method.estimates(contrasts, levels, value, alternative)

    tables, nothing = by(Wald(methods.covariance) if pairwise else methods.table), [None] * len(contrasts)
    owns = tables if methods.own is methods.table else by(methods.own)
    robusts = by(methods.hc3) if methods.hc3 else nothing
    checks = nothing if not check else robusts if check.method is methods.hc3 else by(check.method)
    verdicts = []
    for contrast, table, own, robust, checked in zip(contrasts, tables, owns, robusts, checks, strict=True):
        wider = checked is not None and _is_wider(checked, own, task.level_key)
        verdict = decide(methods, task.alpha, table, own, robust, checked, _role(check), wider)
        verdict = _unless_selected(task.model, contrast, verdict)
        verdicts.append(replace(verdict, beside=_by_likelihood(methods, table, own, alternative)))
    return verdicts


def judge_test(task: Task, test: Test) -> Verdict[Test]:
    """By one test that has no check."""
    return decide(task.model.methods, task.alpha, test, test, None, None, "agrees", False)


def judge_every_coefficient(task: Task, featured: Sequence[int]) -> list[Verdict[Estimate]]:
    """Where the full check is too dear for all, the featured ones get it, and a few beside controls."""
    check, everything = task.model.methods.check, range(task.model.fit.p)
    if task.model.controls_without_refits or (check and not check.method.affords(len(everything))):
        controls = task.model.controls
        listed = [index for index in task.model.fit.slopes if index not in controls]
        are_few = controls and _role(check) == "alone" and len(listed) <= MOST_BESIDE_CONTROLS
        judge_coefficients(task, [*featured, *(listed if are_few else ())])
    return judge_coefficients(task, everything, featured=False)


def judge_gradients(
    task: Task, estimates: Floats, gradients: Floats, pairwise: Pairwise | None = None
) -> list[Verdict[Estimate]]:
    """Smooth functions of the coefficients, by the delta method. A check by refitting does not apply."""
    methods = task.model.methods
    gaps = estimates - gradients @ task.model.fit.coef
    usable = (
        each for each in (methods.check, methods.quick_check) if each and isinstance(each.method, SingleWald)
    )
    check = next((each for each in usable if each.method.affords(task.model.fit.p)), None)

    def by(method: SingleMethod) -> list[Estimate]:
        found = [
            method.estimates(gradient[None], task.levels, -gap)[0].shifted(gap)
            for gradient, gap in zip(gradients, gaps.tolist(), strict=True)
        ]
        return pairwise.adjusted(found, task.levels) if pairwise else found

    checks = by(check.method) if check else [None] * len(gaps)
    verdicts = []
    for table, checked in zip(by(Wald(methods.covariance)), checks, strict=True):
        wider = checked is not None and _is_wider(checked, table, task.level_key)
        verdicts.append(decide(methods, task.alpha, table, table, None, checked, _role(check), wider))
    return verdicts


def with_cluster_flips(task: Task, hypothesis: Hypothesis, verdict: Verdict[Test]) -> Verdict[Test]:
    """As a test is stored."""
    flips = task.model.methods.flips
    p_value = flips.p_value(hypothesis.restriction, hypothesis.alternative) if flips else None
    return replace(verdict, beside=verdict.beside | {"cluster_p_value": p_value})


def _joint(task: Task, restriction: Restriction) -> Verdict[Test]:
    methods, check = task.model.methods, task.model.methods.joint_check
    table, own = methods.table.joint_test(restriction), methods.own.joint_test(restriction)
    robust = methods.hc3.joint_test(restriction) if methods.hc3 else None
    checked = check.method.joint_test(restriction) if check else None
    verdict: Verdict[Test] = decide(methods, task.alpha, table, own, robust, checked, _role(check), False)
    verdict = _unless_selected(task.model, restriction.matrix, verdict)
    wald = (
        Wald(methods.covariance).joint_test(restriction)
        if isinstance(methods.own, LikelihoodRatio)
        else table
    )
    return replace(verdict, beside=_by_likelihood(methods, wald, own, "two-sided"))


def _squared(task: Task, single: Verdict[Estimate]) -> Verdict[Test]:
    """One contrast's verdict as an F or χ² test. For that, R prints a GLM's likelihood ratio."""
    methods, wald = task.model.methods, single.test.squared()
    ratio = single.beside["likelihood_ratio"]
    table = ratio if isinstance(ratio, JointTest) else wald
    robust, check = (each.squared() if each else None for each in (single.robust, single.check))
    prefer_check = single.stated is single.check
    verdict: Verdict[Test] = decide(
        methods, task.alpha, table, table, robust, check, single.role, prefer_check
    )
    verdict = after_selection(verdict) if single.after_selection else verdict
    return replace(verdict, beside=_by_likelihood(methods, wald, table, "two-sided"))


def _unless_selected(model: Model, contrasts: Floats, verdict: Verdict[AnyTest]) -> Verdict[AnyTest]:
    """The rows that chose a term cannot also test it."""
    return after_selection(verdict) if contrasts[..., model.selected_columns].any() else verdict


def _by_likelihood(
    methods: Methods, wald: Test, own: Test, alternative: Alternative
) -> dict[str, Test | float | None]:
    if not isinstance(methods.own, LikelihoodRatio):
        return {"wald": None, "likelihood_ratio": None}
    ratio = own.squared() if isinstance(own, Estimate) and alternative == "two-sided" else own
    return {"wald": wald, "likelihood_ratio": ratio}


def _role(check: Check[SingleMethod] | Check[JointMethod] | None) -> Role:
    return check.role if check else "agrees"


def _is_wider(check: Estimate, own: Estimate, level: str) -> bool:
    return is_notably_wider(check.ci[level].width, own.ci[level].width)
