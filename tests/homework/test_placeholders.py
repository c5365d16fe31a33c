import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statspec.homework.placeholders import fill, placeholders
from statspec.problems import InputError

RESULTS = {
    "fit": {"n": 12345, "df": 248.0, "r_squared": 0.86712, "aic": None, "big": 1234567.8, "small": -0.0004},
    "coefficients": {
        "Solar.R": {
            "estimate": -0.75749,
            "ci": {"99": {"low": 1, "high": 2}, "99.9": {"low": 0.5, "high": 2.25}},
        },
        "log(age + 1)": {"estimate": 0.1, "p_value": 5.5e-79},
        "`a b`:sexM": {"estimate": 3.0, "p_value": 0.0},
    },
    "tests": [{"p_value": 0.03249, "method": "*wild*", "rejected": True}],
    "influence": {"rows": [3, 17, 40], "none": []},
}


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("fit.n", "12345"),
        ("fit.df", "248"),
        ("fit.r_squared", "0.8671"),
        ("fit.big", "1235000"),
        ("fit.big | round(-3)", "1235000"),
        ("fit.small | round(2)", "0.00"),
        ("fit.r_squared|percent(1)", "86.7%"),
        ("fit.r_squared | signif(2)", "0.87"),
        ("fit.r_squared | times(10) | round", "9"),
        ('coefficients["Solar.R"].estimate | abs | round(3)', "0.757"),
        ("coefficients['Solar.R'].ci[\"99.9\"].low", "0.5000"),
        ("coefficients.Solar.R.ci.99.9.high | round(2)", "2.25"),
        ("coefficients.Solar.R.ci.99", "1 to 2"),
        ("coefficients.log(age+1).estimate | exp", "1.105"),
        ("coefficients.log(age+1).estimate | expm1 | percent(1)", "10.5%"),
        ("coefficients.log(age+1).p_value", "5.500e-79"),
        ("coefficients.log(age+1).p_value | round(4)", "< 0.0001"),
        ("coefficients.log(age+1).p_value | p", "< 0.001"),
        ('coefficients["a b:sexM"].p_value', "< 1e-300"),
        ('coefficients["a b:sexM"].p_value | signif(2)', "< 1e-300"),
        ("tests[0].p_value | p", "0.032"),
        ("tests.0.p_value | round(0)", "0.03249"),
        ("tests[-1].rejected", "yes"),
        ("influence.rows", "3, 17 and 40"),
        ("influence.none", "none"),
    ],
)
def test_a_placeholder_is_a_look_up_with_formats(inside, expected):
    assert fill("It is {{ " + inside + " }}.", RESULTS, 4) == f"It is {expected}."


def test_a_bound_takes_the_place_of_an_equals_sign():
    assert fill("p = {{ coefficients.log(age+1).p_value | p }}", RESULTS, 4) == "p < 0.001"


def test_only_text_from_the_results_is_escaped():
    assert fill("*a* {{tests[0].method}} {{fit.small}}", RESULTS, 1, "<{}>".format) == "*a* <*wild*> -0.0004"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (r"$\frac{{a}}{b} + x^{a^{2}} + {{\hat\beta}_1}^{{abc}}$", None),
        (r"\{\{ fit.n \}\} and {% if x %}", None),
        (r"$\frac{{{ fit.n }}}{2}$", r"$\frac{12345}{2}$"),
        (r"$R^2 = {{fit.r_squared | percent}}$", r"$R^2 = 87\%$"),
        ("$$p = {{ coefficients.log(age+1).p_value }}$$", r"$$p = 5.5 \times 10^{-79}$$"),
        ("${{ fit.n }}, or {{ fit.r_squared | percent }} of ${{ fit.n }}", "$12345, or 87% of $12345"),
    ],
)
def test_mathematics_keeps_its_braces(answer, expected):
    assert fill(answer, RESULTS, 2) == (expected or answer)


@pytest.mark.parametrize(
    ("answer", "place", "words"),
    [
        ("A {{ coeficients.x }}", "coeficients", 'Did you mean "coefficients"?'),
        ("$x = {{ fit.r_sqared }}$", "r_sqared", 'Did you mean "r_squared"?'),
        ("{{ anova.x.df }}", "anova", 'Add "anova: true"'),
        ("{{ tests[1].p_value }}", "1]", "a list of 1 item, counted from [0]"),
        ("{{ fit.n.__class__ }}", "__class__", "is a single value"),
        ("{{ fit.aic }}", "fit", "undefined"),
        ("{{ fit }}", "fit", 'Choose from "n"'),
        ("{{ tests }}", "tests", "Pick one"),
        ("{{ tests[0].method | round(1) }}", "tests", "not a number"),
        ("{{ fit.n | exp }}", "fit", "too large"),
        ("{{ fit.n | rond(2) }}", "rond", 'Did you mean "round"?'),
        ("{{ fit.n | round(99) }}", "round", "from -15 to 15"),
        ("{{ fit.n | signif }}", "signif", "needs a number"),
        ("{{ fit.n | round | abs }}", "abs", "after the number is written"),
        ("{{ 7 * 7 }}", " * 7", "only a path and formats"),
        ("{{ fit.n } x", " } x", "ends with }}"),
    ],
)
def test_a_mistake_has_its_offset(answer, place, words):
    with pytest.raises(InputError) as caught:
        fill(answer, RESULTS, 4)
    (problem,) = caught.value.problems
    assert words in problem.message
    assert answer[problem.offset :].startswith(place)


def test_syntax_is_checked_without_results_and_all_at_once():
    with pytest.raises(InputError) as caught:
        placeholders("{{ }} {{ not.yet.known }} {{ a | b }}")
    assert [problem.offset for problem in caught.value.problems] == [2, 33]


PIECES = [
    "{{",
    "}}",
    " ",
    "fit",
    ".n",
    ".big",
    "tests",
    "[0]",
    "[",
    '"',
    "|",
    "round",
    "exp",
    "(3)",
    "$",
    "\\",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_answer_is_filled_or_has_placed_problems(answer):
    try:
        assert fill(answer, RESULTS, 4) == answer or "{{" in answer
    except InputError as error:
        assert all(0 <= problem.offset <= len(answer) for problem in error.problems)


@pytest.mark.parametrize(
    ("answer", "filled"),
    [
        ("{{ a }} + {{ b }} x + {{ a }}", "3 - 2.5 x + 3"),
        ("$y = 1+{{ fit.b }}x$", "$y = 1-2.5x$"),
        ("+ {{ b }}\n + {{ b }}", "+ -2.5\n + -2.5"),
    ],
)
def test_a_negative_number_takes_the_place_of_a_plus(answer, filled):
    assert fill(answer, {"a": 3, "b": -2.5, "fit": {"b": -2.5}}, 2) == filled


def test_a_tie_rounds_up_as_it_does_in_the_tables():
    assert fill("{{ mean | round(2) }} and {{ mean }}", {"mean": 12.125}, 4) == "12.13 and 12.13"
