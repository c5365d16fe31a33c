"""What a report opens with: which findings of which models, in what order."""

from itertools import chain, pairwise

import numpy as np

from statspec.structs import struct
from statspec.workflow.model import Model
from statspec.workflow.results import Results, Run
from statspec.workflow.steps.effects import EffectsResult
from statspec.workflow.steps.findings import MOST_READ, Finding
from statspec.workflow.steps.tests import TestResult
from statspec.workflow.verdict import Conclusion

MOST_FOLLOWED, MOST_TESTS = 4, 4
# With one of these doubts a model's tests and intervals are too confident, and no finding claims evidence.
UNSETTLING = ("repeated_units", "autocorrelation", "after_selection")


@struct
class Told:
    """A finding, as one paragraph."""

    run: Run
    finding: Finding
    tests: list[TestResult]  # the author's own about this variable, which take the place of its test
    tells_interaction: bool  # unless an earlier paragraph has
    is_first: bool  # and the only paragraph on its variable
    leads: bool  # it is about the focus, or else the first variable
    average: float | None  # its one comparison on the response's scale, averaged over the rows


@struct
class Rest:
    """What else is said of a model."""

    run: Run
    tests: list[TestResult]  # the author's own
    by_conclusion: dict[Conclusion, list[str]]  # the variables that have no paragraph
    controls: list[Finding]


@struct
class Opening:
    told: list[Told]
    rest: list[Rest]
    unsettled: dict[str, list[str]]  # the models, by the code of the gravest doubt that unsettles them
    figure: tuple[Run, str, EffectsResult] | None
    shares_rows: bool  # the models under `rest` are several, and all are fitted to the same observations

    def is_settled(self, model: str) -> bool:
        return not any(model in names for names in self.unsettled.values())


def opening(results: Results) -> Opening:
    by_response: dict[tuple[str, ...], list[Run]] = {}
    for run in results.runs.values():
        by_response.setdefault(_response(run), []).append(run)
    room = max(MOST_READ // max(len(by_response), 1), 2)
    told = list(chain.from_iterable(findings_told(runs, room) for runs in by_response.values()))
    mains = [_largest(runs) for runs in by_response.values()]
    rest = [
        _rest(run, told, is_main=any(run is main for main in mains))
        for run in results.runs.values()
        if run.steps
    ]
    described = [results.models[name] for name, run in results.runs.items() if run.steps]
    unsettled: dict[str, list[str]] = {}
    for name, model in results.models.items():
        codes = {raised.doubt.code for raised in results.doubts if raised.context.about is model}
        if code := next(filter(codes.__contains__, UNSETTLING), None):
            unsettled.setdefault(code, []).append(name)
    return Opening(told, rest, unsettled, _figure(told), _share_rows(described))


def findings_told(runs: list[Run], room: int = MOST_READ) -> list[Told]:
    """The focus is followed from crude to adjusted. Others come from the largest model that has them."""
    runs = [run for run in runs if "findings" in run.steps]
    having: dict[str, list[Run]] = {}
    for run in runs:
        for name in run.steps["findings"].read:
            having.setdefault(name, []).append(run)
    has_focus = bool(runs and runs[0].context.spec.focus)
    shared = [name for name in having if len(having[name]) > 1]
    followed = list(having) if has_focus else shared[:1]
    told: list[Told] = []
    for name in list(dict.fromkeys([*followed, *having]))[: None if has_focus else room]:
        ordered = sorted(having[name], key=_size)
        chosen = (
            [*ordered[:-1][: MOST_FOLLOWED - 1], ordered[-1]] if name in followed else [_largest(ordered)]
        )
        for run in chosen:
            finding = run.steps["findings"].variables[name]
            earlier = {
                each.finding.predictor.name for each in told if each.run is run and each.finding.interaction
            }
            is_new = bool(finding.interaction) and not earlier.issuperset(finding.interaction.partners)
            own = [
                test
                for test in _own_tests(run)
                if test.topic.indices == finding.predictor.indices and test.topic.meaning
            ]
            leads = has_focus or not told or told[0].finding.predictor.name == name
            told.append(
                Told(run, finding, own, is_new, not told and len(chosen) == 1, leads, _average(run, finding))
            )
    return told


def _average(run: Run, finding: Finding) -> float | None:
    effect = getattr(run.steps.get("effects"), "predictors", {}).get(finding.predictor.name)
    if not (effect and getattr(effect, "average", None) and finding.is_one_comparison):
        return None
    (verdict,) = effect.average.values() if isinstance(effect.average, dict) else [effect.average]
    step = finding.comparisons[0].step
    if not step:
        return (
            float(verdict.stated.estimate)
            if finding.predictor.values.levels or finding.predictor.range == (0, 1)
            else None
        )
    return verdict.stated.estimate * step.size if step.unit == "own" else None


def _rest(run: Run, told: list[Told], is_main: bool) -> Rest:
    said = [each for each in told if each.run is run]
    named = {each.finding.predictor.name for each in told}
    findings = run.steps["findings"].variables if "findings" in run.steps and is_main else {}
    others = [finding for name, finding in findings.items() if name not in named]
    by_conclusion: dict[Conclusion, list[str]] = {}
    for finding in others:
        if not finding.predictor.is_control:
            by_conclusion.setdefault(finding.test.conclusion, []).append(finding.predictor.name)
    tests = [
        test for test in _own_tests(run) if not any(test is other for each in said for other in each.tests)
    ]
    return Rest(
        run, tests[:MOST_TESTS], by_conclusion, [each for each in others if each.predictor.is_control]
    )


def _share_rows(models: list[Model]) -> bool:
    def counted(model: Model) -> tuple[object, ...]:
        trials = model.design.is_grouped and (model.design.response.label, model.spec.weights)
        return model.spec.data, model.spec.frequency, trials

    return len(models) > 1 and all(
        counted(one) == counted(other) and np.array_equal(one.row_numbers, other.row_numbers)
        for one, other in pairwise(models)
    )


def _own_tests(run: Run) -> list[TestResult]:
    """Those that the author asked for, and that ask more than whether one variable matters."""
    tests = run.steps.get("tests", []) if run.context.steps.tests else []
    variables = run.steps["findings"].variables.values() if "findings" in run.steps else ()
    usual = [each.predictor.indices for each in variables]
    return [
        test
        for test in tests
        if test.value
        or test.alternative != "two-sided"
        or test.topic.weights
        or test.topic.indices not in usual
    ]


def _figure(told: list[Told]) -> tuple[Run, str, EffectsResult] | None:
    """Of the first variable that has one, from the most adjusted model that it is told in."""
    latest = {(_response(each.run), each.finding.predictor.name): each.run for each in told}
    for (_, name), run in latest.items():
        if (effects := run.steps.get("effects")) and name in effects.predictors:
            return run, name, effects.only(name)
    return None


def _response(run: Run) -> tuple[str, ...]:
    return run.context.about.design.response.columns if run.context.about else ()


def _size(run: Run) -> int:
    return len(run.context.about.design.names) if run.context.about else 0


def _largest(runs: list[Run]) -> Run:
    return max(runs, key=_size)
