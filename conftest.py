import os

from jupyter_core.utils import ensure_event_loop

pytest_plugins = ["tests.lessons.nbval_plugin"]

# Kernels inherit these. nbval would otherwise compare a progress bar, or a learner's progress.
# They must be set before glove_edu.course is imported, which opens the progress store.
os.environ.update(TQDM_DISABLE="1", GLOVE_EDU_NO_RECORD="1")

# nbval's loop. On Windows pyzmq warns in the default one, which Playwright still needs for itself.
ensure_event_loop(prefer_selector_loop=True)


def pytest_xdist_setupnodes():
    """Limit the default thread count of each xdist worker, since the workers fill the CPUs."""
    for name in "LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        os.environ.setdefault(name, "1")
