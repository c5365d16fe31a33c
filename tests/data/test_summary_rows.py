import numpy as np
import pandas as pd
import pytest

from tests.data.helpers import CLEAN, ROWS, X, Y, assert_clean, codes, load, refusal, values, written

NAMED = "\n".join(["name,y,x,g", *(f"n{n},{row}" for n, row in enumerate(ROWS)), "Total,47.5,22,\n"])
DROP = {"totals": "drop"}
FORMATS = {
    "CSV": lambda frame: frame.to_csv(index=False),
    "workbook": lambda frame: written(frame.to_excel, engine="openpyxl", index=False),
    "data frame": lambda frame: frame,
}


def people(rows=36, seed=0):
    random = np.random.default_rng(seed)
    names = [f"p{row}" for row in range(rows)]
    y, x = random.normal(50, 8, rows).round(1), random.integers(20, 70, rows)
    return pd.DataFrame({"name": names, "y": y, "x": x})


def summary(frame, statistic, label=None, decimals=9):
    return pd.DataFrame([{"name": label, **frame[["y", "x"]].agg(statistic).round(decimals)}])


def assert_refused_and_then_dropped(content, frame, words):
    message = str(refusal(content, "y ~ x"))
    assert words in message and "totals: drop" in message
    dataset = load(content, "y ~ x", DROP | {"derive": {"c": "x - mean(x)"}})
    assert values(dataset, "y") == frame.y.tolist()
    assert values(dataset, "c") == pytest.approx((frame.x - frame.x.mean()).tolist())
    assert codes(dataset) == ["totals_row"]


@pytest.mark.parametrize("content", [NAMED, *(f"{CLEAN}47.5,{end}" for end in ("22,Total", "22,", "3.67,"))])
def test_a_whole_totals_row_is_refused_until_it_is_dropped_or_filtered_out(content):
    assert_refused_and_then_dropped(content, pd.DataFrame({"y": Y, "x": X}), "row 7")
    assert values(load(content, "y ~ x", {"filter": "y < 40"}), "x") == X


def test_one_with_gaps_is_left_out_with_a_notice():
    dataset = load(NAMED + "Mean,7.92,3.67,\n")
    assert_clean(dataset)
    assert "rows 7 and 8" in dataset.notices[0].message


def test_the_spec_can_keep_or_exclude_it():
    assert len(load(NAMED, "y ~ x", accept=["totals_row"])) == 7
    assert len(load(NAMED, {"formula": "y ~ x", "exclude": [7]})) == 7


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize(
    ("statistic", "label", "side"),
    [("sum", "Area {} Total", 1), ("sum", "Total, area {}", -1), ("mean", "Mean of {}", 1), ("sum", "", 1)],
)
def test_subtotals(save, statistic, label, side):
    frame, parts = people(), []
    for number, group in enumerate([frame[:12], frame[12:15], frame[15:]]):
        parts += [group, summary(group, statistic, label.format(number), 2)][::side]
    content = save(pd.concat([*parts, summary(frame, "sum", "Grand Total")], ignore_index=True))
    assert_refused_and_then_dropped(content, frame, label.format(0) or "row 13")


def test_a_filter_may_choose_the_subtotals_alone():
    rows = [f"m,{n},2\nf,{n + 3},{n}\nTotal,{2 * n + 3},{n + 2}\n" for n in range(1, 9)]
    content = "".join(["sex,y,x\n", *rows])
    assert "row 3" in str(refusal(content, "y ~ x"))
    assert len(load(content, "y ~ x", {"filter": 'sex == "Total"'})) == 8


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize("statistics", ["mean", "std", "mean std min max", "count sum median sem"])
@pytest.mark.parametrize("decimals", [1, 9])
def test_unlabelled_statistics_at_the_end(save, statistics, decimals):
    frame = people()
    rows = [summary(frame, statistic, None, decimals) for statistic in statistics.split()]
    assert_refused_and_then_dropped(save(pd.concat([frame, *rows], ignore_index=True)), frame, "row 37")


