"""What only the installed command, in a process of its own, can show."""

import json
import os
import re
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from statspec.publishing.publish import publish_index
from statspec.report.pdf import pdf_obstacle

ENDLESS = "reps: 10000000"


def test_the_same_bytes_anywhere_and_on_any_number_of_cores(project):
    project.spec("mass.yaml", "title: Größe ≤ 5\nreport: {style: brief}")
    (elsewhere := project.folder / "else where").mkdir()
    for name in ("mass.yaml", "penguins.csv"):
        shutil.copy(name, elsewhere)
    (elsewhere / "other.yaml").write_text("data: penguins.csv\nmodel: année ~ 体重", "utf-8")
    (elsewhere / "größe.yaml").write_text("data: penguins.csv\nmodel: year ~ 1")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}

    for out in ("output", "serial"):  # a folder's build leaves an index, which reports then link to
        publish_index(project.folder / out, b"")
    assert project.run("build mass.yaml --jobs 3", TZ="Pacific/Auckland", PYTHONHASHSEED="1")[0] == 0
    status, output = project.run(
        "build . --jobs 2", cwd=elsewhere, TZ="UTC", PYTHONHASHSEED="2", **ascii_only
    )
    assert status == 2 and r'no column "ann\xe9e"' in output
    assert project.call("build mass.yaml --out serial").exit_code == 0

    files = project.files("output/mass")
    assert {"report.html", "results.json"} < set(files) and (pdf_obstacle() or "report.pdf" in files)
    assert files == project.files("else where/output/mass") == project.files("serial/mass")


def test_only_what_is_needed_is_imported(project):
    def imported(line):
        return set(
            re.findall(r"\| +([\w.]+)$", project.run(line, PYTHONPROFILEIMPORTTIME="1")[1], re.MULTILINE)
        )

    project.spec("mass.yaml")
    assert {"typer", "numpy", "pydantic", "rich"} & imported("--help") == {"typer"}
    heavy = {
        "matplotlib",
        "weasyprint",
        "rich",
        "scipy.stats",
        "distributed",
        "watchfiles",
    }
    assert {"pandas", *heavy} & imported("build mass.yaml --format json") == {"pandas"}
    unused = re.compile(
        r"statspec\.(selection|models\.(mixed|outcomes|sparse|negative_binomial|absorbed_fit)|publishing\.drift|"
        r"workflow\.(kinds\.(glm|mixed|outcomes|absorbed)|steps\.(means|simulation|selection|validate))|"
        r"report\.charts\.(choosing|groups|forest))"
    )
    modules = imported("build mass.yaml --format html,json --jobs 1")
    assert "matplotlib.ticker" in modules and "matplotlib.pyplot" not in modules
    assert not [*filter(unused.match, modules)]


