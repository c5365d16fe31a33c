import hashlib
import pickle

import pytest

from statspec.data.new_rows import new_rows
from statspec.problems import InputError
from tests.data.helpers import CLEAN, X, Y, levels, load, refusal, values


def keys(error):
    return [problem.key for problem in error.problems]


def test_derive_runs_in_order_and_filter_after_it():
    data = {"derive": {"x": "x * 2", "z": "x + 1"}, "filter": "z > 5"}
    dataset = load(CLEAN.replace("8.2,4", "8.2,NA"), "y ~ .", data)
    assert values(dataset, "z") == [7, 11, 15]
    assert (dataset.row_numbers.tolist(), dataset.rows_read) == ([3, 5, 6], 6)
    assert "removed 3 rows, 1 of them because" in dataset.notices[0].message
    assert dataset.dot_columns == ("y", "x", "g", "z")
    assert dataset.to_frame().to_dict("list") == {
        "y": [7.4, 11.6, 12.3],
        "x": [3, 5, 7],
        "g": ["a", "a", "b"],
    }


def test_a_header_in_capitals_is_replaced_not_doubled():
    dataset = load(CLEAN.replace("y,x,g", "Y,X,G"), "y ~ .", {"derive": {"x": "x - 1"}})
    assert dataset.dot_columns == ("y", "x", "G")


def test_names_in_both_cases_stay_apart():
    dataset = load(CLEAN.replace("y,x,g", "X,x,g"), "X ~ x", variables={"x": {"type": "category"}})
    assert (values(dataset, "X"), levels(dataset, "x")[0]) == (Y, "1")


@pytest.mark.parametrize(("text", "words"), [("x", "condition"), ("x > 99", "no rows"), ("x >", "")])
def test_bad_filters(text, words):
    error = refusal(CLEAN, data={"filter": text})
    assert keys(error) == [("data", "filter")] and words in str(error)


def test_problems_come_together_each_once_and_at_its_key():
    error = refusal(
        CLEAN.replace("7.4", "n.d."),
        {"formula": "y ~ xx + z", "weights": "1 / y", "cluster": "gg"},
        {"derive": {"z": "log(xxx)", "w": "z + 1"}, "id": "nam"},
        variables={"h": {"unit": "m"}, "g": {"baseline": "aa"}},
        questions=[{"id": "1", "explore": {"columns": ["x", "k"]}}],
        for_each="site",
    )
    assert sorted(keys(error), key=str) == [
        ("data", "derive", "z"),
        ("data", "id"),
        ("for_each", "column"),
        ("model", "cluster"),
        ("model", "formula"),
        ("model", "formula"),
        ("questions", 0, "explore", "columns", 1),
        ("variables", "g", "baseline"),
        ("variables", "h"),
    ]


def test_levels_and_baseline():
    assert levels(load(CLEAN, variables={"g": {"baseline": "b"}}), "g") == ["b", "a"]
    assert levels(load(CLEAN, variables={"g": {"levels": ["b", "c", "a"]}}), "g") == ["b", "c", "a"]
    assert 'no level "c"' in str(refusal(CLEAN, variables={"g": {"levels": list("abc"), "baseline": "c"}}))
    assert levels(load(CLEAN, variables={"x": {"baseline": "3.0"}}), "x")[:2] == ["3", "1"]
    derived = load(CLEAN, "y ~ z", {"derive": {"z": "x %% 2"}}, variables={"z": {"baseline": "1"}})
    assert levels(derived, "z") == ["1", "0"]


def test_a_value_outside_the_levels_is_refused_unless_filtered_out():
    variables = {"g": {"levels": ["a", "bb"]}}
    message = str(refusal(CLEAN, variables=variables))
    assert 'Did you mean "b"?' in message and 'lacks "b"' in message and "row 2" in message
    assert values(load(CLEAN, data={"filter": 'g == "a"'}, variables=variables), "g") == ["a"] * 3


def test_a_declared_category_can_still_be_compared_or_recoded():
    assert len(load(CLEAN, data={"filter": "x > 4"}, variables={"x": {"type": "category"}})) == 2
    recoded = load(
        CLEAN, data={"derive": {"x": 'ifelse(x > 4, "hi", "lo")'}}, variables={"x": {"baseline": "lo"}}
    )
    assert levels(recoded, "x") == ["lo", "hi"]


def test_ids_stay_as_written_and_never_fail():
    content = "id,y,x\n007,1,2\n8,2,3\nx9,3,5\n,4,4\n"
    dataset = load(content, "y ~ .", {"id": "id"})
    assert dataset.take([3, 0]).ids([0, 1]) == ["", "007"]
    assert dataset.dot_columns == ("y", "x")
    assert dataset.sha256 == hashlib.sha256(content.encode()).hexdigest()
    assert load(CLEAN).ids([0]) is None


class TestNewRows:
    def dataset(self):
        derive = {"c": "x - mean(x)", "s": "scale(c)", "y": "y * 2"}
        return pickle.loads(pickle.dumps(load(CLEAN, "y ~ s + g", {"derive": derive, "filter": "x > 1"})))

    def test_a_derived_column_is_given_or_computed_as_in_the_data(self):
        rows = new_rows(self.dataset(), [{"x": "4", "g": "b"}, {"c": "1", "g": "a"}], ["c", "g"])
        assert values(rows, "c") == [4 - sum(X) / 6, 1]
        assert values(rows, "g") == ["b", "a"]
        dataset = self.dataset()
        assert values(new_rows(dataset, [{"x": "2"}], ["s"]), "s") == values(dataset, "s")[:1]

    @pytest.mark.parametrize(
        ("row", "words"),
        [
            ({"g": "a"}, 'no value for "c"'),
            ({"x": "1", "g": "aa"}, 'Did you mean "a"?'),
            ({"x": "one", "g": "a"}, "must be a number"),
            ({"xx": "1", "g": "a"}, 'Did you mean "x"?'),
        ],
    )
    def test_bad_rows(self, row, words):
        with pytest.raises(InputError, match=words):
            new_rows(self.dataset(), [row], ["c", "g"])


class TestHabitsFromR:
    def test_the_number_of_a_factor_made_on_the_spot_is_its_position(self):
        derive = {"place": "as.numeric(factor(x))", "same": "as.numeric(as.character(factor(x)))"}
        dataset = load(CLEAN, "y ~ place + same", {"derive": derive})
        assert (values(dataset, "place"), values(dataset, "same")) == ([1, 2, 3, 4, 5, 6], X)

    def test_breaks_of_a_given_number(self):
        dataset = load(CLEAN, "y ~ k", {"derive": {"k": "cut(x, seq(0, 8, length.out = 3))"}})
        assert levels(dataset, "k") == ["(0,4]", "(4,8]"]

    @pytest.mark.parametrize(("condition", "fix"), [("g == b", 'quotes: "b"'), ('g != ""', "is.na(g)")])
    def test_a_filter_is_refused_with_its_fix(self, condition, fix):
        assert fix in str(refusal(CLEAN, data={"filter": condition}))

    def test_a_column_that_one_model_removes_is_still_checked_for_another(self):
        content = CLEAN.replace("7.4,3", "7.4,three")
        assert len(load(content, "y ~ . - x")) == 6
        assert '"three"' in str(refusal(content, None, models={"a": "y ~ . - x", "b": "y ~ ."}))
