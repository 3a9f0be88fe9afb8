"""Launching JupyterLab on a learner's directory."""

import os
from contextlib import chdir
from pathlib import Path

from jupyterlab.labapp import LabApp

from glove_edu.teaching import save_hook


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Return the positional ``arguments``, and JupyterLab's options with their values.

    Examples
    --------
    >>> split_arguments(["--port", "8912", "--no-browser", "mine"])
    (['mine'], ['--port', '8912', '--no-browser'])
    """
    flags = {name for key in LabApp.flags for name in ([key] if isinstance(key, str) else key)}
    positionals: list[str] = []
    options: list[str] = []
    expects_value = False
    for argument in arguments:
        is_option = argument.startswith("-")
        if is_option or expects_value:
            options.append(argument)
        else:
            positionals.append(argument)
        expects_value = is_option and "=" not in argument and argument.lstrip("-") not in flags
    return positionals, options


def launch_jupyterlab(notebook_path: Path, options: list[str]) -> None:
    """Serve a notebook's directory until the user stops the server.

    Parameters
    ----------
    notebook_path : Path
        The notebook that opens first.
    options : list of str
        JupyterLab's command-line options, which override the defaults.
    """
    # The default kernel is this Python, even if the user has installed another as "python3".
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    defaults = [
        f"--LabApp.default_url=/lab/tree/{notebook_path.name}",
        "--LabApp.news_url=None",  # these three disable JupyterLab's network requests
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        # Installation enables this too, but a clone can be updated without being reinstalled.
        f"--ServerApp.jpserver_extensions={save_hook.__name__}=True",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        defaults.append("--allow-root")
    overridden_names = {option.split("=")[0] for option in options}
    defaults = [option for option in defaults if option.split("=")[0] not in overridden_names]
    with chdir(notebook_path.parent):
        LabApp.launch_instance(defaults + options)
