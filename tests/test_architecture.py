"""The rules of docs/architecture.md that the import contracts in pyproject.toml cannot hold."""

import ast
import re
from typing import ClassVar, get_args

import pytest

from statspec import SpecError, spec
from statspec.spec import ModelSpec, Steps
from statspec.workflow import kinds
from statspec.workflow.kinds.least_squares import LeastSquares
from statspec.workflow.steps import STEPS
from tests.workflow.helpers import ROOT, main, prose, run

ENGINE, TEMPLATES = ROOT / "engine/statspec", ROOT / "templates"
STATISTICS = ("models", "inference", "resampling", "diagnostics", "selection", "validation")
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")


def lines_with(pattern, *globs, but=()):
    files = [path for glob in globs for path in sorted(ROOT.glob(glob))]
    assert files
    return [
        f"{path.relative_to(ROOT).as_posix()}: {line.strip()}"
        for path in files
        if not any(part in path.as_posix() for part in but)
        for line in path.read_text("utf-8").splitlines()
        if re.search(pattern, line)
    ]


DECIDING = ("engine/statspec/workflow/**/*.py", "engine/statspec/report/**/*.py", "templates/**/*.j2")


def test_the_table_of_folders_is_the_engines():
    listed = set(re.findall(r"`(\w+)/`", " ".join(re.findall(r"(?m)^\| ([^|]+) \|", PAGE))))
    assert listed == {path.parent.name for path in ENGINE.glob("*/__init__.py")}


def test_only_the_kinds_test_the_family():
    test = (
        r"""(family|kind\.name)\s*(==|!=|in\b|not in\b)|isinstance\([\w.]*kind\b|\bis_glm\b|\.is_linear\b"""
    )
    assert not lines_with(test, *DECIDING, but=["/kinds/"])


def test_no_step_or_template_tests_the_kind_of_standard_errors():
    test = r"basis\s*(==|!=|in\b|not in\b)|spec\.covariance\s*(==|!=)"
    choosing = ["workflow/methods.py", "workflow/model_fitting.py", "workflow/row_structure.py", "/kinds/"]
    assert not lines_with(test, *DECIDING, but=choosing)


def test_only_the_verdict_sets_a_test_against_alpha():
    test = r"[<>]=?\s*[\w.]*\balpha\b|\balpha\s*[<>]"
    assert not lines_with(test, "engine/statspec/workflow/**/*.py", but=["workflow/verdict.py"])


def test_templates_decide_nothing_and_never_see_a_fit():
    def expressions(line):
        return " ".join(re.findall(r"\{[{%].*?(?:[}%]\}|$)", re.sub(r'"[^"]*"', "", line)))

    deciding = r"\b(alpha|p_value|statistic|estimate|low|high|aic|bic)\b[^|,:]{0,3}\s[<>]"
    deciding += r"|[<>]=?\s*alpha|\bmodel\.(fit|qr)\b"
    assert not [
        line for line in lines_with(r"\{[{%]", "templates/**/*.j2") if re.search(deciding, expressions(line))
    ]


def test_template_lines_can_be_read():
    assert not lines_with(r".{121}", "templates/**/*.j2")


def test_the_report_takes_only_types_from_the_statistics():
    taken = [
        f"{path.name}: {each.name}"
        for path in (ENGINE / "report").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        for each in node.names
        if {*f"{node.module}.{each.name}".split(".")[1:2]} & {*STATISTICS} and not each.name[0].isupper()
    ]
    assert not taken


def test_results_are_frozen():
    """mypy refuses to change a struct."""
    assert lines_with("^@struct", "engine/statspec/workflow/steps/*.py")
    assert not lines_with(r"^@dataclass(?!\(frozen=True)", "engine/statspec/workflow/**/*.py")


def test_each_step_has_its_options_and_a_template():
    assert {step.name for step in STEPS} >= set(Steps.model_fields)
    assert all((TEMPLATES / f"steps/{step.name}.html.j2").is_file() for step in STEPS)
    assert {step.name for step in STEPS if not step.needs_model} == set(spec.STEPS_WITHOUT_A_MODEL)


def test_each_family_is_a_kind_with_its_wording():
    every = {name: kinds.kind_named(name) for name in kinds.KINDS}
    assert set(get_args(ModelSpec.model_fields["family"].annotation)) <= set(every)
    folders = {folder for kind in every.values() for folder in kind.wording}
    assert all((TEMPLATES / f"kinds/{folder}/sentences.html.j2").is_file() for folder in folders)


def test_each_doubt_has_its_words_and_its_line_in_the_manual():
    source = "".join(path.read_text("utf-8") for path in ENGINE.rglob("*.py"))
    raised = set(re.findall(r'\bDoubt\(\s*"(\w+)"', source))
    worded = set(
        re.findall(r"macro notice_(\w+)", " ".join(lines_with("macro notice_", "templates/**/*.j2")))
    )
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/notices.md").read_text("utf-8")))
    assert raised <= worded <= documented


def test_start_up_never_imports_scipys_statistics():
    assert not lines_with(r"^(from|import) scipy\.stats|^from scipy import .*stats", "engine/**/*.py")


def test_a_step_that_needs_no_model_gets_none():
    models = {
        "mass": "body_mass_g ~ bill_depth_mm",
        "sex": {"formula": "sex ~ bill_depth_mm", "family": "logistic"},
    }
    text = prose(run("penguins", models=models, bootstrap=False, permutation=False))
    assert "Straight lines are simple, unweighted least-squares fits. Curves are smoothers." in text


def test_a_kind_says_which_steps_it_supports(monkeypatch):
    class Bare(LeastSquares):
        left_out: ClassVar = {"anova": "it has no sums of squares"}

    monkeypatch.setattr(kinds, "kind_named", lambda name: Bare())
    analysis = run("households", "food ~ income")
    assert "anova" not in main(analysis)
    assert "left out, since it has no sums of squares" in prose(analysis)
    with pytest.raises(SpecError, match="it has no sums of squares"):
        run("households", "food ~ income", anova=True)
