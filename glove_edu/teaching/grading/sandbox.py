"""The command, environment and resource limits with which a worker starts."""

import os
import random
import shutil
import site
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import glove_edu
from glove_edu.course.registry import list_check_files
from glove_edu.support.files import get_resource_path

MAX_PROCESS_COUNT = 64
MAX_FILE_BYTES = 200_000_000
MAX_DIRECTORY_BYTES = 500_000_000  # for each writable directory in the sandbox

INSTALLATION_REMEDY = (
    "On Linux, or in WSL 2 on Windows, install bubblewrap 0.7 or later (sudo apt install "
    "bubblewrap); Ubuntu 24.04 also needs an AppArmor profile, see docs/grading.md. Or pass "
    "--no-sandbox to run the students' code with access to your files and network."
)

_PACKAGE_DIRECTORY = Path(glove_edu.__file__).parent
_PREFIX_ENTRIES = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "pyvenv.cfg")
_SYSTEM_CONFIGURATION = ("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime")
_DYNAMIC_USER_IDS = range(61184, 65520)  # reserved by convention for transient users
_THREAD_VARIABLES = (
    "LOKY_MAX_CPU_COUNT",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_INHERITED_VARIABLES = ("SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Launch:
    """How to start one worker. Paths are as the worker sees them."""

    command: list[str]
    environment: dict[str, str]
    input_directory: Path
    user_id: int | None  # the worker switches to this user before it runs a cell
    limits: dict[str, int]  # by the name of the constant in the resource module


@dataclass(frozen=True)
class Sandbox:
    """The isolation of workers.

    Attributes
    ----------
    enabled : bool
        Whether to use bubblewrap. Without it, only the environment and the limits apply.
    memory_bytes : int
        The memory limit of a worker and its child processes together.
    private_paths : tuple of Path
        Paths to hide even if they are inside the Python installation.
    """

    enabled: bool = True
    memory_bytes: int = 2 * 10**9
    private_paths: tuple[Path, ...] = ()

    def prepare_launch(self, input_directory: Path, scratch_directory: Path) -> Launch:
        """Return the launch parameters of a worker for the files in ``input_directory``.

        Without bubblewrap, the home and temporary directories are in ``scratch_directory``.
        """
        command = [sys.executable, "-P", "-m", "glove_edu.teaching.grading.worker"]
        limits = self._get_resource_limits()
        if not self.enabled:
            home_directory = scratch_directory / "home"
            temporary_directory = scratch_directory / "tmp"
            home_directory.mkdir()
            temporary_directory.mkdir()
            environment = _build_environment(home_directory, temporary_directory)
            return Launch(command, environment, input_directory, None, limits)

        home_directory = Path("/sandbox/home")
        mount_point = Path("/sandbox/input")
        bubblewrap = shutil.which("bwrap")
        if bubblewrap is None:
            raise FileNotFoundError("bwrap is not on PATH")
        options = ["--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        options += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]
        user_id = None
        if os.getuid() == 0:  # root is exempt from the process limit
            user_id = random.choice(_DYNAMIC_USER_IDS)
            options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        else:
            options += ["--unshare-user"]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for directory in home_directory, "/tmp", "/dev/shm":
            options += ["--perms", "1777", "--size", str(MAX_DIRECTORY_BYTES)]
            options += ["--tmpfs", str(directory)]
        options += self._build_installation_mounts()
        options += ["--ro-bind", str(input_directory), str(mount_point)]
        options += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
        environment = _build_environment(home_directory, Path("/tmp"))
        return Launch([bubblewrap, *options, *command], environment, mount_point, user_id, limits)

    def _get_resource_limits(self) -> dict[str, int]:
        """Return a worker's limits, by the name of each constant in the resource module."""
        if os.name != "posix":
            return {}
        limits = {"RLIMIT_FSIZE": MAX_FILE_BYTES, "RLIMIT_CORE": 0}
        if sys.platform == "linux":
            limits["RLIMIT_DATA"] = self.memory_bytes
        if self.enabled:  # outside a sandbox, it would count all of the lecturer's processes
            limits["RLIMIT_NPROC"] = MAX_PROCESS_COUNT
        return limits

    def _build_installation_mounts(self) -> Iterator[str]:
        """Yield bubblewrap's options to mount the installation, without checks or solutions."""
        check_files = list_check_files().values()
        hidden_paths = [
            *check_files,
            *(path.with_name("__pycache__") for path in check_files),
            get_resource_path("notebooks"),
            *self.private_paths,
        ]
        visible_paths = sorted({path for path in _list_installation_paths() if path.exists()})
        for path in visible_paths:
            # Without --dir, a missing parent would be accessible only to the user who runs bwrap.
            yield from ("--dir", str(path.parent), "--ro-bind", str(path), str(path))
        for path in visible_paths:
            for hidden in (hidden.resolve() for hidden in hidden_paths if hidden.exists()):
                if not hidden.is_relative_to(path.resolve()):
                    continue
                target = str(path / hidden.relative_to(path.resolve()))
                if hidden.is_dir():
                    yield from ("--tmpfs", target, "--remount-ro", target)
                else:
                    yield from ("--ro-bind", os.devnull, target)


def _list_installation_paths() -> Iterator[Path]:
    """Yield the paths that Python needs. A whole prefix or checkout may hold private files."""
    executable = Path(sys.executable)
    prefixes = [Path("/"), Path("/usr"), Path("/usr/local"), Path(sys.base_prefix)]
    prefixes += [Path(sys.prefix), executable.resolve().parents[1]]
    if executable.is_symlink():
        prefixes.append((executable.parent / executable.readlink()).parents[1])
    for prefix in prefixes:
        yield from (prefix / entry for entry in _PREFIX_ENTRIES)
    yield from map(Path, [*_SYSTEM_CONFIGURATION, *_list_user_site_directories()])
    yield _PACKAGE_DIRECTORY
    yield get_resource_path("data")


def _list_user_site_directories() -> list[str]:
    """Return the user's site-packages directory in a list, which is empty if it is disabled."""
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


def _build_environment(home_directory: Path, temporary_directory: Path) -> dict[str, str]:
    """Return a worker's environment variables, which inherit almost none of the lecturer's."""
    import_paths = _list_user_site_directories()
    if str(_PACKAGE_DIRECTORY.parent) not in site.getsitepackages():
        import_paths.insert(0, str(_PACKAGE_DIRECTORY.parent))
    return {
        **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
        **dict.fromkeys(_THREAD_VARIABLES, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE"), str(home_directory)),
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary_directory)),
        "USER": "student",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(import_paths),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # the order of a set must not change a grade between runs
        "PIP_PYTHON": shutil.which("true") or os.devnull,  # pip delegates every command to this
        "MPLBACKEND": "agg",
        "TQDM_DISABLE": "1",
        "GLOVE_EDU_NO_RECORD": "1",
    }
