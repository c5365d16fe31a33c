import csv
import gzip
import io
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statspec import limits
from statspec.data import Request, Source, read_table, source
from statspec.parallel import working_with
from statspec.problems import InputError
from statspec.spec import DataSpec
from tests.data.helpers import CLEAN, ROWS, assert_clean, codes, levels, load, refusal, values

NAMED = list(zip("pqrstu", ROWS, strict=True))
ORDINARY = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "bars": CLEAN.replace(",", " | "),
    "aligned": CLEAN.replace(",", " \t  ").replace("\n", "  \n  "),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title that names the columns": "y against x and g\n\n" + CLEAN,
    "metadata": "Exported,2024-01-01,\ny,grams,\n,,\n" + CLEAN,
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "blank rows": CLEAN.replace("b\n", "b\n\n , ,\n  \n,,,,,\n"),
    "padding": CLEAN.replace(",", "\xa0, "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": "y,x,g\n" + "".join(f"{row},\n" for row in ROWS),
    "trailing separator in the header": CLEAN.replace("g\n", "g,\n"),
    "capitals": CLEAN.replace("y,x,g", "Y,X,G"),
    "short header": "y,x,g\n" + "".join(f"{name},{row}\n" for name, row in NAMED),
    "empty first name": '"",y,x,g\n' + "".join(f"{name},{row}\n" for name, row in NAMED),
    "units": CLEAN.replace("g\n", "g\nkg,(m),\n"),
    "footer": CLEAN + "\nSource: the yearbook,,\n* provisional\n",
    "Markdown": "|y|x|g|\n|---|---|---|\n" + "".join(f"|{row.replace(',', '|')}|\n" for row in ROWS),
    "bad unused columns": "y,x,g,u,u\n" + "".join(f'{row},{row[:3]}?,"1,2"\n' for row in ROWS),
    "unused notes left off": CLEAN.replace("g\n", "g,note\n").replace("2,b", "2,b,wet"),
    "end-of-file mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_file_reads_as_the_clean_one(name):
    assert_clean(load(ORDINARY[name]))


@pytest.mark.parametrize("name", ORDINARY)
def test_a_typo_still_finds_the_layout(name):
    assert 'Did you mean "x"?' in str(refusal(ORDINARY[name], "y ~ xx")).replace('"X"', '"x"')


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("7.4", "7,4"), "line 4 of t.csv has 4 cells"),
        (CLEAN.replace("3.1", "3,1"), "line 2 of t.csv has 4 cells"),
        (CLEAN.replace(".", ","), "line 2 of t.csv has 4 cells"),
        (CLEAN.replace("7.4,3,a", "7.4,3"), "line 4 of t.csv has 2 cells"),
        (CLEAN.replace("7.4,3", "7.4").replace(",", " "), "line 4 of t.csv has 2 cells"),
        (CLEAN.replace("3,a", '3,"a'), "line 4 of t.csv opens a quotation mark"),
        (CLEAN + CLEAN, "repeated on line 8"),
        (CLEAN.replace("y,x,g", "y,x,x"), "`x...2` or `x...3`"),
        ("", "t.csv is empty"),
        ("y,x,g\n", "no rows"),
        ("<!DOCTYPE html><p>", "a web page"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:30], "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"y,x,g\n1,2,\x81\x8d\x90", '"encoding"'),
    ],
)
def test_a_refusal_names_the_cause(content, words):
    assert words in str(refusal(content))


def test_a_file_cut_short_is_refused_even_in_an_unused_column():
    assert "line 7" in str(refusal(CLEAN[:-3], "y ~ x"))


def test_the_keys_override_what_is_found():
    assert_clean(load(CLEAN.replace("3.1", "0") + CLEAN, data={"header_row": 8}))
    assert_clean(load(CLEAN.replace(",", "~"), data={"delimiter": "~"}))
    content = CLEAN.replace("a", "東京").encode("shift_jis")
    assert levels(load(content, data={"encoding": "shift_jis"}), "g") == ["b", "東京"]
    for key, value in [("encoding", "rot13"), ("delimiter", "::"), ("header_row", 99), ("sha256", "0" * 64)]:
        assert refusal(CLEAN, data={key: value}).problems[0].key == ("data", key)


def test_the_report_is_told_how_the_file_was_read():
    dataset = load(("Title\n" + CLEAN.replace(",", ";").replace(".", ",").replace("a", "é")).encode("cp1252"))
    for words in ("Windows-1252", "semicolons", "line 2", "decimal mark is a comma"):
        assert words in dataset.reading
    assert codes(load(ORDINARY["units"])) == ["units_row"]
    assert codes(load(ORDINARY["footer"])) == ["footer"]


@pytest.mark.parametrize("name", ["short header", "empty first name"])
def test_row_names_label_rows_and_stay_out_of_the_dot(name):
    dataset = load(ORDINARY[name], "y ~ .")
    assert dataset.dot_columns == ("y", "x", "g")
    assert dataset.ids([1]) == ["q"]


def test_a_row_of_missing_values_is_not_blank():
    assert load(CLEAN.replace(ROWS[1], "NA,NA,NA\n,,")).rows_read == 6


def test_a_single_column_of_names_is_not_split():
    table = read_table(
        Source("t.csv", b"name\nAda Lovelace\nAlan Turing\nEmmy Noether\n"), Request(DataSpec(path="t"))
    )
    assert table.column("name").tolist() == ["Ada Lovelace", "Alan Turing", "Emmy Noether"]


