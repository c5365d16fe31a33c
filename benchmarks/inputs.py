"""Seeded data and specs of the sizes that the benchmarks time."""

from pathlib import Path

import numpy as np
import pandas as pd

TEXTBOOK_SPEC = """\
title: Weights of young animals
data:
  path: {data}
  derive:
    litter: litter - 1
model: weight ~ age + sex + species + litter
confidence: [0.90, 0.95, 0.99]
resampling: {{reps: 1000, seed: {seed}}}
bootstrap: {{terms: [age]}}
permutation: {{terms: [age]}}
explore: false
"""


def textbook_data(rows: int = 252, seed: int = 0) -> pd.DataFrame:
    """Two numbers and two categories, which make six coefficients."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.uniform(0.3, 24, rows).round(2),
            "sex": rng.choice(["F", "M"], rows),
            "species": rng.choice(["brown", "ruffed", "sifaka"], rows),
            "litter": rng.integers(1, 5, rows),
        }
    )
    noise = rng.normal(0, 200 + 20 * frame["age"])
    return frame.assign(
        weight=(900 + 140 * frame["age"] + 500 * (frame["species"] == "ruffed") + noise).round()
    )


def numeric_data(rows: int, predictors: int, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, predictors)) + 0.5 * rng.normal(size=(rows, 1))
    frame = pd.DataFrame(X.round(6), columns=[f"x{number + 1}" for number in range(predictors)])
    return frame.assign(y=(X @ rng.normal(size=predictors) + rng.normal(size=rows)).round(6))


def sparse_data(rows: int, predictors: int, real: int, seed: int = 0) -> pd.DataFrame:
    """Only the first `real` predictors matter."""
    frame = numeric_data(rows, predictors, seed)
    noise = np.random.default_rng(seed + 1).normal(size=rows)
    return frame.assign(y=(frame.iloc[:, :real].sum(axis=1) / 4 + noise).round(6))


def family_data(rows: int, seed: int = 0) -> pd.DataFrame:
    """Five predictors, with a response for each family, a weight and a cluster."""
    rng = np.random.default_rng(seed)
    frame = numeric_data(rows, 5, seed)
    signal = 0.3 * frame["y"] / frame["y"].std()
    return frame.assign(
        passed=(rng.logistic(size=rows) < 3 * signal).astype(int),
        count=rng.poisson(np.exp(1 + signal)),
        w=rng.uniform(0.5, 2, rows).round(3),
        group=rng.integers(max(rows // 100, 60), size=rows),
    )


def glm_data(rows: int, predictors: int, family: str, seed: int = 0) -> pd.DataFrame:
    frame, rng = numeric_data(rows, predictors, seed), np.random.default_rng(seed + 1)
    signal = frame["y"] / frame["y"].std()
    y = rng.logistic(size=rows) < signal if family == "logistic" else rng.poisson(np.exp(1 + 0.3 * signal))
    return frame.assign(y=y.astype(int))


def panel_data(rows: int, units: int, seed: int = 0) -> pd.DataFrame:
    """Three predictors, with an effect of each unit and of each of twenty periods."""
    rng = np.random.default_rng(seed)
    frame, unit, period = (
        numeric_data(rows, 3, seed),
        rng.integers(units, size=rows),
        rng.integers(20, size=rows),
    )
    y = frame["y"] + rng.normal(size=units)[unit] + period / 10
    return frame.assign(unit=unit, period=period, y=y).round(4)


def grouped_data(rows: int, groups: int, seed: int = 0) -> pd.DataFrame:
    """Three predictors, where each group has its own intercept and its own slope of the first."""
    rng = np.random.default_rng(seed)
    frame, group = numeric_data(rows, 3, seed), rng.integers(groups, size=rows)
    y = frame["y"] + rng.normal(size=groups)[group] + 0.5 * rng.normal(size=groups)[group] * frame["x1"]
    return frame.assign(group=group, y=y).round(4)


def outcome_data(rows: int, predictors: int, seed: int = 0) -> pd.DataFrame:
    """Four outcomes, whose odds depend on the first three predictors."""
    frame = numeric_data(rows, predictors, seed)
    signal = frame["x1"] + 0.5 * frame["x2"] - 0.3 * frame["x3"]
    utilities = np.outer(signal, [0, 0.5, 1, -0.5]) + np.random.default_rng(seed + 1).gumbel(size=(rows, 4))
    return frame.assign(y=np.array(list("abcd"))[utilities.argmax(axis=1)])


def yes_no_data(rows: int, predictors: int, seed: int = 0) -> pd.DataFrame:
    """Two outcomes, whose odds depend on the first three predictors."""
    frame = numeric_data(rows, predictors, seed)
    signal = frame["x1"] + 0.5 * frame["x2"] - 0.3 * frame["x3"]
    return frame.assign(y=(signal > np.random.default_rng(seed + 1).logistic(size=rows)).astype(int))


def survey_data(rows: int, seed: int = 0) -> pd.DataFrame:
    """People in schools of about 25, with a response of each kind."""
    rng = np.random.default_rng(seed)
    age, income, school = (
        rng.integers(18, 80, rows),
        rng.lognormal(10, 0.6, rows),
        rng.integers(rows // 25, size=rows),
    )
    sex, job = rng.choice(["f", "m"], rows), rng.integers(12, size=rows)
    signal = (age - 50) / 30 + 0.4 * (sex == "m") + np.log(income) / 2 - 5 + job / 20
    signal += rng.normal(0, 0.4, rows // 25)[school]
    utilities = np.outer(signal, [0, 0.5, 1, -0.5]) + rng.gumbel(size=(rows, 4))
    return pd.DataFrame(
        {
            "day": np.datetime64("1960-01-01") + np.arange(rows),
            "age": age,
            "income": income.round(),
            "sex": sex,
            "region": rng.choice(["north", "south", "east", "west", "centre"], rows),
            "job": [f"job {each}" for each in job],
            "school": [f"school {each}" for each in school],
            "score": (100 + 10 * (signal + rng.normal(size=rows))).round(1),
            "voted": (rng.logistic(size=rows) < signal).astype(int),
            "visits": rng.negative_binomial(3, 3 / (3 + np.exp(signal / 2))),
            "party": np.array(list("abcd"))[utilities.argmax(axis=1)],
            "rating": 1 + np.digitize(signal + rng.logistic(size=rows), [-1.5, 0, 1, 2.5]),
        }
    )


def written(path: Path, content: str | pd.DataFrame) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        content.to_csv(path, index=False)
    return path
