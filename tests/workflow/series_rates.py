"""python -m tests.workflow.series_rates [RUNS] prints the table on series in time in docs/error-rates.md."""

import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.stats import linregress

import statspec

SPEC = {
    "model": {"formula": "y ~ x", "covariance": "HAC"},
    "inference": "careful",
    "questions": [{"id": "1", "tests": ["x"], "conditions": True}],
}
DESIGNS = [(50, 0), (50, 0.5), (50, 0.8), (200, 0.5), (200, 0.8), (200, 1)]
WARM_UP = 100


def outcomes(rng, n, correlation):
    x, y = lfilter([1], [1, -correlation], rng.normal(size=(2, WARM_UP + n)))[:, WARM_UP:]
    results = statspec.run(SPEC, pd.DataFrame({"x": x, "y": y})).results
    (test,), conditions = (results["questions"]["1"][step] for step in ("tests", "conditions"))
    low, high = test["stated"]["ci"]["95"].values()
    rejections = linregress(x, y).pvalue <= 0.05, test["p_value"] <= 0.05, test["conclusion"] == "reject"
    return *rejections, low <= 0 <= high, bool(conditions["dependence"]["serial"])


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 2000
    for n, correlation in DESIGNS:
        rng = np.random.default_rng(1)
        rates = np.mean([outcomes(rng, n, correlation) for _ in range(runs)], axis=0)
        print(f"| {n} | {correlation} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)
