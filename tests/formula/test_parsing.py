import pytest

from statspec.formula import number_text, parse_expression, parse_formula, quote_name, sort_levels
from tests.formula.frames import refusal


@pytest.mark.parametrize(
    ("text", "offset", "words"),
    [
        ("y x", 0, "`y x`"),
        ("y ~ body mass + x", 4, "`body mass`"),
        ("y ~ 2020sales", 4, "`2020sales`"),
        ("y + x", 0, 'needs a "~"'),
        ("y = x + z", 2, "y ~ x + z"),
        ("~ x", 0, "response is missing"),
        ("y ~ x ~ z", 6, "once"),
        ("lm(y ~ x)", 5, "lm()"),
        ("y ~ x +", 7, 'after the last "+"'),
        ("y ~ log(x", 9, "never closed"),
        ("y ~ x)", 5, 'no "("'),
        ("y ~ * x", 4, 'unexpected "*"'),
        ("y ~ x, z", 5, "Commas"),
        ("y ~ x – z", 6, "dash"),
        ("y ~\u00a0x", 3, "no-break space"),
        ("y ~ x\x1b", 5, "U+001B"),
        ("df$y ~ df$x", 2, "df$x"),
        ("y ~ splines::ns(x)", 12, "package"),
        ("y ~ `x", 4, "never closed"),
        ("", 0, "empty"),
    ],
)
def test_a_formula_that_does_not_parse_gets_a_place_and_a_hint(text, offset, words):
    (problem,) = refusal(parse_formula, text).problems
    assert (problem.offset, words in problem.message) == (offset, True)


@pytest.mark.parametrize(
    ("text", "offset", "words"),
    [
        ('sex = "M"', 4, '"=="'),
        ('x > 1 & (sex = "M")', 13, '"=="'),
        ("x => 3", 3, '">="'),
        ("x <> 3", 3, '"!="'),
        ("x ≤ 3", 2, '"<="'),
        ("sex == “M”", 7, "curly"),
        ("x > 1 and z < 2", 4, '"&"'),
        ("x in c(1, 2)", 0, "%in%"),
        ("x % 2", 2, "%%"),
        ("x[1]", 1, "brackets"),
        ("1 < x <= 3", 0, "1 < x & x <= 3"),
        ("y ~ x", 2, "only in a model"),
    ],
)
def test_an_expression_that_does_not_parse_gets_a_place_and_a_hint(text, offset, words):
    (problem,) = refusal(parse_expression, text).problems
    assert (problem.offset, words in problem.message) == (offset, True)


def test_columns_are_the_names_used():
    formula = parse_formula("log(`a b`) ~ . + poly(größe, 2, raw = TRUE):x.1 - `a b`")
    assert (formula.columns, formula.has_dot) == (("a b", "größe", "x.1"), True)


@pytest.mark.parametrize("name", ["a b", "TRUE", "1st", "a`b", "a\\b", "_a"])
def test_a_quoted_name_reads_back(name):
    assert parse_expression(quote_name(name)).columns == (name,)


def test_numbers_are_spelled_as_r_deparses_them():
    values = [1e5, 123456.0, 1.2e6, 1e-4, 0.001, 1.234e-5, 0.1 + 0.2, -0.0, 1e15]
    spelled = ["1e+05", "123456", "1200000", "1e-04", "0.001", "1.234e-05", "0.3", "0", "1e+15"]
    assert list(map(number_text, values)) == spelled


def test_levels_sort_by_number_or_else_by_letter():
    assert sort_levels(["10", "9", "-1.5", "9"]) == ["-1.5", "9", "10"]
    assert sort_levels(["Zed", "été", "B", "b", "f", "10", "9"]) == ["10", "9", "b", "B", "été", "f", "Zed"]
