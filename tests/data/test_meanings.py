"""What cells mean, in every format. A refusal's advice is followed as it is printed."""

import datetime
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import yaml

from statspec.data.new_rows import new_rows
from tests.data.helpers import advice, codes, levels, load, one_column, refusal, values, written

R_FILE = Path(__file__).parent / "files" / "meanings.rds"
NUMBER = {"x": {"type": "number"}}
SCALE = ["Disagree", "Neutral", "Agree", "Strongly agree"]


def read(*cells, **keys):
    return values(load(one_column(*cells), "y ~ x", **keys), "x")


def refused(*cells, **keys):
    return str(refusal(one_column(*cells), "y ~ x", **keys))


def advised(*cells):
    return read(*cells, **advice(refused(*cells)))


def days(*texts):
    return [pd.Timestamp(text) for text in texts]


def frame_of(x):
    return pd.DataFrame({"y": np.ones(len(x)), "x": x})


def derived(content, expression, **keys):
    return values(load(content, "y ~ z", {"derive": {"z": expression}}, **keys), "z")


def not_derived(content, expression, **keys):
    return str(refusal(content, "y ~ z", {"derive": {"z": expression}}, **keys))


class TestWordsAsNumbers:
    answers = one_column("Agree", "Disagree", "Strongly agree")

    @pytest.mark.parametrize(
        "expression",
        ["as.numeric(x)", "as.integer(factor(x))", 'as.numeric(ifelse(y > 0, x, "Agree"))', "x > 'Agree'"],
    )
    def test_an_alphabetical_order_is_refused(self, expression):
        assert '"levels"' in not_derived(self.answers, expression)

    def test_a_baseline_is_no_order(self):
        assert '"levels"' in not_derived(
            self.answers, "as.numeric(x)", variables={"x": {"baseline": "Agree"}}
        )

    @pytest.mark.parametrize("expression", ["as.numeric(x)", "as.numeric(as.factor(x))"])
    def test_levels_hold_in_derive_and_keep_the_place_of_one_that_nobody_chose(self, expression):
        expected = [3, 1, 4] if expression == "as.numeric(x)" else [2, 1, 3]  # R's factor() drops it
        assert derived(self.answers, expression, variables={"x": {"levels": SCALE}}) == expected

    def test_the_advice_on_comparing_categories_keeps_the_right_rows(self):
        assert "as.numeric(x)" in str(refusal(self.answers, "y ~ x", {"filter": 'x > "Disagree"'}))
        kept = load(
            self.answers, "y ~ x", {"filter": "as.numeric(x) > 2"}, variables={"x": {"levels": SCALE}}
        )
        assert values(kept, "x") == ["Agree", "Strongly agree"]

    def test_a_stated_order_may_be_alphabetical(self):
        assert derived(one_column("b", "a"), "as.numeric(x)", variables={"x": {"levels": ["a", "b"]}}) == [
            2,
            1,
        ]
        assert derived(one_column("b", "a"), 'as.numeric(factor(x, levels = c("a", "b")))') == [2, 1]
        assert derived(R_FILE, "as.numeric(rank)") == [1, 3, 2, 1]
        assert '"levels"' in not_derived(R_FILE, "as.numeric(word)")
        assert derived(frame_of(pd.Categorical(SCALE, SCALE)), "as.numeric(x)") == [1, 2, 3, 4]

    def test_a_unit_is_pointed_to(self):
        weights = one_column("180 lb", "95 lb", "110.5lb")
        keys = advice(not_derived(weights, "as.numeric(x)"))
        assert derived(weights, "as.numeric(x)", **keys) == [180, 95, 110.5]
        assert '"80 kg" in row 2' in refused("180 lb", "80 kg", **keys)

    def test_many_measurements_are_no_category_but_a_few_doses_are(self):
        assert advised(*(f"{n} lb" for n in range(100, 120))) == list(range(100, 120))
        assert advised("1", "2", "12 kg") == [1, 2, 12]
        assert read("5 mg", "10 mg") == ["5 mg", "10 mg"]


