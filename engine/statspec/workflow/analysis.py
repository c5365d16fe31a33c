"""The standard report and a homework question are both a list of steps, run here."""

from dataclasses import replace
from functools import cache

from threadpoolctl import ThreadpoolController

from statspec.data import Dataset
from statspec.problems import Notice, Problems, listing
from statspec.spec import Question, Spec, SpecFile
from statspec.workflow import fitting
from statspec.workflow.model import Model
from statspec.workflow.notices import model_notices
from statspec.workflow.results import Results, Run, Subject
from statspec.workflow.steps import STEPS, Step
from statspec.workflow.task import Task


def analyse(spec_file: SpecFile, data: Dataset, *, subject: Subject | None = None) -> Results:
    return _results(spec_file, data, subject, resample=True)


def check(spec_file: SpecFile, data: Dataset) -> Results:
    """Finds the same mistakes as `analyse`, without its resampling."""
    return _results(spec_file, data, None, resample=False)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _results(spec_file: SpecFile, data: Dataset, subject: Subject | None, resample: bool) -> Results:
    spec, problems = spec_file.spec, Problems()
    notices: dict[Notice, list[str]] = {notice: [] for notice in data.notices}
    # BLAS rounds differently on several threads.
    with _thread_pools().limit(limits=1, user_api="blas"):
        models = _fit_models(spec, data)
        every = tuple(models.values())
        top = Task(
            spec=spec,
            steps=spec,
            key=(),
            data=data,
            model=every[0],
            models=every,
            all_models=models,
            levels=spec.confidence,
            alpha=spec.alpha,
            resample=resample,
            notices=notices,
        )
        tasks = {name: replace(top, model=model) for name, model in models.items()}
        for task in tasks.values():
            for notice in model_notices(task.model):
                task.notice(notice.code, notice.message)

        shared = _run(top, [step for step in STEPS if step.spans_models], problems)
        own = [step for step in STEPS if not step.spans_models]
        runs = {name: _run(task, own, problems) for name, task in tasks.items()}
        questions = {
            question.id: _run(_question_task(top, question, index), list(STEPS), problems)
            for index, question in enumerate(spec.questions)
        }
    problems.raise_any()
    told = tuple(_naming(notice, names if len(models) > 1 else []) for notice, names in notices.items())
    return Results(spec_file, data, subject, models, shared, runs, questions, told)


def _naming(notice: Notice, models: list[str]) -> Notice:
    if not (models := list(dict.fromkeys(models))):
        return notice
    return replace(notice, message=f"Model{'s' * (len(models) > 1)} {listing(models)}: {notice.message}")


def _fit_models(spec: Spec, data: Dataset) -> dict[str, Model]:
    problems, models = Problems(), {}
    for name, model in spec.named_models.items():
        with problems.at():
            models[name] = fitting.fit(name, spec.model_key(name), model, data)
    problems.raise_any()
    return models


def _question_task(top: Task, question: Question, index: int) -> Task:
    models = (top.all_models[question.model],) if question.model else top.models
    return replace(
        top,
        steps=question,
        key=("questions", index),
        model=models[0],
        models=models,
        levels=question.confidence or top.levels,
        alpha=question.alpha or top.alpha,
    )


def _run(task: Task, steps: list[Step], problems: Problems) -> Run:
    results = {}
    for step in steps:
        if step.name in task.steps.model_fields_set:
            options = getattr(task.steps, step.name)
        else:
            options = None if task.spec.questions else step.default
        if options is not None:
            with problems.at(*task.key, step.name):
                # After a mistake, only further mistakes are worth finding.
                result = step.run(replace(task, resample=False) if problems.found else task, options)
                if result is not None:
                    results[step.name] = result
    return Run(task, results)
