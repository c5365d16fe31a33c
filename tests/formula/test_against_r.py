"""Names and values equal R's. r/answers.R makes the answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from statspec.formula import parse_expression
from statspec.problems import InputError
from tests.formula.frames import sample

ANSWERS = json.loads((Path(__file__).parent / "r" / "answers.json").read_text())
SAMPLE = sample()


@pytest.mark.parametrize("r", ANSWERS["designs"], ids=lambda r: r["formula"])
def test_design_equals_model_matrix(r):
    try:
        design = SAMPLE.design(r["formula"])
    except InputError as error:
        assert "every combination of levels" in str(error) and not r["full_rank"]
        return
    matrix = design.matrix()
    assert [term.label for term in design.terms] == r["terms"]
    assert list(design.names) == r["names"]
    assert [design.terms.index(c.term) + 1 if c.term else 0 for c in design.coefficients] == r["assign"]
    assert len(matrix) == r["rows"]
    assert np.sqrt(np.arange(len(matrix)) + 1) @ matrix == pytest.approx(r["sums"], rel=1e-9, abs=1e-11)
    assert np.array_equal(design.encode(sample(design.rows[3:5]))[0], matrix[3:5])


@pytest.mark.parametrize("r", ANSWERS["expressions"], ids=lambda r: r["expression"])
def test_expression_equals_r(r):
    values = SAMPLE.values(r["expression"])[: len(r["values"])]
    shown = [str(value.date()) if isinstance(value, pd.Timestamp) else value for value in values]
    assert parse_expression(r["expression"]).tree.label == r["label"]
    assert shown == [pytest.approx(v, rel=1e-11) if isinstance(v, float) else v for v in r["values"]]
    if r["levels"]:
        assert list(SAMPLE.evaluate(r["expression"]).cat.categories) == r["levels"]