def test_means_are_found_in_a_table_of_numbers_alone():
    frame = people()
    content = pd.concat([frame, summary(frame, "mean", None, 2), summary(frame, "std", None, 2)])[["y", "x"]]
    assert_refused_and_then_dropped(content, frame, "mean")


@pytest.mark.parametrize("statistics", ["min max", "max min", "min max mean std", "min median max"])
def test_extremes_are_found_in_a_table_of_numbers_alone(statistics):
    frame = people()
    content = pd.concat([frame, *(summary(frame, each) for each in statistics.split())])[["y", "x"]]
    assert_refused_and_then_dropped(content.to_csv(index=False), frame, "row 37")


def test_extremes_that_chance_explains_are_data():
    frame = people()[["y", "x"]]
    ends = frame.agg(["min", "max"])
    ratings = pd.DataFrame([(y, x) for y in range(1, 6) for x in range(1, 6)] * 2, columns=["y", "x"])
    for parts in (
        [frame, ends[1:]],
        [frame, ends, frame[:1]],
        [frame, ends + 1],
        [ratings, ratings.agg(["min", "max"])],
    ):
        assert len(load(pd.concat(parts), "y ~ x", DROP)) == sum(map(len, parts))


def test_a_labelled_block_of_statistics():
    rows = [f"{name},{y},{x}" for name, y, x in zip("abcdef", Y, X, strict=True)]
    block = ["N,6,6", "Mean,7.92,3.67", "Median,7.8,3.5", "Std. Dev.,3.62,2.16", "Max,12.3,7"]
    content = "\n".join(["who is it,y,x", *rows, *block])
    assert_refused_and_then_dropped(content, pd.DataFrame({"y": Y, "x": X}), '"N"')


@pytest.mark.parametrize("place", [0, 4])
def test_a_total_above_or_among_the_rows_is_refused(place):
    rows = [f"{y},{x}" for y, x in zip(Y * 3, X * 3, strict=True)]
    rows.insert(place, "142.5,66")
    assert f"row {place + 1} " in str(refusal("\n".join(["y,x", *rows]), "y ~ x"))


def test_a_label_among_numbers_is_named():
    assert '"Total" in row 7' in str(refusal(CLEAN + "Total,22,a"))


@pytest.mark.parametrize("last", ["5,2,Total", "5,2,Average", "47.5,9,a", "8,4,a"])
def test_lookalikes_are_data(last):
    assert len(load(CLEAN + last, data=DROP)) == 7


def test_a_name_with_total_in_it_stays_among_subtotals():
    frame = people()
    frame.loc[30, "name"] = "Total Recall"
    groups = [frame[start : start + 12] for start in (0, 12, 24)]
    content = pd.concat([part for group in groups for part in (group, summary(group, "sum", "Subtotal"))])
    assert_refused_and_then_dropped(content, frame, "Subtotal")


def test_random_counts_and_ratings_are_never_taken_for_summaries():
    random = np.random.default_rng(3)
    for rows in random.integers(12, 60, 150):
        rating = random.choice(["poor", "average", "good"], rows)
        frame = pd.DataFrame({"g": rating, "y": random.integers(1, 6, rows), "x": random.poisson(2, rows)})
        assert len(load(frame, random.choice(["y ~ x", "y ~ g"]), DROP)) == rows


@pytest.mark.parametrize(("rows", "order"), [(250, ["name", "y", "x"]), (12, ["y", "x", "a", "b", "name"])])
def test_labels_are_found_far_down_or_far_to_the_right(rows, order):
    frame = people(2 * rows)
    parts = [
        part for group in (frame[:rows], frame[rows:]) for part in (group, summary(group, "mean", "Mean"))
    ]
    content = pd.concat(parts).assign(a=1, b=2)[order].to_csv(index=False)
    assert_refused_and_then_dropped(content, frame, '"Mean"')
