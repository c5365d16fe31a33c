import pandas as pd
import pytest

from tests.data.helpers import levels, load, one_column, refusal, values


def read(*cells, delimiter="\t", **keys):
    return values(load(one_column(*cells, delimiter=delimiter), "y ~ x", **keys), "x")


def refused(*cells, delimiter="\t", **keys):
    return str(refusal(one_column(*cells, delimiter=delimiter), "y ~ x", **keys))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "5.5"], [1234, 5.5]),
        (["1,234", "5,5"], [1.234, 5.5]),
        (["1.234", "5,5"], [1234, 5.5]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["1.234", "1.000.000"], [1234, 1e6]),
        (["1,234", "0,123"], [1.234, 0.123]),
        (["1\u202f234,5", "−2"], [1234.5, -2]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        ([".5", "+1E3", "NaN", "NA", ""], [0.5, 1000, None, None, None]),
        (["01", "99999999999999999999"], [1, 1e20]),
    ],
)
def test_numbers(cells, numbers):
    assert read(*cells) == numbers


def test_doubt_about_the_decimal_mark_is_refused_until_the_spec_settles_it():
    assert '"1,234" in row 2' in refused("12", "1,234")
    assert "decimal" in refused("12", "1.234", delimiter=";")
    assert "decimal" in str(refusal("y\tx\n1.5\t2,5\n", "y ~ x"))
    assert "decimal" in refused("1.5", "2.5", "3,5")
    assert read("12", "1,234", data={"decimal": "."}) == [12, 1234]
    assert read("12", "1,234", data={"decimal": ","}) == [12, 1.234]


def test_an_unused_column_can_show_the_decimal_mark():
    assert values(load("y;x;u\n1;1,234;0,5\n", "y ~ x"), "x") == [1.234]


@pytest.mark.parametrize("word", ["n.d.?", "-", "#DIV/0!", "Inf", "-Inf", "TRUE", "<0.5"])
def test_a_word_among_numbers_is_refused_with_the_keys_that_settle_it(word):
    message = refused("1", "2", word)
    assert f'"{word}" in row 3' in message and "missing" in message and "type: category" in message
    assert read("1", "2", word, data={"missing": [word]}) == [1, 2, None]
    kept = read("1", "2", word, variables={"x": {"type": "category"}}, accept=["missing_code"])
    assert kept == ["1", "2", word]


def test_numbers_among_many_placeholders_are_no_category():
    assert '"n/a" in row 1' in refused("n/a", "n/a", "1.5")


def test_a_sign_is_dropped_only_from_a_declared_number():
    assert "type: number" in refused("$1,200.50", "$3")
    assert read("$1,200.50", "3 $", variables={"x": {"type": "number"}}) == [1200.5, 3]


def test_missing_replaces_the_default_and_matches_by_value():
    assert read("-9999.0", "-9999", "1", data={"missing": ["-9999"]}) == [None, None, 1]
    assert read("-9999,0", "1 000,5", data={"missing": ["-9999"]}) == [None, 1000.5]
    assert read("NA", "EU", "", data={"missing": []}) == ["NA", "EU", None]


def test_text():
    assert read("None", "Na", "ND", "-") == ["None", "Na", "ND", "-"]
    assert read("Leo\u0301n", " León\u200b", "a\x1b[0m", "b\0") == ["León", "León", "a\\x1b[0m", "b"]


def test_truth_values():
    assert read("TRUE", "false", "NA") == [True, False, None]
    assert read("T", "F") == [True, False]
    assert read("F", "F") == ["F", "F"]


def test_level_order_and_codes():
    assert levels(load(one_column("b", "C", "a"), "y ~ x"), "x") == ["a", "b", "C"]
    declared = load(one_column("10", "01", "2.50"), "y ~ x", variables={"x": {"type": "category"}})
    assert levels(declared, "x") == ["01", "2.50", "10"]


