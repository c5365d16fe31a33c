import numpy as np
import pytest

from statspec import limits
from tests.formula.frames import Frame, refusal

ROWS = np.arange(3000)
TABLE = Frame(y=ROWS, x=ROWS, g=(ROWS % 60).astype(str), h=(ROWS // 50).astype(str), id=ROWS.astype(str))
WIDE = Frame(y=[1, 2], **{f"x{i}": [i, 0] for i in range(limits.FORMULA_TERMS)})


def total(count):
    return " + ".join(f"x{i}" for i in range(count))


def test_the_longest_sum_allowed_works_as_terms_and_as_arithmetic():
    assert len(WIDE.design(f"y ~ {total(limits.FORMULA_TERMS)}").terms) == limits.FORMULA_TERMS
    assert WIDE.values(total(limits.FORMULA_TERMS)) == [sum(range(limits.FORMULA_TERMS)), 0]


def test_the_deepest_nesting_allowed_works():
    depth = limits.FORMULA_DEPTH - 1
    assert TABLE.design(f"y ~ {'abs(' * depth}x{')' * depth}").matrix()[:, 1].tolist() == ROWS.tolist()


@pytest.mark.parametrize(
    "terms",
    [f"({total(26)})^26", total(26).replace("+", "*"), ".^2", f"({total(1000)}):({total(1000)})"],
    ids=["power", "product", "dot", "pairs"],
)
def test_too_many_terms(terms):
    assert "2,000 terms" in str(refusal(WIDE.design, f"y ~ {terms}"))


def test_a_huge_power_stops_at_the_full_interaction():
    assert len(WIDE.design(f"y ~ ({total(3)})^1e300").terms) == 7


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("(" * 5000 + "x" + ")" * 5000, "nests"),
        ("I(" + "-" * 5000 + "x)", "nests"),
        ("I(" + "x^" * 5000 + "x)", "nests"),
        ("x + " * 20_000 + "x", "characters"),
        ("I(x %in% 1:1e12)", "steps"),
        ("I(x %in% c(1:4e6, 2:4e6))", "items"),
        ("poly(x, 1e9)", "from 1 to 30"),
        ("cut(x, 1e9)", "from 2 to 2,000"),
        ("factor(x)", "2,000 levels"),
        ("id", "3,000 levels"),
        ("g * h", "2,500 coefficients"),
    ],
    ids=lambda text: text[:20],
)
def test_other_limits(terms, words):
    assert words in str(refusal(TABLE.design, f"y ~ {terms}"))


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(limits, "DESIGN_CELLS", 100_000)
    assert "100,000 cells" in str(refusal(TABLE.design, "y ~ g"))