class TestAmounts:
    @pytest.mark.parametrize(
        ("cells", "numbers"),
        [
            (["0.14", "37%", "0.9"], [0.14, 0.37, 0.9]),
            (["0.14", "2%", "1.2", "0.5"], [0.14, 0.02, 1.2, 0.5]),
            (["14", "37%", "90"], [14, 37, 90]),
            (["14%", "37%", "0"], [14, 37, 0]),
            (["$(3,000.00)", "($2.50)", "-$1", "$ -", "$4"], [-3000, -2.5, -1, 0, 4]),
            (["1.5", "(2.5)", "3.25-"], [1.5, -2.5, -3.25]),
        ],
    )
    def test_the_advice_gives_the_amounts(self, cells, numbers):
        assert advised(*cells) == numbers

    def test_a_true_minus_in_utf8_is_not_read_as_windows_text(self):
        rows = [f"{n}.11,2024-01-15,13.8%,{'−' * (n % 2)}{n}80.05,a" for n in range(1, 17)]
        dataset = load("\n".join(["y,day,rate,x,g", *rows]), "y ~ x")
        assert values(dataset, "x")[:2] == [-180.05, 280.05]

    def test_a_typed_percentage_in_a_workbook(self):
        book = written(frame_of([0.14, "37%", 0.9]).to_excel, index=False, engine="openpyxl")
        assert values(load(book, "y ~ x", **advice(str(refusal(book, "y ~ x")))), "x") == [0.14, 0.37, 0.9]

    @pytest.mark.parametrize("cells", [("0.4", "0.5%", "0.9"), ("1.2", "130%", "1.4"), ("$5", "€5")])
    def test_two_scales_are_refused(self, cells):
        assert f'"{cells[1]}" in row 2' in refused(*cells, variables=NUMBER)


class TestDates:
    @pytest.mark.parametrize(
        "cells", [("3/14/55", "3/14/86"), ("3/14/25", "3/14/70"), ("3/14/1915", "3/14/16"), ("14-Mar-40",)]
    )
    def test_a_century_in_doubt_is_refused(self, cells):
        assert "century" in refused(*cells)

    def test_the_advice_settles_the_century(self):
        assert advised("3/14/55", "2/29/04", "3/14/1850") == days("1955-03-14", "2004-02-29", "1850-03-14")
        assert read("3/14/55", variables={"x": {"earliest_year": 2000}}) == days("2055-03-14")
        assert read("12/31/95", "1/31/24") == days("1995-12-31", "2024-01-31")

    def test_as_date_does_not_guess_the_century(self):
        keys = advice(not_derived(one_column("55|03|14"), 'as.Date(x, "%y|%m|%d")'))
        assert read("55|03|14", **keys) == days("1955-03-14")

    def test_a_row_to_predict_does_not_guess_it_either(self):
        dataset = load(one_column("2023-01-31", "2024-01-31"), "y ~ x")
        assert values(new_rows(dataset, [{"x": "1/31/24"}], ["x"]), "x") == days("2024-01-31")
        with pytest.raises(Exception, match="2024-01-31"):
            new_rows(dataset, [{"x": "3/14/55"}], ["x"])

    def test_each_order_that_the_advice_offers_keeps_the_afternoon(self):
        cells = "01/02/03 3:00 PM", "04/05/06 4:00 PM"
        offered = re.findall(r"format: (\w+)", refused(*cells))
        firsts = [read(*cells, variables={"x": {"format": order}})[0] for order in offered]
        assert firsts == days("2003-02-01 15:00", "2003-01-02 15:00", "2001-02-03 15:00")

    @pytest.mark.parametrize(
        "cell",
        [
            "2024/01/31 3:45:12 PM EST",
            "2024/01/31 9:45:12 pm GMT+1",
            "2024/02/01 2:15:12 a.m. GMT+5:30",
            "2024/01/31 12:45:12\u202fPM GMT-8",
            "1/31/2024 20:45:12",
        ],
    )
    def test_timestamps_of_google_forms(self, cell):
        assert read(cell) == days("2024-01-31 20:45:12")

    def test_an_unknown_zone_must_be_the_only_one(self):
        assert read("2024/01/31 3:45:12 PM MEZ") == days("2024-01-31 15:45:12")
        cells = "2024/01/30 3:45:12 PM UTC", "2024/01/31 3:45:12 PM UTC", "2024/01/31 3:45:12 PM MEZ"
        assert "row 3" in refused(*cells)

    def test_serial_numbers(self):
        expected = days("2024-01-31", "2024-02-01 12:00", "2024-02-02")
        assert read("45322", "45323.5", "45324", variables={"x": {"type": "date"}}) == expected
        assert read("2024-01-31", "45323.5", "2024-02-02") == expected
        assert advised("45322", "45323.5", "2024-02-02") == expected
        assert read("45322", "45324") == [45322, 45324]
        assert "row 3" in refused("2024-01-31", "2024-02-01", "2024")

    def test_a_count_of_days_from_an_unknown_start_is_refused(self):
        keys = advice(refused("20162", variables={"x": {"type": "date"}}))
        assert read("20162", **keys) == days("1955-03-14")
        fix = re.search(r"write (as.Date\(.*?\))", not_derived(one_column("45322"), "as.Date(x)"))[1]
        assert derived(one_column("45322"), fix) == days("2024-01-31")
        assert derived(one_column("19753"), "as.Date(x)") == days("2024-01-31")

    @pytest.mark.parametrize("cell", ["45322", "20240131"])
    @pytest.mark.parametrize("name", ["Start date", "date_of_birth", "day"])
    def test_numbers_under_the_name_of_a_date(self, cell, name):
        content, model = f"y,{name}\n1,{cell}\n", f"y ~ `{name}`"
        keys = advice(str(refusal(content, model)))
        assert values(load(content, model, **keys), name) == days("2024-01-31")
        assert values(load(f"y,update\n1,{cell}\n", "y ~ update"), "update") == [float(cell)]


