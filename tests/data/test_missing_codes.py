import numpy as np
import pandas as pd
import pytest

from statspec.data.code_rules import number_codes
from tests.data.helpers import advice, codes, load, one_column, refusal, values, written

AGES = [*range(18, 81), 30, 40, 50]
SCALE = [1, 2, 3, 4, 5] * 6
INCOMES = [0, 0, 0, *range(500, 90_000, 1700)]
FILE = "y,x,g\n3,20,a\n5,31,b\n4,-999,a\n8,45,b\n9,52,a\n7,38,b\n"


@pytest.mark.parametrize(
    ("real", "coded"),
    [
        (AGES, [-999]),
        (AGES, [999.9]),
        (AGES, [-99.9, 9999]),
        (AGES, [99, 99, 99]),
        (AGES, [-1, -1]),
        (AGES, [-7, -8, -8, -9, -9]),
        (SCALE, [97, 98, 99]),
        (SCALE, [98]),
        (SCALE, [77, 88, 99]),
        (SCALE, [9, 9]),
        (SCALE, [-1, -1, 99]),
        ([0, 1] * 9, [-9, -9]),
        (INCOMES, [-1, -1, -1]),
        (INCOMES, [-99]),
        (INCOMES, [9_999_999]),
        (range(-5000, 5000, 171), [-999] * 4),
        (range(-20, 30), [-999]),
    ],
)
def test_codes_are_found(real, coded):
    assert number_codes(np.array(real, float), {}) == []
    assert number_codes(np.array([*real, *coded], float), {}) == sorted(set(coded))


@pytest.mark.parametrize(
    "real",
    [
        [*range(50, 98, 3), 99, 99],
        [*range(-8, 20), -9, -9],
        [60, 62, 61, 99],
        [1, 2, 3, 5, 9, 20, 45, 99],
        [-1, 1] * 9,
        [-1, 0, 1] * 9,
        [-3, -1, 1, 3] * 9,
        [-3, -2, -1, 1, 2, 3] * 9,
        [*range(0, 30), -1, -1],
        [1, 3, 5, 7, 9] * 5,
        [0] * 30 + [1] * 12 + [2] * 5 + [3, 4, 9, 9],
        [199, 299, 499, 999, 999, 999],
        [0.5, 0.9, 0.99, 0.999],
        [1, 2, 3, 4, 5, -1000],
        [-110, -110, -90, -40, -40, -30, 50, 60, 70, 90, 110, 110, 160, 200, 280],
    ],
)
def test_real_values_pass(real):
    assert number_codes(np.array(real, float), {}) == []


def test_simulated_columns_seldom_raise_an_alarm():
    random = np.random.default_rng(1)
    draws = [
        lambda n: random.normal(75, 12, n).clip(0, 99).round(),
        lambda n: random.normal(8, 7, n).round(),
        lambda n: random.poisson(2, n) * 1.0,
        lambda n: random.lognormal(3, 1, n).round(),
    ]
    alarms = [bool(number_codes(draw(n), {})) for draw in draws for n in (15, 40, 200) for _ in range(100)]
    assert np.mean(alarms) < 0.005


@pytest.mark.parametrize(
    ("model", "data"),
    [
        ("y ~ x", {}),
        ("x ~ y", {}),
        ("y ~ .", {}),
        ("y ~ poly(x, 2)", {}),
        ("y ~ I(x > 30)", {}),
        ("y ~ w", {"derive": {"z": "x / 12", "w": "z^2"}}),
        ("y ~ x", {"derive": {"x": "x / 12"}}),
        ("y ~ x", {"derive": {"flag": "x == -999"}}),
        ("y ~ g", {"filter": "x < 50"}),
        ({"formula": "y ~ g", "weights": "x^2"}, {}),
    ],
)
def test_a_code_is_refused_however_it_is_used(model, data):
    message = str(refusal(FILE, model, data))
    assert '"-999" in row 3' in message and "accept: [missing_code]" in message
    dataset = load(FILE, model, data | advice(message)["data"])
    assert -999 not in dataset.to_frame()["x"].tolist() and "missing_code" not in codes(dataset)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        ("y ~ g", {}),
        ("y ~ . - x", {}),
        ("y ~ x", {"filter": "x > 0"}),
        ({"formula": "y ~ x", "exclude": [3]}, {}),
        ("y ~ x", {"derive": {"x": "ifelse(x < 0, NA, x)"}}),
        ("y ~ z", {"derive": {"z": "ifelse(x == -999, 0, x)"}}),
        ("y ~ x", {"missing": ["4"]}),
    ],
)
def test_a_code_that_is_not_fitted_passes(model, data):
    assert "missing_code" not in codes(load(FILE, model, data))


def test_a_row_that_one_model_excludes_still_counts_in_another():
    assert "-999" in str(
        refusal(FILE, None, models={"a": {"formula": "y ~ x", "exclude": [3]}, "b": "x ~ g"})
    )


