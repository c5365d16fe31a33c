import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def from_r():
    return json.loads(Path(__file__).with_name("r_values.json").read_text())
