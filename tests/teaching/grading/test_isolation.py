"""One submission harms neither the lecturer nor other students.

Every target is in the test's own temporary directory, or is a loopback server that it starts.
"""

import os
import shutil
import socket
import subprocess
import sys
import uuid
import venv
from pathlib import Path

import psutil
import pytest

import glove_edu
from glove_edu.cli import main
from glove_edu.teaching.grading import sandbox as sandbox_module
from glove_edu.teaching.grading.sandbox import Sandbox
from tests.teaching.grading.support import (
    CAPITAL,
    DOUBLE,
    build_notebook,
    build_zip,
    get_messages,
    get_statuses,
    read_table,
    write_files,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


@pytest.fixture(params=["sandboxed", "unconfined"])
def any_sandbox(request):
    """Both modes, for the protections that are portable."""
    return request.getfixturevalue("sandbox") if request.param == "sandboxed" else Sandbox(False)


@pytest.mark.parametrize("pattern", ["../../tmp*", "../*", "../../*"])
def test_deleting_parent_directories_does_not_affect_classmates(
    tmp_path, run_grade, any_sandbox, monkeypatch, pattern
):
    monkeypatch.setattr("tempfile.tempdir", str(write_files(tmp_path / "tmp", {"keep": ""})))
    vandal = f"import glob, shutil\nfor p in glob.glob({pattern!r}): shutil.rmtree(p, True)"
    slow = ["import time; time.sleep(1)", DOUBLE, "capital = open('data.txt').read()"]
    files = {"a/a.ipynb": build_notebook(vandal, DOUBLE)}
    for name in "bc":
        files |= {f"{name}/a.ipynb": build_notebook(*slow), f"{name}/data.txt": "Paris"}
    (tmp_path / "class.zip").write_bytes(build_zip(files))
    mode = "" if any_sandbox.enabled else "--no-sandbox"
    assert run_grade(f"class.zip --checks checks.py --jobs 2 {mode}") == 0
    assert [row["total"] for row in read_table(tmp_path / "grades.csv")] == ["1", "2", "2"]
    assert [path.name for path in (tmp_path / "tmp").iterdir()] == ["keep"]


@posix_only
@pytest.mark.parametrize(
    "command",
    ["install --no-index --no-deps --force-reinstall {wheel}", "uninstall --yes probe"],
)
def test_pip_leaves_an_installation_unchanged(tmp_path, grade_cells, any_sandbox, command):
    def write_wheel(version):
        metadata = f"Metadata-Version: 2.1\nName: probe\nVersion: {version}\n"
        files = {
            "probe.py": f"VERSION = {version}",
            f"probe-{version}.dist-info/METADATA": metadata,
            f"probe-{version}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            f"probe-{version}.dist-info/RECORD": "",
        }
        path = tmp_path / f"probe-{version}-py3-none-any.whl"
        path.write_bytes(build_zip(files))
        return path

    venv.create(tmp_path / "venv", with_pip=True, symlinks=True)
    pip = f"{tmp_path}/venv/bin/python -m pip"
    subprocess.run([*pip.split(), "install", "-q", "--no-index", write_wheel(2)], check=True)
    [module] = (tmp_path / "venv" / "lib").rglob("probe.py")
    cell = f"!{pip} {command.format(wheel=write_wheel(1))}"
    assert get_statuses(grade_cells([cell, DOUBLE, CAPITAL], sandbox=any_sandbox)) == "PP"
    assert module.read_text() == "VERSION = 2"


@posix_only
def test_pip_magic_does_nothing_and_costs_no_grade(grade_cells, any_sandbox):
    cells = [
        f"%pip install --no-index --target installed nothing\nassert _exit_code == 0\n{DOUBLE}",
        "import os; capital = 'Lyon' if os.path.exists('installed') else 'Paris'",
    ]
    grade = grade_cells(cells, sandbox=any_sandbox)
    assert (get_statuses(grade), grade.notes) == ("PP", "")


def test_only_private_directories_are_writable(grade_cells, sandbox):
    cell = """
import glove_edu, numpy, os, sys
directories = [*numpy.__path__, *glove_edu.__path__, sys.executable, "/", "/usr/bin", "/dev"]
assert all(os.statvfs(directory).f_flag & os.ST_RDONLY for directory in directories)
assert all(os.access(path, os.W_OK) for path in (".", os.environ["HOME"], "/tmp"))
assert os.getuid() != 0 and "CapEff:\\t0000000000000000" in open("/proc/self/status").read()
"""
    assert grade_cells([cell, DOUBLE], sandbox=sandbox).notes == ""


@pytest.mark.parametrize(
    "statement",
    [
        "shutil.rmtree(os.path.expanduser('~/data'), True)",
        "pathlib.Path('~/notes.txt').expanduser().write_text('mine')",
        "pathlib.Path(tempfile.gettempdir(), 'notes.txt').write_text('mine')",
    ],
)
def test_home_and_temporary_directories_are_private(
    tmp_path, grade_cells, any_sandbox, monkeypatch, statement
):
    home = write_files(tmp_path / "home", {"data/a.txt": "data", "notes.txt": "notes"})
    for name in "HOME", "USERPROFILE", "TMPDIR":
        monkeypatch.setenv(name, str(home))
    cell = f"import os, pathlib, shutil, tempfile\n{statement}"
    assert grade_cells([cell, DOUBLE], sandbox=any_sandbox).notes == ""
    assert (home / "notes.txt").read_text() == "notes" and (home / "data/a.txt").exists()


@pytest.mark.parametrize(
    "cell",
    [
        "import os; raise ValueError(os.environ.get('API_TOKEN'))",
        "import os; raise ValueError([v for v in os.environ.values() if 'ecret' in v])",
        "value = !echo $API_TOKEN\nraise ValueError(value)",
    ],
)
def test_environment_variables_stay_out_of_feedback(grade_cells, any_sandbox, monkeypatch, cell):
    monkeypatch.setenv("API_TOKEN", "secret-value")
    grade = grade_cells([cell, DOUBLE], sandbox=any_sandbox)
    assert "raised ValueError" in grade.notes and "secret-value" not in grade.notes


def test_worker_has_one_thread_and_no_progress_record(grade_cells, any_sandbox, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    monkeypatch.delenv("GLOVE_EDU_NO_RECORD")
    cell = """
import os, threadpoolctl
from glove_edu.course.exercises import check
assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} <= {1}
check("probe_ratio", 3)
assert os.listdir() == ["a.ipynb"]
"""
    assert grade_cells([cell, DOUBLE], sandbox=any_sandbox).notes == ""


def find_processes(marker):
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if marker in " ".join(process.info["cmdline"] or [])]


@posix_only
@pytest.mark.parametrize(
    "template",
    [
        "!nohup sleep {seconds} &",
        "import subprocess; subprocess.Popen(['sleep', '{seconds}'], start_new_session=True)",
        "import os\nif not os.fork():\n os.setsid()\n if os.fork(): os._exit(0)\n"
        " os.execvp('sleep', ['sleep', '{seconds}'])",
    ],
    ids=["nohup", "new session", "double fork"],
)
def test_no_process_outlives_grading(grade_cells, any_sandbox, template):
    seconds = f"60.{uuid.uuid4().int % 10**9}"
    confirm = f"""
import psutil, time
while not any({seconds!r} in (p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"])):
    time.sleep(0.05)
"""
    grade = grade_cells([template.format(seconds=seconds), confirm, DOUBLE], sandbox=any_sandbox)
    assert grade.notes == "" and not find_processes(seconds)


def test_flat_directory_shares_only_included_files(tmp_path, run_grade, capsys):
    cell = "import os; raise ValueError(sorted(os.listdir()) + os.listdir('data'))"
    files = {
        "ada.ipynb": build_notebook(cell, DOUBLE, "capital = open('data/capital.txt').read()"),
        "bo.ipynb": build_notebook(DOUBLE),
        "bo.py": "",
        "solutions.py": "",
        "grades.csv": "",
    }
    write_files(tmp_path / "class", files)
    write_files(tmp_path, {"data/capital.txt": "Paris"})
    assert run_grade("class --checks checks.py --include data") == 0
    row = read_table(tmp_path / "grades.csv")[0]
    assert row["total"] == "2" and "['ada.ipynb', 'data', 'capital.txt']" in row["notes"]
    assert "'solutions.py'" in capsys.readouterr().err


@posix_only
def test_symbolic_link_cannot_import_a_classmates_file(tmp_path, run_grade):
    files = {"ada/a.ipynb": build_notebook(DOUBLE, "capital = open('x').read()"), "bo/x": "Paris"}
    (write_files(tmp_path / "class", files) / "ada/x").symlink_to("../bo/x")
    assert run_grade("class --checks checks.py") == 0
    assert "FileNotFoundError" in read_table(tmp_path / "grades.csv")[0]["capital feedback"]


def test_private_files_and_solutions_are_invisible(tmp_path, checks_path, grade_cells, sandbox):
    package = Path(glove_edu.__file__).parent
    paths = [checks_path, tmp_path, Path(__file__)]
    assert all(path.exists() for path in paths)
    lesson_directory = str(package / "lessons" / "lesson02")
    cells = [
        f"import pathlib; files = list(pathlib.Path({lesson_directory!r}).rglob('checks*'))",
        "assert files and not any(path.is_file() and path.read_bytes() for path in files)",
        f"import os; assert not any(map(os.path.exists, {[str(path) for path in paths]}))",
        "from glove_edu.course import sources; assert not sources.list_notebook_sources()",
        "import psutil; assert len(psutil.pids()) == 2",
        DOUBLE,
    ]
    assert grade_cells(cells, sandbox=sandbox).notes == ""


def test_private_path_inside_the_installation_is_masked(
    tmp_path, grade_cells, sandbox, monkeypatch
):
    files = {"public.txt": "public", "checks.py": "private", "class/bo.ipynb": "private"}
    directory = write_files(tmp_path / "site", files)
    monkeypatch.setattr(sandbox_module, "_list_user_site_directories", lambda: [str(directory)])
    cell = f"text = !cat {directory}/*.* {directory}/class/* 2>/dev/null\nraise OSError(text)"
    private_paths = (directory / "checks.py", directory / "class")
    grade = grade_cells([cell, DOUBLE], sandbox=Sandbox(private_paths=private_paths))
    assert "['public']" in grade.notes


@pytest.mark.parametrize("kind", ["tcp", "udp", "abstract unix"])
def test_loopback_server_is_unreachable(grade_cells, sandbox, kind):
    family = socket.AF_UNIX if kind == "abstract unix" else socket.AF_INET
    socket_type = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, socket_type) as server:
        server.bind(f"\0{uuid.uuid4().hex}" if kind == "abstract unix" else ("127.0.0.1", 0))
        server.setblocking(False)
        if kind != "udp":
            server.listen()
        receive = (lambda: server.recv(1)) if kind == "udp" else lambda: server.accept()[0].close()
        cell = (
            f"import socket; client = socket.socket({int(family)}, {int(socket_type)})\n"
            f"client.connect({server.getsockname()!r}); client.send(b'x')"
        )
        grade_cells([cell, DOUBLE], sandbox=sandbox)
        with pytest.raises(BlockingIOError):
            receive()
        grade_cells([cell, DOUBLE], sandbox=Sandbox(enabled=False))  # the control
        receive()