def test_an_accepted_code_keeps_its_notice():
    dataset = load(FILE, accept=["missing_code"])
    assert values(dataset, "x")[2] == -999 and "-999 in row 3" in dataset.notices[0].message
    assert codes(dataset) == ["missing_code"]


def test_the_advice_spares_a_real_99_in_another_column():
    content = "y,x\n99,1\n96,2\n90,3\n93,4\n85,99\n"
    dataset = load(content, "y ~ x", **advice(str(refusal(content, "y ~ x"))))
    assert (values(dataset, "y"), values(dataset, "x")) == ([99, 96, 90, 93, 85], [1, 2, 3, 4, None])


def test_the_advice_keeps_what_the_spec_lists_already():
    content = one_column("1", "2", "3", "-7", "-999")
    keys = advice(str(refusal(content, "y ~ x", {"missing": ["-7"]})))
    assert values(load(content, "y ~ x", **keys), "x") == [1, 2, 3, None, None]


@pytest.mark.parametrize("word", [".", "N/A", "n/a", "#N/A", "NULL", "NaN", "?", "#VALUE!"])
@pytest.mark.parametrize("write", ["to_csv", "to_stata", "to_parquet"])
def test_a_word_for_a_gap_is_no_level(word, write):
    file = written(getattr(pd.DataFrame({"y": [1, 2, 3], "x": ["a", word, "b"]}), write))
    message = str(refusal(file, "y ~ x"))
    assert f'"{word}" in row 2' in message
    assert values(load(file, "y ~ x", **advice(message)), "x") == ["a", None, "b"]
    assert values(load(file, "y ~ x", variables={"x": {"levels": ["a", "b", word]}}), "x")[1] == word


def test_na_does_not_become_a_level_when_the_list_replaces_it():
    assert '"NA" in row 2' in str(refusal(one_column("a", "NA", "b"), "y ~ x", {"missing": ["-9"]}))


def test_a_code_among_the_levels_of_a_declared_category():
    content = one_column("1", "2", "3", "-999")
    assert "-999" in str(refusal(content, "y ~ x", variables={"x": {"type": "category"}}))


def count_table(last):
    counts = [1, 2, 3, 4, 2, 3, 1, 5, last]
    return "y,x,n\n" + "".join(f"{row % 4},{row},{count}\n" for row, count in enumerate(counts))


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ ."])
@pytest.mark.parametrize("frequency", ["n", "N", "2 * (n + 1)", "twice"])
def test_a_large_frequency_is_a_count_and_a_negative_one_a_code(formula, frequency):
    model, data = {"formula": formula, "frequency": frequency}, {"derive": {"twice": "2 * n"}}
    for count in (99, 999):
        assert "missing_code" not in codes(load(count_table(count), model, data))
    assert '"-99" in row 9, which looks like a code' in str(refusal(count_table(-99), model, data))


@pytest.mark.parametrize("model", ["y ~ n", {"formula": "y ~ x", "frequency": "ifelse(n > 2, 2, 1)"}])
def test_a_column_that_is_no_frequency_keeps_its_codes(model):
    assert '"999" in row 9' in str(refusal(count_table(999), model))


@pytest.mark.parametrize(
    "model",
    [
        {"formula": "cbind(n, x) ~ y"},
        {"formula": "cbind(y, n - y) ~ x"},
        {"formula": "y ~ x", "weights": "n"},
        {"formula": "I(n / (n + x)) ~ y", "weights": "x + 1"},
        {"formula": "share ~ y", "weights": "x + 1"},
        {"formula": "y ~ x", "weights": "n", "family": "ordinal"},
    ],
)
def test_many_successes_or_trials_are_counts_and_negative_ones_codes(model):
    model, data = {"family": "logistic"} | model, {"derive": {"share": "n / (n + x)"}}
    for count in (99, 999):
        assert "missing_code" not in codes(load(count_table(count), model, data))
    assert '"-99" in row 9, which looks like a code' in str(refusal(count_table(-99), model, data))


def test_weights_that_count_nothing_keep_their_codes():
    model = {"formula": "y ~ x", "weights": "n"}
    assert '"999" in row 9' in str(refusal(count_table(999), model))
    assert '"999" in row 9' in str(refusal(count_table(999) + "1,9,2.5\n", model | {"family": "logistic"}))
    assert '"999" in row 9' in str(
        refusal(count_table(999), {"formula": "n ~ y", "weights": "x", "family": "ordinal"})
    )


def test_the_advice_spares_a_frequency_that_equals_a_code():
    content, model = count_table(999) + "1,999,2\n", {"formula": "y ~ x", "frequency": "n"}
    dataset = load(content, model, **advice(str(refusal(content, model))))
    assert (values(dataset, "n")[8], values(dataset, "x")[9]) == (999, None)
