import pandas as pd
import pytest

from tests.formula.frames import Frame, refusal

TABLE = Frame(
    x=[1, 2, None],
    taxon=["PCOQ", "VRUB", None],
    other=["PCOQ", "zzz", "a"],
    cyl=pd.Categorical(["4", "100000", "4"]),
    sure=[True, None, False],
    day=pd.to_datetime(["2020-01-31", "1969-12-31", None]),
    **{"income-2020": [1, 2, 3], "weight (kg)": [1, 2, 3]},
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sure && TRUE", [True, None, False]),
        ("sure || F", [True, None, False]),
        ('sure == "TRUE"', [True, None, False]),
        ("taxon == other", [True, False, None]),
        ('"VRUB" == taxon', [False, True, None]),
        ("cyl == 100000", [False, True, False]),
        ("as.numeric(cyl)", [4, 100000, 4]),
        ('ifelse(x > 1, taxon, "none")', ["none", "VRUB", None]),
        ("year(day) * 100 + month(day)", [202001, 196912, None]),
        ('day - "2020-01-01"', [30, -18263, None]),
        ('day %in% c("2020-01-31")', [True, False, False]),
        ("1 / (x - 1)", [float("inf"), 1, None]),
        ("X + 1", [2, 3, None]),
        ("2", [2, 2, 2]),
    ],
)
def test_values(text, expected):
    assert TABLE.values(text) == expected


@pytest.mark.parametrize(
    ("text", "dtype"),
    [("x", "float64"), ("x > 1", "boolean"), ('"a"', "category"), ("day + 1", "datetime64[s]")],
)
def test_results_have_the_types_of_columns(text, dtype):
    assert str(TABLE.evaluate(text).dtype) == dtype


def test_a_column_comes_before_a_constant_of_its_exact_name():
    assert Frame(T=[20, 30], f=[5, 5]).values("T + F") == [20, 30]


@pytest.mark.parametrize(
    ("text", "offset", "words"),
    [
        ('taxon == "PCOG"', 9, 'no level "PCOG". Did you mean "PCOQ"?'),
        ('taxon %in% c("VRUB", "pcoq")', 11, 'Did you mean "PCOQ"?'),
        ('taxon == c("PCOQ", "VRUB")', 9, "%in%"),
        ('taxon == "PCOQ" | "VRUB"', 18, "not a condition"),
        ("x == 1 | 2", 9, "not a condition"),
        ('taxon > "PCOQ"', 8, "no order"),
        ("taxon == x", 9, "only one holds numbers"),
        ('x == "high"', 5, "holds numbers"),
        ("x != NA", 5, "is.na(x)"),
        ("day > 2020-01-31", 6, "in quotes"),
        ('day > "01/02/2020"', 6, "not a date"),
        ('day > "today"', 6, "not a date"),
        ("log(day)", 0, "as.numeric(day)"),
        ("log(taxon)", 0, "taxon is a category"),
        ("x - mean(x)", 4, "na.rm = TRUE"),
        ('ifelse(taxon = "PCOQ", 1, 0)', 15, '"=="'),
        ("ifelse(x > 1, 1)", 0, "ifelse(test, yes, no)"),
        ("sqrt(x, 2)", 8, "no place for 2"),
        ("ln(x)", 0, '"log"'),
        ("log(x, 1)", 0, "base"),
        ("x:3", 2, "range"),
        ("1:3", 0, "is a list"),
        ("poly(x, 1) + 1", 0, "term"),
        ("poly(x, 2)", 0, "2 different values"),
        ('cut(x, c(0, 1, 2), c("a"))', 0, "1 label for 2 levels"),
        ("cut(x, c(0, 1, 1))", 0, "differ"),
        ('factor(taxon, levels = c("PCOQ", "VRUC"))', 0, 'Did you mean "VRUB"?'),
        ('relevel(taxon, "VRUC")', 0, 'Did you mean "VRUB"?'),
        ("1 + income-2020", 4, "`income-2020`"),
        ("weight (kg)", 0, "`weight (kg)`"),
    ],
)
def test_refusals(text, offset, words):
    (problem,) = refusal(TABLE.evaluate, text).problems
    assert (problem.offset, words in problem.message) == (offset, True)