class TestDurations:
    @pytest.mark.parametrize(
        ("cells", "seconds"),
        [
            (["0:04:41", "25:00:00.5", "-0:01:00", "NA"], [281, 90000.5, -60, None]),
            (["59:30", "1:02:10"], [3570, 3730]),
            (["4:41.5", "5:00"], [281.5, 300]),
            (["0 days 00:04:41", "1 day, 1:00:00", "-1 days +23:59:00"], [281, 90000, -60]),
            (["1h 30m", "45m", "2 min 5 s"], [5400, 2700, 125]),
        ],
    )
    def test_the_cells_settle_it(self, cells, seconds):
        assert read(*cells) == seconds

    def test_two_parts_are_in_doubt(self):
        assert "duration" in refused("4:41", "8:00:00")
        assert advised("4:41", "12:00") == [281, 720]
        assert read("4:30", variables={"x": {"format": "h:mm", "unit": "hours"}}) == [4.5]
        assert read("4:30", variables={"x": {"type": "category"}}) == ["4:30"]
        assert '"DNF" in row 3' in refused("0:04:41", "0:05:00", "DNF")

    @pytest.mark.parametrize("form", ["frame", "parquet", "workbook", "spss"])
    def test_typed_files(self, form, tmp_path):
        content = frame_of(pd.to_timedelta([270, 90_000], unit="s"))
        if form == "parquet":
            content = written(content.to_parquet)
        elif form == "workbook":
            import openpyxl

            book = openpyxl.Workbook()
            for row in [["y", "x"], [1, datetime.time(0, 4, 30)], [1, datetime.timedelta(hours=25)]]:
                book.active.append(row)
            content = written(book.save)
        elif form == "spss":
            content = tmp_path / "t.sav"
            pyreadstat.write_sav(frame_of([270, 90_000]), content, variable_format={"x": "TIME8"})
        dataset = load(content, "y ~ x")
        assert values(dataset, "x") == [270, 90_000] and "in seconds" in dataset.notices[0].message
        stated = load(content, "y ~ x", variables={"x": {"unit": "minutes"}})
        assert values(stated, "x") == [4.5, 1500] and not codes(stated)
        assert "cannot be counted" in str(refusal(content, "y ~ x", variables={"x": {"unit": "laps"}}))


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
class TestValueLabels:
    @pytest.fixture
    def saved(self, write, tmp_path):
        def save(x, labels):
            write(frame_of(x), tmp_path / "t", variable_value_labels={"x": labels})
            return tmp_path / "t"

        return save

    def test_labels_on_the_ends_leave_a_number(self, saved):
        file = saved([0, 0, 10, 10, 4], {0: "None at all", 10: "Complete"})
        assert values(load(file, "y ~ x"), "x") == [0, 0, 10, 10, 4]
        category = load(file, "y ~ x", variables={"x": {"type": "category"}})
        assert levels(category, "x") == ["None at all", "4", "Complete"]

    def test_two_codes_with_one_label(self, saved):
        file = saved([1, 2, 3], {1: "Red", 2: "Other", 3: "Other"})
        assert levels(load(file, "y ~ x"), "x") == ["Red", "Other (2)", "Other (3)"]

    def test_a_code_labelled_as_no_answer_is_not_fitted_as_a_number(self, saved):
        file = saved([1, 5, 6, 7, 8], {1: "Low", 7: "High", 8: "Don't know"})
        keys = advice(str(refusal(file, "y ~ x")))
        assert values(load(file, "y ~ x", **keys), "x") == [1, 5, 6, 7, None]

    def test_positions_stand_for_codes_only_if_none_is_skipped(self, saved):
        labels = dict(enumerate(SCALE, 1))
        assert derived(saved([1, 2, 3], labels), "as.numeric(x)") == [1, 2, 3]
        assert '"levels"' in not_derived(saved([1, 3, 4], labels), "as.numeric(x)")


