"""A check gives the same verdict through a worker as it does in the notebook."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

from glove_edu.course.exercises import run_check
from glove_edu.course.registry import load_lesson_checks
from glove_edu.course.sources import list_lesson_sources
from glove_edu.teaching.grading.client import start_worker
from glove_edu.teaching.grading.sandbox import Sandbox
from glove_edu.teaching.grading.shared_state import SharedState
from tests.teaching.grading.support import get_messages, get_statuses

IMPORTS = "import collections, contextlib, inspect, io, pathlib, random, tempfile\n"
IMPORTS += "import numpy as np, scipy.sparse, glove_edu as ge\n"

# The definition of an answer, and the body of a check that it must pass.
CASES = {
    "keywords": ("def task(a, *, name): return a, name", "assert answer(1, name=2) == (1, 2)"),
    "in-place update": (
        "def task(W, items, options): W *= 2; items[0] += 1; items.append(3); options['a'] = 1",
        "W, b, options = np.ones(2), np.zeros(1), {}; items = [b]\n"
        "answer(W, items, options=options)\n"
        "assert W.sum() == 4 and b[0] == 1 and items[1] == 3 and options == {'a': 1}",
    ),
    "callback": (
        "def task(f): return f(1) + f(x=2)",
        "calls = []\nassert answer(lambda x: calls.append(x) or x) == 3 and calls == [1, 2]",
    ),
    "callback's code is hidden": (
        "def task(f): return hasattr(f, '__code__')",
        "assert answer(lambda: 'secret') is False",
    ),
    "callback that raises": (
        "def task(f):\n try: f()\n except ZeroDivisionError: return 'caught'",
        "assert answer(lambda: 1 / 0) == 'caught'",
    ),
    "generators": (
        "def task(items): return (2 * x for x in items)",
        "assert list(answer(x for x in (1, 2))) == [2, 4]",
    ),
    "closure": ("task = lambda a: lambda b: a + b", "assert answer(1)(2) == 3"),
    "class": (
        "class task:\n def fit(self, x): self.total_ = sum(x); return self\n"
        " def add(self, other): return self.total_ + other.total_",
        "model = answer().fit([1, 2]); model.total_ += 1\n"
        "assert model.add(model) == 8 and not hasattr(model, 'other') and not callable(model)",
    ),
    "check's class": (
        "def task(point): return point.double()",
        "class Point:\n  x = 2\n  def double(self): return 2 * self.x\nassert answer(Point()) == 4",
    ),
    "exception": (
        "def task(): raise KeyError('ice')",
        "try: answer()\nexcept LookupError as error: assert 'ice' in str(error)\nelse: assert 0",
    ),
    "word vectors": (
        "task = ge.WordVectors(['a', 'b'], np.eye(2))",
        "assert isinstance(answer, ge.WordVectors) and answer.similarity('a', 'b') == 0",
    ),
    "estimator": (
        "def task(corpus): return ge.LSA(2).fit(ge.count_cooccurrences(corpus))",
        "cls = ge.LSA; model = answer(ge.Corpus.from_texts(['a b c d', 'b d a']))\n"
        "assert isinstance(model, cls) and model.vectors_.dim == 2",
    ),
    "sparse matrix": (
        "def task(X): return scipy.sparse.csr_array(X)",
        "assert (answer(np.eye(2)) @ np.ones(2)).tolist() == [1, 1]",
    ),
    "counter": (
        "task = collections.Counter('aab')",
        "assert answer.most_common(1) == [('a', 2)] and answer['z'] == 0",
    ),
    "array-like": (
        "class Series:\n def __array__(self, *_, **__): return np.ones(2)\ntask = Series()",
        "assert np.allclose(answer, [1, 1])",
    ),
    "range and keys": (
        "task = lambda: (range(3), {'a': 1}.keys())",
        "numbers, keys = answer()\n"
        "assert np.array_equal(numbers, [0, 1, 2]) and 'a' in keys and len(keys) == 1",
    ),
    "introspection": (
        "def task(W, scale=2):\n    'Scale W.'\n    return W * scale",
        "assert (answer.__name__, answer.__doc__) == ('task', 'Scale W.')\n"
        "assert list(inspect.signature(answer).parameters) == ['W', 'scale']\n"
        "assert 'return W * scale' in inspect.getsource(answer)\n"
        "assert answer.__code__.co_varnames == ('W', 'scale')",
    ),
    "containers": (
        "task = collections.defaultdict(int), {'a': 1}.keys(), scipy.sparse.dok_array((2, 2))",
        "assert answer[0]['new'] == 0 and answer[1] == {'a'} and answer[2].toarray().sum() == 0",
    ),
    "files in both directions": (
        "def task(a, b): pathlib.Path(b).write_text(pathlib.Path(a).read_text().upper())",
        "pathlib.Path('a').write_text('ice'); answer('a', b='b')\n"
        "assert open('b').read() == 'ICE'\n"
        "with tempfile.TemporaryDirectory() as name:\n"
        "  a, b = pathlib.Path(name, 'a'), pathlib.Path(name, 'b'); a.write_text('sea')\n"
        "  answer(a, str(b)); assert b.read_text() == 'SEA'",
    ),
    "file from a cell": ("task = open('x', 'w').write('1')", "assert open('x').read() == '1'"),
    "seeded generators": (
        "task = lambda: (np.random.rand(), random.random())",
        "np.random.seed(0); random.seed(0); draws = [answer(), answer()]\n"
        "np.random.seed(0); random.seed(0)\n"
        "assert draws == [(np.random.rand(), random.random()) for _ in range(2)]",
    ),
    "printed output": (
        "task = lambda: print('ice')",
        "with contextlib.redirect_stdout(io.StringIO()) as output: answer()\n"
        "assert output.getvalue() == 'ice\\n'",
    ),
    "student's file": ("task = 1", "assert open('a.ipynb').read().startswith('{')"),
}


@pytest.mark.parametrize(("definition", "body"), CASES.values(), ids=CASES)
def test_custom_check(grade_cells, definition, body):
    indented_body = re.sub("(?m)^", "    ", body)
    checks = f"{IMPORTS}@ge.course.exercise\ndef task(answer):\n{indented_body}"
    grade = grade_cells([IMPORTS, definition], checks=checks)
    assert get_statuses(grade) == "P", grade


def test_documented_checks_file_of_the_last_release(grade_cells):
    checks = """
