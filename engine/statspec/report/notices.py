"""The doubts of an analysis, in words. Models that have the same one share it."""

import re
from collections.abc import Callable
from dataclasses import field
from typing import Any

from markupsafe import Markup, escape

from statspec.problems import Notice, listing
from statspec.structs import struct
from statspec.workflow import Results
from statspec.workflow.context import Context
from statspec.workflow.doubts import GRAVEST_FIRST, Raised


@struct
class Worded:
    code: str
    statement: Markup
    advice: Markup  # for the author
    models: list[str] = field(default_factory=list)  # that it is about, where there are several
    raised: list[Raised] = field(default_factory=list)

    @property
    def for_readers(self) -> Markup:
        named = f"Model{'s' * (len(self.models) > 1)} {listing(self.models)}: " if self.models else ""
        return escape(named) + self.statement

    @property
    def for_the_author(self) -> Markup:
        return Markup(" ").join([self.for_readers, self.advice])


def notices_of(results: Results) -> tuple[Notice, ...]:
    """In the built-in wording, whatever templates the report has. Without a doubt, no template is read."""
    if not results.doubts and not any(model.design.notices for model in results.models.values()):
        return results.data_notices
    from statspec.report.templating import built_in, plain_text
    from statspec.report.variables import variables_for

    found = worded(results, lambda context: variables_for(context, built_in(), [])["say"])
    own = (Notice(each.code, plain_text(each.for_the_author)) for each in found[len(results.data_notices) :])
    return (*results.data_notices, *own)


def worded(results: Results, sentences: Callable[[Context], Any]) -> list[Worded]:
    """First the data's, then the formulas', which come with their words; then the doubts."""
    found: dict[tuple[str, str], Worded] = {}

    def add(code: str, statement: Markup, advice: Markup, model: str | None) -> Worded:
        notice = found.setdefault((code, " ".join(statement.split())), Worded(code, statement, advice))
        if model and len(results.models) > 1 and model not in notice.models:
            notice.models.append(model)
        return notice

    for name, model in results.models.items():
        for notice in model.design.notices:
            add(notice.code, *_statement_and_advice(notice), name)
    for raised in results.doubts:
        say, doubt, about = sentences(raised.context), raised.doubt, raised.context.about
        advice = getattr(say, f"advice_{doubt.code}", lambda _: Markup())(doubt)
        add(
            doubt.code, getattr(say, f"notice_{doubt.code}")(doubt), advice, about.name if about else None
        ).raised.append(raised)
    return [
        *(Worded(each.code, *_statement_and_advice(each)) for each in results.data_notices),
        *found.values(),
    ]


def _statement_and_advice(notice: Notice) -> tuple[Markup, Markup]:
    """One that comes with its words says what happened in its first sentence."""
    statement, *rest = re.split(r"(?<=\.) (?=[A-Z])", notice.message, maxsplit=1)
    return escape(statement), escape("".join(rest))


def ranked(notices: list[Worded]) -> list[list[Worded]]:
    """Those of one code together, and the gravest first."""
    by_code: dict[str, list[Worded]] = {code: [] for code in GRAVEST_FIRST}
    for notice in notices:
        by_code.setdefault(notice.code, []).append(notice)
    return [group for group in by_code.values() if group]


def anchor_of(context: Context, step: str) -> str:
    """Of a step's section. It stays the same when other sections come and go."""
    if context.key:
        return f"{step}-in-question-{int(context.key[-1]) + 1}"
    place = list(context.all_models).index(context.about.name) + 1 if context.about else 1
    return step if place == 1 else f"{step}-in-model-{place}"
