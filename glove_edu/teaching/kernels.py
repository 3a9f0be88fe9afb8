"""Executing a notebook in a new kernel."""

import asyncio
import os
import tempfile
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

# Environment variables that disable progress bars and the storing of exercise results.
UNATTENDED_ENVIRONMENT = {"TQDM_DISABLE": "1", "GLOVE_EDU_NO_RECORD": "1"}


def _create_kernel_manager(directory: Path) -> AsyncKernelManager:
    """Return a manager for the current interpreter, ignoring any installed python3 kernelspec.

    Its connection file and sockets are created in ``directory``.
    """
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.connection_file = str(directory / "kernel.json")
    if os.name == "posix":  # kernels that start together can pick the same TCP port
        manager.transport, manager.ip = "ipc", str(directory / "kernel")
    return manager


def execute_notebook(notebook: NotebookNode) -> None:
    """Execute a notebook in a new kernel and a temporary directory.

    Parameters
    ----------
    notebook : NotebookNode
        Its cells receive their outputs in place.

    Raises
    ------
    nbclient.exceptions.CellExecutionError, nbclient.exceptions.DeadKernelError
        If a cell raises an exception, or the kernel exits.
    KeyboardInterrupt
        After Ctrl-C, once the kernel has been killed.
    """
    with (
        tempfile.TemporaryDirectory() as directory,
        # The default event loop on Windows cannot poll pyzmq's sockets.
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        runner.run(_execute_cells(notebook, Path(directory)))


async def _execute_cells(notebook: NotebookNode, directory: Path) -> None:
    """Execute the cells of ``notebook`` in a kernel started in ``directory``, then kill it."""
    # NotebookClient.async_execute is avoided, because it replaces the SIGINT handler.
    manager = _create_kernel_manager(directory)
    client = NotebookClient(notebook, manager, record_timing=False, coalesce_streams=True)
    try:
        await client.async_start_new_kernel(cwd=directory, env=os.environ | UNATTENDED_ENVIRONMENT)
        await client.async_start_new_kernel_client()
        for index, cell in enumerate(notebook.cells):
            await client.async_execute_cell(cell, index)
    except DeadKernelError:
        # Ctrl-C cancels this task, and nbclient reports any cancellation as a dead kernel.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None
        raise
    finally:
        if client.kc is not None:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)
