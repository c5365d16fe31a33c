"""python -m tests.outcomes.rates [SAMPLES [FAMILY]] prints its table in docs/error-rates.md."""

import sys
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

import statspec

OFF = "explore fit anova findings effects bootstrap permutation influence collinearity"
# Rows, outcomes, the shift that makes the last one rare, and clusters.
DESIGNS = [(60, 3, 0, 0), (200, 3, 0, 0), (150, 3, 2, 0), (200, 5, 0, 0), (300, 3, 0, 15)]


def sample(rng, family, n, outcomes, shift, clusters):
    """z has a coefficient of 1, for the last outcome of a multinomial model. x and g have none."""
    site = np.arange(n) % (clusters or n)

    def shared(*shape):
        """Standard normal, with a third of its variance common to a cluster."""
        return np.sqrt(1 / 3) * rng.normal(size=(n, *shape))[site] + np.sqrt(2 / 3) * rng.normal(
            size=(n, *shape)
        )

    z = shared()
    x = 0.5 * z + np.sqrt(0.75) * shared()
    # The errors keep their distribution within clusters, so the model holds for each row.
    if family == "ordinal":
        latent = z + logit(ndtr(shared()))
        y = np.digitize(latent, np.linspace(-1, 1 + shift, outcomes - 1))
    else:
        gumbel = -np.log(-np.log(ndtr(shared(outcomes))))
        y = (np.outer(z, np.linspace(0, 1, outcomes)) - shift * np.eye(outcomes)[-1] + gumbel).argmax(axis=1)
    return pd.DataFrame({"y": y, "z": z, "x": x, "g": rng.choice(list("abc"), n), "site": site})


def rates(family, design, samples):
    rng, found = np.random.default_rng(1), []
    _, outcomes, _, clusters = design
    name = "z" if family == "ordinal" else f"{outcomes - 1}:z"
    spec = dict.fromkeys(OFF.split(), False) | {
        "model": {"formula": "y ~ z + x + g", "family": family} | ({"cluster": "site"} if clusters else {}),
        "tests": [{"term": "x"}, {"term": "g"}],
        "resampling": {"reps": 399},
    }
    while len(found) < samples:
        rows = sample(rng, family, *design)
        with suppress(statspec.SpecError):  # a separated sample is drawn again
            if rows.y.nunique() == outcomes:
                results = statspec.run(spec, rows).results["models"]["main"]
                ends, conditions = results["coefficients"][name]["stated"]["ci"]["95"], results["conditions"]
                found.append(
                    [
                        *(test["conclusion"] == "reject" for test in results["tests"]),
                        ends["low"] <= 1 <= ends["high"],
                        conditions["linearity"]["doubtful"],
                        conditions["proportional_odds"]["doubtful"] if family == "ordinal" else np.nan,
                    ]
                )
    return np.mean(found, axis=0)


if __name__ == "__main__":
    for family in sys.argv[2:] or ("multinomial", "ordinal"):
        for design in DESIGNS:
            shares = rates(family, design, int(sys.argv[1]) if sys.argv[1:] else 1000)
            print(
                f"| {family} | {design} |",
                " | ".join(f"{100 * share:.1f}%" for share in shares),
                "|",
                flush=True,
            )
