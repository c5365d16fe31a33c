"""Any text gives a usable result or an InputError, and never a warning or another exception."""

from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statspec.formula import parse_hypothesis
from statspec.formula.functions import FUNCTIONS
from statspec.formula.operators import INFIX
from statspec.problems import InputError
from tests.formula.frames import sample

pytestmark = pytest.mark.filterwarnings("error")

SAMPLE = sample()
COLUMNS = ["x", "z", "k", "gap", "a", "b", "flag", "day", "`body mass`"]
CONSTANTS = [".", "0", "1", "2", "0.5", "1e308", "Inf", "NA", "T", '"lo"', '"2020-01-31"', '"%d"', "1:3"]
KEYWORDS = ["", "", "", "na.rm = ", "raw = ", "labels = ", "x = "]


def grow(inner):
    arguments = st.lists(st.builds(str.__add__, st.sampled_from(KEYWORDS), inner), max_size=2)
    return st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from([*"+++*:", *INFIX]), inner),
        st.builds(str.format, st.sampled_from(["({})", "I({})", "-{}", "!{}"]), inner),
        st.builds(
            lambda function, first, rest: f"{function}({', '.join([first, *rest])})",
            st.sampled_from(list(FUNCTIONS)),
            inner,
            arguments,
        ),
    )


expressions = st.recursive(st.sampled_from(COLUMNS) | st.sampled_from(CONSTANTS), grow, max_leaves=5)
formulas = st.builds("{} ~ {}".format, st.just("y") | expressions, expressions)


@st.composite
def mangled(draw, texts):
    text = draw(texts)
    place = draw(st.integers(0, len(text)))
    insert = draw(st.text(max_size=2) | st.sampled_from("()`\"',=~%\\ \n"))
    return text[:place] + insert + text[place + draw(st.integers(0, 2)) :]


@contextmanager
def refusals_point_into(text):
    try:
        yield
    except InputError as error:
        assert error.problems
        assert all(0 <= (problem.offset or 0) <= len(text) for problem in error.problems)


@settings(max_examples=400)
@given(formulas | mangled(formulas), st.booleans())
def test_any_formula_gives_a_design_or_a_refusal(text, binary):
    with refusals_point_into(text):
        design = SAMPLE.design(text, binary_response=binary and not text.startswith("y"))
        matrix = design.matrix()
        assert matrix.shape == (len(design.y), len(set(design.names)))
        assert np.isfinite(matrix).all() and np.isfinite(design.y).all()
        assert np.array_equal(design.encode(sample(design.rows[:2]))[0], matrix[:2])


@settings(max_examples=300)
@given(expressions | mangled(expressions))
def test_any_expression_gives_a_column_or_a_refusal(text):
    with refusals_point_into(text):
        assert len(SAMPLE.evaluate(text)) == len(SAMPLE)


equations = st.builds("{} = {}".format, expressions, expressions)


@settings(max_examples=150)
@given(equations | mangled(equations))
def test_any_hypothesis_gives_weights_or_a_refusal(text):
    with refusals_point_into(text):
        weights, value = parse_hypothesis(text, COLUMNS)
        assert weights.any() and np.isfinite([*weights, value]).all()
