"""Install the project into .venv, then open the course or run the tests. Needs only Python 3.11.

python tasks.py lab [DIRECTORY]   copy the lessons to DIRECTORY (default: lessons), and open
                                  JupyterLab; options such as --port 8900 go to JupyterLab
python tasks.py test [OPTIONS]    run the tests and check every lesson's output; OPTIONS go to
                                  pytest, and -m "not slow" selects the quick subset
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# For each command: the requirement to install, and the module to run with its arguments.
COMMANDS = {
    "lab": (".", ["glove_edu", "lab"]),
    "test": (".[test]", ["pytest", "--nbval", "--numprocesses=auto"]),
}


def install_environment(requirement: str) -> Path:
    """Install ``requirement`` unless it is up to date, and return the environment's Python."""
    directory = Path(os.environ.get("GLOVE_EDU_VENV") or ROOT / ".venv")
    python = directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp_path = directory / f"installed-{requirement}.stamp"
    expected_stamp = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if python.exists() and stamp_path.exists() and stamp_path.read_bytes() == expected_stamp:
        return python
    print(f"Installing into {directory}. This takes a few minutes, once.", flush=True)
    venv.create(directory, with_pip=True, symlinks=os.name != "nt")
    pip = [python, "-m", "pip", "install", "--disable-pip-version-check", "--quiet"]
    if subprocess.call([*pip, "--editable", requirement], cwd=ROOT):
        sys.exit("The installation failed. Fix the error that pip reports above, and try again.")
    stamp_path.write_bytes(expected_stamp)
    return python


def main() -> int:
    """Run the command in ``sys.argv``, and return its exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"glove_edu needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    requirement, command = COMMANDS[sys.argv[1]]
    python = install_environment(requirement)
    # As if the environment were activated, so that its kernel and its commands come first.
    env = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"}
    working_directory = ROOT if sys.argv[1] == "test" else None
    process = subprocess.Popen(
        [python, "-m", *command, *sys.argv[2:]], cwd=working_directory, env=env
    )
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the child received it too, and JupyterLab asks to confirm
            continue


if __name__ == "__main__":
    sys.exit(main())
