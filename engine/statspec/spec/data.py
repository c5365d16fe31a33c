"""The keys that describe data: the file, its split and its variables."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from statspec import limits
from statspec.spec.options import Count, Many, Name, Options, Probability, option, spellings

Sha256 = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]
Seed = Annotated[int, Field(ge=-(2**31), le=2**32 - 1)]

READING_KEYS = ("delimiter", "decimal", "encoding", "header_row", "sheet", "object")


class SplitSpec(Options):
    """Give either `train` or `test`. Only `validate` and `classify` see the test rows."""

    shorthand = "train"

    train: Probability | None = option(
        None, "The share of the rows, or of the clusters, to draw for fitting.", 0.8
    )
    test: Name | None = option(None, "Hold out the rows where this is true.", "year == 2009")

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.train is None) == (self.test is None):
            raise ValueError(
                '"split" takes a share, such as 0.8, or a condition, as in {test: year == 2024}.'
            )
        return self


class DataSpec(Options):
    shorthand = "path"

    path: Name = option("", "The data file, relative to the spec.", "penguins.csv")
    rows: Count | None = option(
        None, "In place of `path`: make this many rows from `derive` alone.", 100, le=limits.MADE_ROWS
    )
    seed: Seed | None = option(None, "Where the draws of `derive` start; by default the spec's seed.", 7)
    id: Name | None = option(None, "A column that labels flagged rows. `.` leaves it out.", "name")
    derive: dict[str, Name] = option(
        {}, "New columns, computed in order. One may replace a column.", {"kg": "body_mass_g / 1000"}
    )
    filter: Name | None = option(
        None, "Keep the rows where this is true, after `derive`.", 'island == "Biscoe" & year > 2007'
    )
    split: SplitSpec | None = option(None, "Hold some rows out, after `filter`, to test predictions on.", 0.8)
    missing: Many[str] = option(
        ("NA",), "Cells that mean a missing value. An empty cell always does.", ["NA", -9999]
    )
    delimiter: Name | None = option(None, "What separates the cells; by default found from the file.", ";")
    decimal: Literal[".", ","] | None = option(None, "The decimal mark; by default found from the file.")
    encoding: Name | None = option(
        None, "The text encoding, if not UTF-8, UTF-16 or Windows-1252.", "shift_jis"
    )
    header_row: Count | None = option(
        None, "The line or row that holds the column names; by default found from the file.", 3
    )
    totals: Literal["refuse", "drop"] = option(
        "refuse", "What to do with rows of totals, subtotals, means and the like."
    )
    sheet: Name | None = option(None, "The sheet of a workbook.", "Measurements")
    object: Name | None = option(None, "The data frame in an RData file.", "penguins")
    url: Name | None = option(
        None, "Where `statspec fetch` downloads the file from.", "https://example.org/penguins.csv"
    )
    hand_out: bool = option(False, "Copy the whole file beside the question sheet, which links to it.", True)
    sha256: Sha256 | None = option(None, "The file's SHA-256 hash: 64 hexadecimal digits.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if not self.rows and not self.path:
            raise ValueError(
                '"path" is missing. Add it, as in "path: penguins.csv", or make data with "rows".'
            )
        if self.rows and (self.path or self.url):
            raise ValueError(
                '"rows" makes data without a file. To choose among a file\'s rows, use "filter".'
            )
        if self.rows and not self.derive:
            raise ValueError('"rows" needs columns under "derive", as in "derive: {x: rnorm(100)}".')
        if (self.rows or 0) * len(self.derive) > limits.MADE_CELLS:
            raise ValueError(f"made data may have {limits.MADE_CELLS:,} cells, the limit.")
        return self


_DURATION_FORMATS = ("m:ss", "h:mm")


def _cell_format(given: str) -> str:
    form = given.lower().replace("mm:ss", "m:ss").replace("hh:mm", "h:mm")
    if "%" not in given and form not in ("dmy", "mdy", "ymd", "serial", *_DURATION_FORMATS):
        raise ValueError("write dmy, mdy, ymd, serial, m:ss, h:mm, or a date's pattern such as '%b-%y'.")
    return given if "%" in given else form


class VariableSpec(Options):
    shorthand = "label"

    label: str | None = option(None, "What the sentences and plots call the column.", "body mass")
    unit: str | None = option(None, "Its unit, in the plural.", "grams")
    type: Literal["category", "number", "date"] | None = option(
        None, "How to read the column; by default found from its cells."
    )
    baseline: str | None = option(None, "The level that the others are compared with.", "Gentoo")
    levels: Many[str] = option(
        (), "The levels in order. The first is the baseline.", ["Gentoo", "Adelie", "Chinstrap"]
    )
    labels: dict[str, Name] = option(
        {}, "What sentences, tables and plots call each level, in the plural.", {0: "females", 1: "males"}
    )
    missing: Many[str] = option((), "Cells that mean a missing value in this column alone.", [98, 99])
    format: Annotated[Name, AfterValidator(_cell_format)] | None = option(
        None,
        "How dates or durations are written: `dmy`, `mdy`, `ymd`, `serial`, a pattern such as `'%b-%y'`, "
        "`m:ss` or `h:mm`.",
        "dmy",
    )
    earliest_year: int | None = option(
        None, "The first of the hundred years that a two-digit year can mean.", 1920, ge=1000, le=2100
    )

    @property
    def kind(self) -> str | None:
        """The type that the keys state or imply."""
        return next(iter(self._kinds()), None)

    def _kinds(self) -> dict[str, str]:
        """Each type that is stated or implied, and the key that does so."""
        kinds: dict[str, str] = {self.type: "type"} if self.type else {}
        if self.levels or self.baseline is not None:
            kinds.setdefault("category", "levels" if self.levels else "baseline")
        if self.format:
            kinds.setdefault("number" if self.format in _DURATION_FORMATS else "date", "format")
        if self.earliest_year:
            kinds.setdefault("date", "earliest_year")
        return kinds

    @model_validator(mode="before")
    @classmethod
    def _label_is_no_type(cls, given: Any) -> Any:
        if isinstance(given, str) and re.fullmatch(spellings("category"), given):
            raise ValueError(f"a word alone is a label. Write {{type: category}}, or {{label: {given}}}.")
        return given

    @field_validator("levels")
    @classmethod
    def _distinct(cls, levels: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(levels)) < len(levels):
            raise ValueError(f'the level "{Counter(levels).most_common(1)[0][0]}" is listed twice.')
        return levels

    @model_validator(mode="after")
    def _has_one_type(self) -> Self:
        if self.type in ("number", "date") and (self.levels or self.baseline is not None):
            raise ValueError(f'a {self.type} has no levels or baseline. Write "type: category".')
        if len(kinds := self._kinds()) > 1:
            (first, key), (second, other), *_ = kinds.items()
            raise ValueError(f'"{key}" makes this a {first}, but "{other}" makes it a {second}. Remove one.')
        return self


class DatasetSpec(DataSpec):
    """Each dataset takes the keys of [`data`](#data), and this one."""

    variables: dict[str, VariableSpec] = option(
        {}, "Entries that replace the spec's `variables` in this dataset.", {"x": "speed"}
    )
