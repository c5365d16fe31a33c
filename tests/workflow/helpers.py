import html
import re
from pathlib import Path

import pandas as pd

import statspec

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "analyses/examples/data"
QUICK = {"resampling": {"reps": 99}}


def example(name):
    return pd.read_csv(DATA / f"{name}.csv")


def run(frame, model=None, **keys):
    frame = example(frame) if isinstance(frame, str) else frame
    return statspec.run(QUICK | ({"model": model} if model else {}) | keys, frame)


def main(analysis):
    return analysis.results["models"]["main"]


def codes(analysis):
    return [notice.code for notice in analysis.notices]


def prose(analysis):
    """What a reader sees, without the spec at the end."""
    page = re.sub(r"(?s)<(style|svg|pre)\b.*?</\1>", "", analysis.html)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[dh]>", " ", page))).split())
