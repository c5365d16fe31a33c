"""How often a report errs on simulated studies in which `x` has no effect, through the Python interface.

    python -m benchmarks.error_rates [SAMPLES [resampling]]

It prints the first table in docs/error-rates.md: its first four rates, or with `resampling` its last four.
"""

import sys

import numpy as np
import pandas as pd

import statspec
from benchmarks.designs import DESIGNS

REPS = 399


def covers(estimate):
    low, high = estimate["ci"]["95"].values()
    return np.nan if low is None or high is None else low <= 0 <= high


def of_conclusions(frame, model, seed):
    (test,) = answers(frame, model, seed, {"tests": ["x"]})[0]["tests"]
    rates = {
        "table rejects": (test["p_value"] or 1) <= 0.05,
        "report rejects": test["conclusion"] == "reject",
    }
    if "ci" in test:
        rates |= {"table covers": covers(test), "stated covers": covers(test["stated"])}
    return rates


def of_resampling(frame, model, seed):
    steps = [{"permutation": {"terms": "x"}, "bootstrap": {"terms": "x"}}]
    steps += (
        [] if model.keys() & {"family", "cluster"} else [{"permutation": {"terms": "x", "method": "wild"}}]
    )
    usual, *wild = answers(frame, model, seed, *steps)
    test, intervals = usual["permutation"]["terms"].get("x"), usual["bootstrap"]["terms"].values()
    rates = (
        {"default rejects": test["p_value"] <= 0.05, "report rejects": test["conclusion"] == "reject"}
        if test
        else {}
    )
    if wild:
        rates["wild rejects"] = wild[0]["permutation"]["terms"]["x"]["p_value"] <= 0.05
    return rates | {"percentile covers": np.mean([covers(each) for each in intervals])}


def answers(frame, model, seed, *steps):
    spec = {
        "model": {"formula": "y ~ z + x"} | model,
        "inference": "careful",
        "resampling": {"reps": REPS, "seed": seed},
        "questions": [{"id": str(number)} | each for number, each in enumerate(steps)],
        "accept": "missing_code",
    }
    return list(statspec.run(spec, frame).results["questions"].values())


def rates_of(design, model, samples, measure):
    rng, found = np.random.default_rng(1), []
    for seed in range(samples):
        try:
            found.append(measure(pd.DataFrame(design(rng)), model, seed) | {"refused": False})
        except statspec.SpecError:
            found.append({"refused": True})
    return 100 * pd.DataFrame(found, dtype=float).mean()


def main(samples="2500", what="conclusions"):
    measure = of_resampling if what == "resampling" else of_conclusions
    for title, (design, model) in DESIGNS.items():
        rates = rates_of(design, model, int(samples), measure)
        print(f"{title}:", ", ".join(f"{name} {rate:.1f}" for name, rate in rates.items()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
