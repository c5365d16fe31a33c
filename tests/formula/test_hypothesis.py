import pytest

from statspec.formula import parse_hypothesis
from tests.formula.frames import refusal

NAMES = ["(Intercept)", "age", "log(income)", "age:taxonPCOQ", "poly(x, 2)2", "I(x > 12)TRUE"]
NAMES += ["`body mass`", "regionNorth-East", "regionDeep South"]


@pytest.mark.parametrize(
    ("text", "weights", "value"),
    [
        ("log(income) = (Intercept) + 900", {2: 1, 0: -1}, 900),
        ("age:taxonPCOQ = 2 * age + 1", {3: 1, 1: -2}, 1),
        ("-taxonPCOQ:age == 0", {3: -1}, 0),
        ("(age + poly(x,2)2) / 2 - 1 = 10^2", {1: 0.5, 4: 0.5}, 101),
        ("I(x>12)TRUE * 3 = -age", {5: 3, 1: 1}, 0),
        ("`body mass` = `regionNorth-East` - regionDeep South", {6: 1, 7: -1, 8: 1}, 0),
    ],
)
def test_an_equation_becomes_weights_and_a_value(text, weights, value):
    found, constant = parse_hypothesis(text, NAMES)
    assert ({index: weight for index, weight in enumerate(found) if weight}, constant) == (weights, value)


@pytest.mark.parametrize(
    ("text", "offset", "words"),
    [
        ("age", 0, "one equation"),
        ("age > 0", 0, "alternative"),
        ("age = log(income) = 0", 0, '"terms"'),
        ("0 = age * log(income)", 4, "not linear"),
        ("1 / age = 2", 0, "not linear"),
        ("age / 0 = 1", 0, "divides by zero"),
        ("age = age + 1", 0, "says nothing"),
        ("age = log(incme)", 6, 'Did you mean "log(income)"?'),
        ("0 = regionNorth-East", 4, "`regionNorth-East`"),
    ],
)
def test_refusals(text, offset, words):
    (problem,) = refusal(parse_hypothesis, text, NAMES).problems
    assert (problem.offset, words in problem.message) == (offset, True)