def test_levels_that_differ_only_by_case():
    message = refused("Male", "Male", "male")
    assert '"Male" and, in row 3, "male"' in message and "levels" in message
    assert read("AA", "Aa", variables={"x": {"levels": ["AA", "Aa"]}}) == ["AA", "Aa"]
    merge = {"derive": {"x": 'ifelse(x == "male", "Male", x)'}}
    assert read("Male", "male", data=merge) == ["Male", "Male"]
    assert '"f"' in refused("Male", "male", "F", "f", data=merge)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-02-03"],
        ["2024/1/31", "2024/2/3"],
        ["31/01/2024", "03/02/2024"],
        ["1/31/24", "2/3/24"],
        ["31.01.2024", "3.2.2024"],
        ["31-Jan-24", "3 February 2024"],
        ["31jan2024", "03FEB2024"],
        ["January 31st, 2024", "Feb 3, 2024"],
        ["2024-01-31T01:00:00+01:00", "2024-02-03 00:00:00 UTC"],
        ["1/31/2024 12:00 AM", "2/3/2024 0:00"],
    ],
)
def test_dates(cells):
    assert read(*cells, "NA") == [pd.Timestamp(2024, 1, 31), pd.Timestamp(2024, 2, 3), None]


def test_dates_in_doubt_matter_only_when_used():
    cells = "01/02/2024", "03/04/2024"
    assert "format: dmy" in refused(*cells)
    assert read(*cells, data={"derive": {"x": 'as.Date(x, "%d/%m/%Y")'}})[0] == pd.Timestamp(2024, 2, 1)
    assert len(load(one_column(*cells), "y ~ . - x")) == 2


@pytest.mark.parametrize("keys", [{}, {"type": "date"}, {"format": "dmy"}, {"format": "mdy"}])
@pytest.mark.parametrize("others", [[], ["01/02/2024"], ["14/01/2024"] * 2, ["01/15/2024"] * 2])
def test_dates_in_both_orders_are_shown_by_one_of_each(keys, others):
    message = refused("01/25/2024", "13/01/2024", *others, variables={"x": keys})
    assert '"13/01/2024" in row 2' in message
    assert 'the month cannot come first, and "01/25/2024" in row 1, where the day cannot' in message


@pytest.mark.parametrize("cells", [["13/01/2024", "14/01/2024"], ["01/02/2024", "01/25/2024"]])
def test_a_stray_cell_is_no_second_order_of_dates(cells):
    assert '"31/31/2024" in row 3, which is not a date' in refused(*cells, "31/31/2024")


DAYS = pd.date_range("2019-01-03", periods=14, freq="33D")


@pytest.mark.parametrize("form", ["%A, %B %d, %Y", "%a %d/%m/%Y", "%d. %m. %Y", "%d. %b %Y", "%d.%m.%Y."])
def test_long_dates(form):
    assert read(*DAYS.strftime(form)) == list(DAYS)


@pytest.mark.parametrize("form", ["%b-%y", "%Y-%b-%d", "%d%b%Y:%H:%M", "%d.%m.%Y %H.%M"])
def test_many_dates_in_an_unusual_form_are_no_category(form):
    cells = DAYS.strftime(form)
    assert "format: " in refused(*cells)
    dates = read(*cells, data={"derive": {"x": f'as.Date(x, "{form}")'}})
    assert [date.strftime(form) for date in dates] == list(cells)
    assert read(*cells, variables={"x": {"format": form}}) == dates
    assert read(*cells, variables={"x": {"type": "category"}}) == list(cells)


def test_a_bad_date_is_named():
    assert '"2024-02-30" in row 3' in refused("2024-01-31", "2024-02-03", "2024-02-30")
    assert "row 3" in refused("31/01/2024", "30/01/2024", "01/29/2024")


def test_codes_are_dates_only_when_declared():
    assert read("2010-11", "2011-12") == ["2010-11", "2011-12"]
    assert read("20240131", variables={"x": {"type": "date"}}) == [pd.Timestamp(2024, 1, 31)]
