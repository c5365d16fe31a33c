"""python -m tests.workflow.mixed_rates [RUNS] prints the mixed models' table in docs/error-rates.md."""

import sys

import numpy as np
import pandas as pd

import statspec

OFF = ["explore", "fit", "anova", "findings", "effects", "bootstrap", "permutation"]
OFF += ["conditions", "influence", "collinearity"]

# The formula's random terms, the groups' sizes, and how `draw` differs from its defaults.
DESIGNS = {
    "30 groups of 1 to 10; x varies between groups": ("(1 | g)", [*range(1, 11)] * 3, {"between": True}),
    "6 groups of 10; x varies between groups": ("(1 | g)", [10] * 6, {"between": True}),
    "the same, with no variance between groups": ("(1 | g)", [10] * 6, {"between": True, "intercepts": 0}),
    "15 groups of 8, with random slopes": ("(x | g)", [8] * 15, {"slopes": 0.5}),
    "the same, but the formula lacks the slopes": ("(1 | g)", [8] * 15, {"slopes": 0.5}),
    "8 groups of 9; x has 3 levels, whose effects vary; the formula lacks that": (
        "(1 | g)",
        [9] * 8,
        {"inner": 0.7, "levels": True},
    ),
    "30 groups of 1 to 10; x has 3 levels and varies between groups": (
        "(1 | g)",
        [*range(1, 11)] * 3,
        {"between": True, "levels": True},
    ),
    "10 groups of 3 subgroups of 4; skewed errors": ("(1 | g/h)", [12] * 10, {"inner": 1, "skewed": True}),
    "15 groups crossed with 3": ("(1 | g) + (1 | h)", [6] * 15, {"crossed": 1}),
}


def draw(rng, sizes, between=False, intercepts=1, slopes=0, inner=0, crossed=0, skewed=False, levels=False):
    """No slope on average. The last two rows, to predict, are from a known group and a new one."""
    g = np.repeat(np.arange(len(sizes) + 1), [*sizes[:-1], sizes[-1] + 1, 1])
    h, count = np.arange(len(g)) % 3, len(sizes) + 1
    x = rng.normal(size=count)[g] if between else rng.normal(size=len(g))
    y = intercepts * rng.normal(size=count)[g] + slopes * rng.normal(size=count)[g] * x
    y += inner * rng.normal(size=(count, 3))[g, h] + crossed * rng.normal(size=3)[h]
    y += rng.exponential(size=len(g)) - 1 if skewed else rng.normal(size=len(g))
    x = np.array(list("abc"))[g % 3 if between else h] if levels else x
    return pd.DataFrame({"g": g, "h": h, "x": x, "y": y})


def outcomes(frame, terms):
    unseen = frame.tail(2)
    rows = unseen[["x", "g", "h"]].to_dict("records")
    spec = dict.fromkeys(OFF, False) | {"model": f"y ~ x + {terms}", "predict": rows}
    results = statspec.run(spec, frame.head(-2)).results["models"]["main"]
    (test,), slope = results["tests"], list(results["coefficients"].values())[1]
    intervals = [slope["stated"]["ci"], *(row["pi"] for row in results["predict"])]
    covered = (
        ci["95"]["low"] <= y <= ci["95"]["high"] for ci, y in zip(intervals, [0, *unseen.y], strict=True)
    )
    return test["p_value"] <= 0.05, test["conclusion"] == "reject", *covered


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name, (terms, sizes, options) in DESIGNS.items():
        rng = np.random.default_rng(1)
        rates = np.mean([outcomes(draw(rng, sizes, **options), terms) for _ in range(runs)], axis=0)
        print(f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)
