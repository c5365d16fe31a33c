"""One HTML document: its outline, its numbered tables and figures, and the sections that fill it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from statspec.homework.attachments import addresses
from statspec.homework.student_data import file_names
from statspec.problems import InputError, Problems
from statspec.report import listings, markdown, templating
from statspec.report.assets import font_css
from statspec.report.assignment import Assignment, Exhibits
from statspec.report.charts import Charts
from statspec.report.charts.panel import Panel
from statspec.report.exports import cells
from statspec.report.figures.drawer import Drawer
from statspec.report.notices import Worded, anchor_of, notices_of, ranked, worded
from statspec.report.synopsis import Synopsis
from statspec.report.typography import with_names_isolated, without_controls
from statspec.report.variables import variables_for
from statspec.spec import Question
from statspec.spec.parts import shown_parts
from statspec.structs import struct
from statspec.workflow import Results, Run
from statspec.workflow.context import Context
from statspec.workflow.doubts import ABOUT_RESAMPLING
from statspec.workflow.model import Model
from statspec.workflow.opening import Opening, Told, findings_told, opening
from statspec.workflow.steps import STEPS

_KEPT = re.compile(r"<!--(\d+)-->")


@struct
class Heading:
    depth: int
    number: str
    title: str
    anchor: str


class Page:
    def __init__(
        self, results: Results, drawer: Drawer, templates: Path | None, stylesheet: Path | None
    ) -> None:
        self.results, self.drawer, self.stylesheet = results, drawer, stylesheet
        self.environment = templating.environment(templates)
        self._own_templates = templates
        self._own_sentences = [name for name in [templating.OWN_SENTENCES] if self._is_own(name)]
        self.outline: list[Heading] = []
        self.figures: dict[str, str] = {}  # SVG by a name for its file, once rendered
        self.verdicts: list[tuple[str, str, str]] = []  # on conditions: title, verdict and anchor
        self._finding: list[str] = []
        self._counts: dict[str, int] = {}
        self._place: list[int] = []
        self._anchor: str | None = None  # of the next heading
        self._is_summary = results.spec_file.spec.report.style == "summary" and not results.questions
        self._kept: list[str | tuple[str, Iterator[str]]] = []
        self._problems = Problems()
        self.assignment = Assignment(results.spec_file.spec)
        self._exhibits: list[Markup] | None = None  # while a step is made for the sheet

    def render(self, template: str, **variables: Any) -> str:
        is_key = template == "report" and self.results.questions
        html = self.include("key" if is_key else template, self.results.shared, **variables)
        self._problems.raise_any()
        tidy = templating.tidied(str(html))
        whole = _KEPT.sub(lambda found: self._restore(int(found[1])), with_names_isolated(tidy))
        return without_controls(whole).strip() + "\n"

    def include(
        self, template: str, run: Run, depth: int = 1, about: Model | Context | None = None, **more: Any
    ) -> Markup:
        """A template, with the variables of this run. `depth` is that of its first heading.

        The folders of the model's kind are searched first, unless the user has a template of this name.
        """
        context = run.context.on(about) if isinstance(about, Model) else about or run.context
        name = f"{template}.html.j2"
        folders = context.about.kind.wording if context.about and not self._is_own(name) else ()
        found = self.environment.select_template([*(f"kinds/{folder}/{name}" for folder in folders), name])
        return Markup(found.render(self._variables(run, context, depth) | more))

    def steps(self, run: Run, depth: int, place: str | None = None) -> Markup:
        sections: list[Markup] = []
        for name in run.placed(place) if place else run.steps:
            if parts := self._printed_parts(run, name):
                self._anchor = anchor_of(run.context, name)
                if run.context.key:  # in a question, where a step has no heading to hold its anchor
                    sections.append(Markup('<div class="anchor" id="{}"></div>').format(self._anchor))
                sections += self._step(run, name, parts, depth)
        self._anchor = None
        if run.left_out and not self._is_summary:
            sections.append(self.include("sections/left-out", run, depth))
        return Markup("").join(sections)

    def opening(self) -> Opening:
        return opening(self.results)

    def told(self, run: Run) -> list[Told]:
        return findings_told([run])

    def ranked_notices(self) -> list[list[Worded]]:
        hidden = ABOUT_RESAMPLING if self._is_summary else ()
        return ranked([notice for notice in self.notices() if notice.code not in hidden])

    def section_of(self, notice: Worded) -> str | None:
        """The anchor of the first section that shows the evidence."""
        for raised in notice.raised:
            for run in (self.results.shared, *self.results.runs.values(), *self.results.questions.values()):
                is_own = any(each.context is raised.context for each in run.doubts)
                if is_own and raised.step and self._printed_parts(run, raised.step):
                    return anchor_of(run.context, raised.step)
        return None

    def for_the_index(self, sentence: Markup) -> Markup:
        """Notes it as part of the report's main finding."""
        self._finding.append(templating.plain_text(sentence))
        return sentence

    def synopsis(self) -> Synopsis:
        """Once rendered. A notice with no section of its own leads to the list of them all."""
        pairs = zip(notices_of(self.results), self.notices(), strict=False)
        anchors = {plain: self.section_of(own) or "notices" for plain, own in pairs if plain.code == own.code}
        return Synopsis(" ".join(self._finding), anchors)

    def exhibits(self, run: Run, depth: int) -> Markup:
        """The tables and figures of the steps that a question puts on the sheet."""
        question, kept = run.context.steps, list[Markup]()
        assert isinstance(question, Question)
        named = [name for name in run.steps if name not in run.unshown]
        for name in (
            named if question.on_sheet is None else [name for name in question.on_sheet if name in named]
        ):
            parts = shown_parts(question, name, run.options[name], on_sheet=True)
            self._exhibits = []
            self.include(
                _template_of(run, name), run, depth, result=run.steps[name], shows=parts.__contains__
            )
            with self._problems.at(*run.context.key, "on_sheet"):
                if question.on_sheet and not "".join(self._exhibits).strip():
                    raise InputError(
                        f'"{name}" shows no table or plot here, so it has nothing for the sheet.'
                    )
            kept += self._exhibits
        self._exhibits = None
        return Markup("").join(kept)

    def number_table(self, caption: str, columns: list[Any]) -> tuple[int, bool]:
        """Its number, and whether an assignment has printed the very same table already."""
        number = self._counts.get("table", 0) + 1
        earlier = self.results.questions and self.assignment.earlier_table(caption, columns, number)
        return (earlier, True) if earlier else (self.count("table"), False)

    def say_about(self, run: Run, model: Model) -> Any:
        """The sentences, as they are for this model."""
        return self._variables(run, run.context.on(model), 1)["say"]

    def notices(self) -> list[Worded]:
        return worded(self.results, lambda context: self._variables(self.results.shared, context, 1)["say"])

    def heading(self, title: str, depth: int, numbered: bool = True) -> Heading:
        self._place = [*self._place, *[0] * depth][:depth]
        self._place[-1] += 1
        place = [str(count) for count in self._place]
        anchor, self._anchor = self._anchor or f"section-{'-'.join(place)}", None
        self.outline.append(
            Heading(depth, ".".join(place) * (numbered and not self._is_summary), title, anchor)
        )
        return self.outline[-1]

    def count(self, kind: str) -> int:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        return self._counts[kind]

    def draw(self, panels: Iterable[Panel], figure: int) -> list[tuple[Panel, Markup]]:
        """Starts the drawing, and gives each panel a stand-in for its SVG."""
        panels = list(panels)
        drawings = self.drawer.draw(panel.plot for panel in panels)
        names = (f"figure-{figure:02}-{index:02}" for index in range(1, len(panels) + 1))
        return [(panel, self.keep((name, drawings))) for panel, name in zip(panels, names, strict=True)]

    def draw_narrow(self, panel: Panel) -> Markup:
        """A wide panel laid out again for a phone, where shrinking it would make its text too small."""
        return self.keep(("", self.drawer.draw([replace(panel.plot, size="half")])))

    def keep(self, content: str | tuple[str, Iterator[str]]) -> Markup:
        """A stand-in for HTML whose white space must stay. Escaped text cannot forge one."""
        self._kept.append(content)
        return Markup(f"<!--{len(self._kept) - 1}-->")

    def prose(self, text: str, *key: str | int) -> Markup:
        """An author's Markdown, from this key of the spec."""
        with self._problems.at(*key):
            return self.keep(markdown.block(text))
        return Markup()

    def text(self, *key: str | int) -> Markup:
        """The Markdown at this key of the spec, with its placeholders filled."""
        return self.prose(self.results.texts[key], *key)

    def style(self) -> Markup:
        assert self.environment.loader
        css = self.environment.loader.get_source(self.environment, "report.css")[0]
        own = self.stylesheet.read_text(encoding="utf-8-sig", errors="replace") if self.stylesheet else ""
        paper = f"@page {{ size: {self.results.spec_file.spec.report.paper}; }}"
        return self.keep("\n".join([font_css(), paper, css, own.replace("</", r"<\/")]))

    def _printed_parts(self, run: Run, name: str) -> frozenset[str]:
        """A summary has sections only for the steps that a plain analysis lacks."""
        step = next(each for each in STEPS if each.name == name)
        is_elsewhere = step.place == "opening" or (self._is_summary and step.is_standard)
        if name not in run.steps or name in run.unshown or (is_elsewhere and not run.context.key):
            return frozenset()
        return shown_parts(run.context.steps, name, run.options[name])

    def _step(self, run: Run, name: str, parts: frozenset[str], depth: int) -> Iterator[Markup]:
        """In an assignment, parts that are printed already are referred to."""
        repeat = self.assignment.repeat_of(run, name, parts) if self.results.questions else None
        if new := parts - repeat.parts if repeat else parts:
            yield self.include(
                _template_of(run, name), run, depth, result=run.steps[name], shows=new.__contains__
            )
        if repeat and repeat.parts:
            yield self._variables(run, run.context, depth)["say"].repeat(name, repeat, is_whole=not new)

    def _restore(self, index: int) -> str:
        content = self._kept[index]
        if isinstance(content, str):
            return content
        name, drawings = content
        svg = next(drawings)
        if name:
            self.figures[name] = svg
        return svg

    def _is_own(self, template: str) -> bool:
        return bool(self._own_templates and (self._own_templates / template).is_file())

    def _variables(self, run: Run, context: Context, depth: int) -> dict[str, Any]:
        more = {
            "page": self,
            "results": self.results,
            "run": run,
            "depth": depth,
            "dependent": self.results.doubts_independence(context.about),
            "charts": Charts(),
            "listings": listings,
            "addresses": addresses(self.results.spec_file.spec),
            "paper_cells": cells,
            "on_sheet": self._exhibits is not None,
            "handed_out": file_names(self.results.datasets, self.results.subject),
        }
        variables = variables_for(context, self.environment, self._own_sentences, **more)
        if self._exhibits is not None:
            variables["show"] = Exhibits(variables["show"], self._exhibits)
        return variables


def _template_of(run: Run, step: str) -> str:
    return f"steps/{getattr(run.steps[step], 'template', step)}"