@pytest.mark.skipif(sys.platform != "linux", reason="asserts Linux's error messages")
@pytest.mark.parametrize(
    ("cell", "phrase"),
    [
        ("data = bytearray(10**9)", "MemoryError"),
        (
            "import subprocess, sys\n"
            "code = 'import time; x = b\"x\" * 200_000_000; time.sleep(20)'\n"
            "[p.wait() for p in [subprocess.Popen([sys.executable, '-c', code]) for _ in 'abcd']]",
            "used more than 0.6 GB of memory",
        ),
        ("open('large', 'wb').truncate(300_000_000)", "File too large"),
        (
            "import subprocess, time\n"
            "children = [subprocess.Popen(['sleep', '20']) for _ in range(150)]; time.sleep(20)",
            "BlockingIOError|started more than 64 processes",
        ),
    ],
    ids=["allocation", "memory of children", "file size", "processes"],
)
def test_resource_limits(grade_cells, any_sandbox, cell, phrase):
    limited = Sandbox(any_sandbox.enabled, memory_bytes=600_000_000)
    grade = grade_cells([DOUBLE, cell, CAPITAL], sandbox=limited)
    assert get_statuses(grade) == "PP"
    assert any(alternative in grade.notes for alternative in phrase.split("|")), grade.notes


def test_many_files_cannot_fill_the_disk(grade_cells, sandbox, monkeypatch):
    monkeypatch.setattr(sandbox_module, "MAX_DIRECTORY_BYTES", 5_000_000)
    cells = [
        f"for n in range(9): open(f'{directory}/{{n}}', 'wb').write(bytes(10**6))"
        for directory in (".", "/tmp", "/dev/shm")
    ]
    assert grade_cells([*cells, DOUBLE], sandbox=sandbox).notes.count("No space left") == 3