import numpy as np

from glove_edu.course import Mistake, attempt, exercise


@exercise
def unit_rows(answer):
    result = attempt(answer, np.array([[3.0, 4.0], [0.0, 2.0]]))
    if not np.allclose(result, [[0.6, 0.8], [0.0, 1.0]]):
        raise Mistake("Divide each row by its own length.")
    return "Dot products of these rows are cosines."
"""
    for expression, status in ("np.linalg.norm(W, axis=1)[:, None]", "P"), ("5", "F"):
        cell = f"import numpy as np\ndef unit_rows(W): return W / {expression}"
        assert get_statuses(grade_cells([cell], checks=checks)) == status


@pytest.mark.parametrize(
    ("body", "definition"),
    [
        ("try: answer()\n    except: pass", "import os; task = lambda: os._exit(0)"),
        ("assert all(map(answer, [1]))", "task = lambda x: next(iter([]))"),
        ("assert abs(answer - 3) < 1", "class T: __sub__ = lambda *_: 0\ntask = T()"),
    ],
    ids=["hidden crash", "StopIteration", "arithmetic"],
)
def test_answer_cannot_bypass_a_check(grade_cells, body, definition):
    checks = f"from glove_edu.course import exercise\n@exercise\ndef task(answer):\n    {body}"
    assert get_statuses(grade_cells([definition], checks=checks)) == "F"


@pytest.mark.parametrize("name", ["../outside", "{tmp_path}/outside"])
def test_worker_cannot_write_outside_the_checkers_directory(tmp_path, name):
    (tmp_path / "input").mkdir()
    with pytest.raises(ValueError, match="outside the working directory"):
        SharedState(tmp_path / "input").apply_files({name.format(tmp_path=tmp_path): b""})
    assert not (tmp_path / "outside").exists()


def test_check_that_hangs_on_an_answer_times_out(grade_cells):
    checks = "import glove_edu as ge\n@ge.course.exercise\ndef task(answer):\n while answer: pass"
    grade = grade_cells(["task = 1"], checks=checks, timeout=1)
    assert get_statuses(grade) == "F" and "did not finish" in get_messages(grade)


@pytest.mark.parametrize("lesson", [source.name[:2] for source in list_lesson_sources()])
def test_every_known_wrong_answer_gets_the_notebooks_feedback(tmp_path, has_sandbox, lesson):
    checks = load_lesson_checks(lesson)
    module = import_module(f"tests.lessons.wrong_answers.lesson{lesson}")
    tmp_path.chmod(0o755)
    with start_worker(Sandbox(enabled=has_sandbox), tmp_path, Path()) as client:
        assert client.send_request("run_cell", inspect.getsource(module), 60) == ""
        for index, (name, local_answer, _) in enumerate(module.WRONG_ANSWERS):
            client.send_request("run_cell", f"answer = WRONG_ANSWERS[{index}][1]", 60)
            remote_answer = client.send_request("get_answer", "answer")
            expected = run_check(name, checks[name], local_answer, bool)
            assert run_check(name, checks[name], remote_answer, bool) == expected
