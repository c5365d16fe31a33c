"""The LaTeX in all of a spec's own text, checked before any page is made."""

from collections.abc import Iterator

from statspec import limits
from statspec.problems import InputError, Key, Problem, Problems
from statspec.report import markdown
from statspec.spec import Spec


def check_mathematics(spec: Spec, filled: dict[Key, str]) -> None:
    """Raises for whatever a page would refuse, and for more LaTeX than can be typeset in good time."""
    formulas = _formulas(spec, filled)
    if not formulas:
        return
    from statspec.report.mathematics import effort_of, typeset

    problems, effort = Problems(), 0
    for key, latex, display in formulas:
        with problems.at(*key):
            effort += effort_of(latex, display)
        if effort > limits.SPEC_MATH_EFFORT:
            raise _too_much("is nested too deeply, taken together", key)
    problems.raise_any()
    for key, latex, display in formulas:
        with problems.at(*key):
            typeset(latex, display)
    problems.raise_any()


def _formulas(spec: Spec, filled: dict[Key, str]) -> list[tuple[Key, str, bool]]:
    found, characters = [], 0
    for key, text in _texts(spec, filled):
        for latex, display in markdown.formulas(text or ""):
            found.append((key, latex, display))
            if (characters := characters + len(latex)) > limits.SPEC_MATH_CHARACTERS:
                raise _too_much(f"passes the limit of {limits.SPEC_MATH_CHARACTERS:,} characters here", key)
    return found


def _texts(spec: Spec, filled: dict[Key, str]) -> Iterator[tuple[Key, str | None]]:
    """Every text that a page shows as Markdown."""
    yield from ((key, text) for key, text in filled.items() if key != ("title",))
    if spec.conditions:
        yield ("conditions", "independence"), spec.conditions.independence
    for index, question in enumerate(spec.questions):
        if question.conditions:
            yield ("questions", index, "conditions", "independence"), question.conditions.independence


def _too_much(fault: str, key: Key) -> InputError:
    return InputError(Problem(f"the LaTeX in this spec {fault}. Split the spec, or use less.", key))
