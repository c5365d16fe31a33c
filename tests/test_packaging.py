import configparser
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The wheel's files, laid out as an installer would."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_the_templates_the_font_and_the_mark_for_types(unpacked):
    templates = {name for name in names(ROOT / "templates") if name.endswith((".j2", ".css", ".woff"))}
    assert templates | {"fonts/report-serif-regular.woff"} <= names(unpacked / "statspec/templates")
    assert (unpacked / "statspec/py.typed").is_file()
    assert {path.name.partition("-")[0] for path in unpacked.iterdir()} == {"statspec"}


@pytest.mark.parametrize("pattern", ["*.dist-info/licenses/LICENSE*", "statspec/templates/fonts/LICENSE*"])
def test_the_wheel_holds_the_licence(unpacked, pattern):
    assert list(unpacked.glob(pattern))


def test_the_wheel_goes_from_a_fresh_csv_to_a_report(unpacked, tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(unpacked)}
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    templates = python("-c", "from statspec.report.assets import TEMPLATES; print(TEMPLATES)")
    assert Path(templates).is_relative_to(unpacked)

    entry_points = configparser.ConfigParser()
    entry_points.read(unpacked.glob("*.dist-info/entry_points.txt"))
    module, function = entry_points["console_scripts"]["statspec"].split(":")
    script = f"import {module}; {module}.{function}()"

    hours, noise = np.random.default_rng(1).uniform(0, 10, (2, 40))
    table = np.column_stack([hours, 50 + 3 * hours + noise])
    np.savetxt(tmp_path / "exam.csv", table, "%.1f", ",", header="hours,score", comments="")
    for line in ("new exam.csv", "check exam.yaml", "build exam.yaml"):
        python("-c", script, *line.split())
    page = (tmp_path / "output/exam/report.html").read_text("utf-8")
    assert "score ~ hours" in page and "data:font/woff" in page and "<svg" in page