def is_alive(group):
    """Whether any process of the group runs. A container may leave dead ones unreaped."""
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
            if int(its_group) == group and state != "Z":
                return True
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_a_stopped_pool_leaves_no_process_and_no_traceback(project, stop):
    project.spec("a.yaml")
    for name in ("b.yaml", "c.yaml"):
        spec = project.spec(name)
        spec.write_text(spec.read_text().replace("reps: 200", ENDLESS))
    process = project.start("build . --format json --jobs 2")
    next(line for line in process.stdout if line.startswith("Wrote"))
    os.killpg(process.pid, signal.SIGINT) if stop == "Ctrl-C" else process.kill()
    assert process.communicate(timeout=5)[0] == ""
    assert process.returncode == (130 if stop == "Ctrl-C" else -signal.SIGKILL)
    project.eventually(lambda: not is_alive(process.pid))
    assert set(project.files()) == {"a/results.json", "a/.statspec.json"}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_pool_that_loses_a_worker_loses_no_report(project):
    for name in "abcdef":
        project.spec(f"{name}.yaml")
    process = project.start("build . --format html --jobs 2")
    next(line for line in process.stdout if line.startswith("Wrote"))
    worker = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()[0]
    os.kill(int(worker), signal.SIGKILL)
    process.communicate(timeout=60)
    assert process.returncode == 0
    assert len([name for name in project.files() if name.endswith("report.html")]) == 6


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_long_work_shows_progress_on_a_terminal_and_stops_on_ctrl_c(project):
    spec = project.spec("mass.yaml")
    spec.write_text(spec.read_text().replace("reps: 200", ENDLESS))
    screen, terminal = os.openpty()
    process = project.start("build mass.yaml --format html --jobs 2", stderr=terminal, TERM="xterm")
    os.close(terminal)
    shown = b""
    while b"%" not in shown:
        shown += os.read(screen, 4096)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=5)
    shown += os.read(screen, 65536)
    os.close(screen)
    assert process.returncode == 130 and b"Traceback" not in shown
    assert b"\x1b[?25h" in shown  # the cursor is back


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_lost(project):
    pytest.importorskip("distributed")
    for name in "abc":
        project.spec(f"specs/{name}.yaml", f"title: {name}")
    project.spec("specs/groups.yaml", "for_each: year")
    (project.folder / "mine.css").write_text("h1 { color: teal }")
    (project.folder / "own").mkdir()
    (project.folder / "own/sentences.html.j2").write_text(
        "{% macro default_title() %}Our words{% endmacro %}"
    )
    (far := project.folder / "far").mkdir()
    on_loopback = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    project.start(f"scheduler {on_loopback} --port 0 --scheduler-file at.json", "dask")
    found = project.folder / "at.json"
    address = json.loads(project.eventually(lambda: found.exists() and found.read_text()))["address"]
    worker = f"worker {address} {on_loopback} --nthreads 1 --no-nanny"

    line = "build specs --format html,json --stylesheet mine.css --templates own"
    build = project.start(f"{line} --scheduler {address}")
    assert (
        f"has no workers, so this waits for one. Start one with: dask worker {address}"
        in build.stdout.readline()
    )
    doomed = project.start(worker, "dask", cwd=far)
    next(line for line in build.stdout if line.startswith("Wrote"))
    doomed.kill()
    doomed.communicate()
    assert build.poll() is None
    project.start(worker, "dask", cwd=far)
    assert project.call(f"{line} --out local").exit_code == 0
    output = build.communicate(timeout=120)[0]
    assert build.returncode == 0, output
    assert project.files() == project.files("local")
    assert all(words in project.files()["groups/2009/report.html"] for words in (b"teal", b"Our words"))


def test_watch_follows_edits_and_serves_only_the_report(project):
    spec = project.spec("mass.yaml", "title: First title")
    address = re.search(r"http://127\.0\.0\.1:\d+", project.start("watch mass.yaml").stdout.readline())[0]

    def get(path="/", **headers):
        try:
            with build_opener(ProxyHandler({})).open(Request(address + path, headers=headers)) as reply:
                return reply.read().decode()
        except HTTPError as error:
            return str(error.code)

    def save(text):
        spec.with_suffix(".tmp").write_text(text)
        spec.with_suffix(".tmp").replace(spec)

    project.eventually(lambda: "First title" in get())
    assert get("/version") in get()
    assert [get("/mass.yaml"), get("/../penguins.csv"), get(Host="example.org")] == ["404", "404", "403"]

    save(spec.read_text().replace("penguins.csv", "new/a&b.csv"))
    project.eventually(lambda: "mass.yaml:1:7: no file &#34;new/a&amp;b.csv" in get())
    (project.folder / "new").mkdir()
    shutil.copy("penguins.csv", "new/a&b.csv")
    project.eventually(lambda: "46.70" in get())
    assert not project.files()


def test_a_closed_pipe_leaves_no_spec_unbuilt(project):
    project.spec("a.yaml")
    project.spec("b.yaml")
    process = project.start("build a.yaml b.yaml --format json --jobs 1")
    process.stdout.close()
    assert process.wait(120) == 0 and {"a/results.json", "b/results.json"} <= set(project.files())