@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.none() | st.integers(-(10**15), 10**15),
            st.sampled_from(["None", "a,b", 'say "hi"', "x;y|z", "León", "two words", "<b>", "it's", None]),
        ),
        max_size=4,
    ),
    delimiter=st.sampled_from(",;\t| "),
    mark=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.booleans(),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_a_table_in_any_dialect_reads_back(rows, delimiter, mark, encoding, line_end, quoting, title, pack):
    rows = [(0.5, 1, "first"), *rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerows([["Yields"], []] * title + [["y", "x", "g"]])
    writer.writerows([repr(y).replace(".", mark), "NA" if x is None else x, g or "NA"] for y, x, g in rows)
    dataset = load(pack(text.getvalue().encode(encoding)))
    assert list(zip(*(values(dataset, name) for name in "yxg"), strict=True)) == rows


@given(st.lists(st.tuples(st.integers(0, 80), st.sampled_from([*',;\t "\n\r\0-e.é', ""])), max_size=8))
def test_a_mangled_file_is_read_or_refused(edits):
    text = list(CLEAN)
    for place, character in edits:
        text[place % len(text)] = character
    try:
        dataset = load("".join(text), "y ~ .")
    except InputError as error:
        assert error.problems[0].key
    else:
        assert len(dataset.column("y")) == len(dataset) > 0


class TestManyBlocks:
    numbers = np.random.default_rng(1).normal(size=1500).tolist()

    @pytest.fixture(autouse=True)
    def small_blocks(self, monkeypatch):
        monkeypatch.setattr(source, "CHUNK_BYTES", 2048)

    def file(self, last=""):
        rows = (f'{y!r},{n},"g\n{n // 400}"\r\n' for n, y in enumerate(self.numbers))
        return "y,x,g\r\n" + "".join(rows) + last

    @pytest.mark.parametrize(("encoding", "threads"), [("utf-8", 1), ("cp1252", 2), ("utf-16", 2)])
    def test_every_digit_and_level_arrives(self, encoding, threads):
        with working_with(threads):
            dataset = load(self.file("0,0,é").encode(encoding))
        assert values(dataset, "y") == [*self.numbers, 0]
        assert values(dataset, "g") == [*(f"g {n // 400}" for n in range(1500)), "é"]

    def test_late_faults_are_placed(self):
        assert "line 3002 " in str(refusal(self.file("1,2,3,4")))
        assert '"oops" in row 1501' in str(refusal(self.file("1,oops,a")))

    def test_a_late_decimal_comma_settles_the_mark(self):
        dataset = load("y;x\n" + "1;2\n" * 900 + "1.234;0,5\n", "y ~ x")
        assert (values(dataset, "y")[-1], values(dataset, "x")[-1]) == (1234, 0.5)


def test_limits_stop_a_file_before_it_is_kept(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    monkeypatch.setattr(limits, "DATA_LINE_BYTES", 2**20)
    assert "limit" in str(refusal(gzip.compress(b"y,x,g\n" + b"1,1,a\n" * 10**6)))
    assert "limit" in str(refusal(b"y" * 2**23))
    assert "limit" in str(refusal("y," * 30_000))


def test_pyarrow_changes_nothing():
    script = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *more: None if name == "pyarrow" else find(name, *more)
from tests.data.helpers import *
assert_clean(load(CLEAN))
assert values(load(one_column("31 Jan 2024"), "y ~ x"), "x")[0].day == 31
assert levels(load(open("tests/data/files/plots.rds", "rb").read(), "y ~ town"), "town")[0] == "León"
assert '".[parquet]"' in str(refusal(b"PAR1\\x15"))
"""
    root = __file__.rsplit("tests", 1)[0]
    assert subprocess.run([sys.executable, "-c", script], cwd=root, check=False).returncode == 0


def test_a_file_without_a_final_line_end_is_judged_whole():
    assert values(load("y\tx\n1\t1.234\n2\t5,5", "y ~ x"), "x") == [1234, 5.5]


def test_a_quoted_delimiter_does_not_hide_a_short_row():
    assert "line 4" in str(refusal(CLEAN.replace("7.4,3,a", "7.4,3").replace("1,a", '1,"a,c"')))


def test_a_file_past_the_limit_is_not_even_hashed(tmp_path, monkeypatch):
    monkeypatch.setattr("statspec.limits.DATA_BYTES", 10)
    (tmp_path / "t.csv").write_text(CLEAN)
    with pytest.raises(InputError, match="too large"):
        _ = Source("t.csv", tmp_path / "t.csv").sha256


@pytest.mark.parametrize("word", ["lost", "n/a", "-"])
def test_a_first_row_of_one_word_is_not_taken_for_units(word):
    assert f'"{word}"' in str(refusal(CLEAN.replace("g\n", f"g\n{word},{word},\n")))


def test_one_column_with_decimal_commas():
    assert values(load("y\n1,5\n2,25\n3\n", "y ~ 1", {"decimal": ","}), "y") == [1.5, 2.25, 3]


@pytest.mark.parametrize("note", ['"tall', '"'])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("second", [3, 6])
def test_two_stray_quotation_marks_do_not_hide_the_rows_between(note, line_end, second):
    lines = [f"{row},{note if place in (2, second) else 'ok'}" for place, row in enumerate(CLEAN.split())]
    assert "line 3 of t.csv opens a quotation mark" in str(refusal(line_end.join(lines)))


def test_a_cell_may_run_over_lines():
    assert_clean(
        load("y,x,g,note\n" + "".join(f'{row},"tall\nand thin, 2, 3, or 4"\n' for row in CLEAN.split()[1:]))
    )
