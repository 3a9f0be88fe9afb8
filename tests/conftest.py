import json
import os
import threading
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

import glove_edu as ge
from glove_edu.course.sources import list_lesson_sources
from glove_edu.teaching.editions import create_edition
from glove_edu.teaching.handouts import get_run_path, save_run, write_handouts_from_runs
from glove_edu.teaching.site.recordings import LessonRun, read_widget_examples, record_lesson
from tests.environment import require_dependency
from tests.lessons.nbval_plugin import get_recording_path

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def chromium():
    from tests.browser.lab import CHROMIUM

    return require_dependency(CHROMIUM, "chromium")


@pytest.fixture(scope="session")
def gensim():
    require_dependency(find_spec("gensim"), "gensim")
    return import_module("gensim.models")


@pytest.fixture(scope="session")
def real_data_directory():
    """The directory of corpora and other tools' files that docs/performance.md describes."""
    return Path(require_dependency(os.environ.get("GLOVE_EDU_DATA"), "GLOVE_EDU_DATA"))


@pytest.fixture(scope="session")
def webster():
    return ge.datasets.load_corpus("webster")


@pytest.fixture(scope="session")
def small_corpus(webster):
    return webster.sample(60_000)


@pytest.fixture(scope="session")
def small_counts(small_corpus):
    return ge.count_cooccurrences(small_corpus)


@pytest.fixture
def pipe():
    """A function that returns the path of a pipe with the given bytes, like /dev/stdin."""
    if not Path("/dev/fd").is_dir():
        pytest.skip("requires /dev/fd")
    read_descriptor, write_descriptor = os.pipe()

    def write_content(content):
        with suppress(BrokenPipeError), os.fdopen(write_descriptor, "wb") as file:
            file.write(content)

    def create_pipe(content):
        threading.Thread(target=write_content, args=[content], daemon=True).start()
        return f"/dev/fd/{read_descriptor}"

    yield create_pipe
    os.close(read_descriptor)


def get_lesson_run(config, source):
    """Return a run with the widgets that nbval's kernel recorded, or else execute the lesson."""
    cell_ids = read_widget_examples(source)
    try:
        recordings = {
            cell_id: json.loads(get_recording_path(config, source, cell_id).read_bytes())
            for cell_id in cell_ids
        }
    except (FileNotFoundError, json.JSONDecodeError):  # nbval has not run it, or is still writing
        return record_lesson(source)
    return LessonRun(create_edition(source, "instructor"), recordings)


@pytest.fixture(scope="session")
def handouts_directory(tmp_path_factory, pytestconfig):
    """The handouts of every lesson. The instructor's notebooks may lack their outputs."""
    directory = tmp_path_factory.mktemp("handouts")
    runs = {source: get_lesson_run(pytestconfig, source) for source in list_lesson_sources()}
    for source, run in runs.items():
        save_run(run, get_run_path(directory, source))
    write_handouts_from_runs(directory, runs)
    return directory