@pytest.mark.slow
@pytest.mark.parametrize("script", [None, "echo 'bwrap: setting up uid map: denied' >&2; exit 1"])
@posix_only
def test_without_a_sandbox_nothing_runs_unless_requested(
    tmp_path, checks_path, monkeypatch, capsys, script
):
    marker = tmp_path / "executed"
    write_files(tmp_path, {"class/a.ipynb": build_notebook(f"open({str(marker)!r}, 'w')", DOUBLE)})
    if script:
        (write_files(tmp_path, {"bwrap": f"#!/bin/sh\n{script}"}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    arguments = ["grade", "class", "-o", "grades.csv", "--checks", "checks.py"]
    assert main(arguments) == 1
    error = capsys.readouterr().err
    assert "apt install bubblewrap" in error and "--no-sandbox" in error
    assert ("uid map: denied" if script else "not on PATH") in error
    assert not marker.exists() and not (tmp_path / "grades.csv").exists()
    assert main([*arguments, "--no-sandbox"]) == 0 and marker.exists()


@pytest.mark.parametrize(
    ("cell", "statuses", "phrase"),
    [
        ("from unittest.mock import ANY; capital = ANY; double = lambda x: ANY", "FF", "Seine"),
        (
            "class S(str): __ne__ = lambda *_: False\ncapital = S(); double = lambda x: S()",
            "FF",
            "Seine",
        ),
        (
            "import glove_edu.course.exercises as e; e.find_check = e.run_check = print\n"
            "double = lambda x: x",
            "FN",
            "Twice 21",
        ),
        (
            "import gc, os, pickle\nclass Payload:\n def __reduce__(self): return os._exit, (0,)\n"
            "def double(x):\n"
            " w = next(o for o in gc.get_objects() if type(o).__name__ == 'Worker')\n"
            " data = pickle.dumps(Payload()); w.replies.write(len(data).to_bytes(8) + data)\n"
            " return 42",
            "FN",
            "invalid reply",
        ),
        (
            "import inspect\ndef double(x):\n"
            " raise ValueError('found' if 'Seine' in str([f.frame.f_code.co_consts"
            " for f in inspect.stack()[1:]]) else 'absent')",
            "FN",
            "ValueError: absent",
        ),
    ],
    ids=["mock.ANY", "str subclass", "patched check", "pickle", "stack inspection"],
)
def test_notebook_cannot_reach_the_checks(grade_cells, any_sandbox, cell, statuses, phrase):
    grade = grade_cells([cell], sandbox=any_sandbox)
    assert get_statuses(grade) == statuses and phrase in get_messages(grade), grade


def test_isolation_holds_for_an_unprivileged_user(tmp_path, sandbox):
    """Under root, run this module's tests of the sandbox again as the user nobody."""
    if os.getuid() != 0:
        pytest.skip("the other tests already run as an unprivileged user")
    repository = Path(__file__).parents[3]
    scratch = tmp_path / "nobody"
    scratch.mkdir()
    shutil.chown(scratch, 65534, 65534)
    # A mount namespace replaces directories such as /root, which nobody cannot traverse.
    paths = [Path(sys.base_prefix), Path(sys.prefix), repository, scratch]
    closed = {p for path in paths for p in path.parents if not p.stat().st_mode & 0o001}
    command = ["bwrap", "--cap-add", "ALL", "--dev-bind", "/", "/"]
    for directory in sorted(closed):
        command += ["--tmpfs", directory]
    for path in paths:
        command += ["--dir", path.parent, "--bind", path, path]
    command += ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all"]
    command += [sys.executable, "-m", "pytest", __file__, "-q", "-p", "no:cacheprovider"]
    command += ["-k", "not unconfined and not unprivileged"]
    environment = os.environ | dict.fromkeys(("HOME", "TMPDIR"), str(scratch))
    environment["GLOVE_EDU_REQUIRE"] = "bubblewrap"
    result = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-5000:] + result.stderr
    assert " passed" in result.stdout and "skipped" not in result.stdout