def test_a_stata_year_is_a_number():
    content = frame_of(pd.to_datetime(["2001", "2002", None]))
    file = written(content.to_stata, convert_dates={"x": "ty"}, write_index=False)
    assert values(load(file, "y ~ x"), "x") == [2001, 2002, None]


@pytest.mark.parametrize("write", ["to_stata", "to_parquet"])
def test_single_precision_gives_the_decimals_that_were_typed(write):
    random = np.random.default_rng(1)
    parts = zip(random.integers(-(10**6), 10**6, 500), random.integers(-12, 1, 500), strict=True)
    typed = [0.3, 0.0, 1234.567, *(float(f"{digits}e{power}") for digits, power in parts)]
    file = written(getattr(frame_of(np.float32(typed)), write))
    assert values(load(file, "y ~ x"), "x") == typed


def test_r_classes():
    dataset = load(R_FILE, "y ~ .", variables={"key": {"type": "category"}})
    assert values(dataset, "listed") == [1, None, 2, 3]
    assert values(dataset, "ranged") == ["yes", "no", None, None]
    assert values(dataset, "coded") == ["m", None, "f", "m"]
    assert values(dataset, "big") == [3e9, None, -1, -5]
    assert values(dataset, "key") == ["9007199254740992", "9007199254740993", "1", "2"]
    assert values(dataset, "wait") == [1.5, None, 90, 2]
    assert values(dataset, "lap") == [281, 90_000, 0.5, None]


def test_keys_that_imply_two_types_are_refused():
    with pytest.raises(ValueError, match="makes it a date"):
        read("1", variables=yaml.safe_load("x: {type: number, format: dmy}"))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5", "３６．５", "－２"], [1.5, 36.5, -2]),
        (["１．５", "１，２００．２５", "＋３"], [1.5, 1200.25, 3]),
        (["1.5", "–2.5", "‑3"], [1.5, -2.5, -3]),
    ],
)
def test_full_width_numbers_and_dashes_for_a_minus_are_read(cells, numbers):
    assert read(*cells) == numbers


def test_full_width_signs_are_dropped_as_advised():
    assert advised("￥１２０", "（￥３０）", "¥45") == [120, -30, 45]


def test_full_width_levels_stay_as_written():
    assert read("Ａ組", "１８－２４", "Ｂ組") == ["Ａ組", "１８－２４", "Ｂ組"]


@pytest.mark.parametrize("cell", ["<5", "<0.9", "~36", "90+", "36½", "36²", "1.2k", "3M"])
def test_no_advice_drops_or_rescales_a_value(cell):
    message = refused("900", "850", cell, "700")
    assert "row 3" in message and "missing: [" not in message and "unit:" not in message


def test_thousands_throughout_are_a_unit():
    assert advised(*(f"{size}k" for size in range(-8, 7))) == list(range(-8, 7))


@pytest.mark.parametrize("form", ["5'{}\"", "5 ft {} in", "${}K", "<{}", "{} 1/2", "1:{:02} PM"])
def test_many_amounts_in_an_odd_form_are_not_taken_for_levels(form):
    cells = [form.format(size) for size in range(1, 14)]
    assert "not written as a plain number" in refused(*cells)
    assert advised(*cells) == cells and read(*cells[:12]) == cells[:12]


def test_a_single_minus_888_among_ages_is_a_code():
    ages = [str(age) for age in range(21, 60, 3)]
    assert advised(*ages, "-888") == [*range(21, 60, 3), None]


@pytest.mark.parametrize("marker", ["0000-00-00", "99/99/9999"])
def test_a_marker_among_dates_is_missing_as_advised(marker):
    assert advised("2024-01-30", "2024-01-31", marker) == [*pd.date_range("2024-01-30", periods=2), None]


@pytest.mark.parametrize("cells", [("1st", "2nd", "3rd"), ("180 lb", "80 kg", "170 lb")])
def test_as_numeric_advises_no_unit_that_only_some_cells_have(cells):
    message = str(refusal(one_column(*cells), "y ~ z", data={"derive": {"z": "as.numeric(x)"}}))
    assert "different scales" in message and "unit:" not in message
