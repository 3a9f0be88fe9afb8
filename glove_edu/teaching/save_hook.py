"""A Jupyter Server extension that makes a saved lesson show static versions of its widgets.

A widget's output holds a static image and a reference to the live widget, which is invalid once
its kernel stops. JupyterLab shows an error for such a reference, instead of the image. So this
pre-save hook removes the references of the course's own widgets, and changes nothing else.

Installing the package enables it, through jupyter-config/glove_edu.json.
"""

from typing import Any

from glove_edu.support.outputs import WIDGET_VIEW, is_widget_output

_STATIC_NOTICE = "This is a still copy. To use the controls, run the cells above and then this one."


def remove_widget_views(model: dict[str, Any], **_: Any) -> None:
    """Remove the live views from the contents ``model`` of a lesson, in place, and add a notice."""
    if model.get("type") != "notebook" or not model.get("content"):
        return
    cells = [cell for cell in model["content"]["cells"] if cell["cell_type"] == "code"]
    if not any("from glove_edu.course import" in "".join(cell["source"]) for cell in cells):
        return
    for cell in cells:
        live_outputs = [output for output in cell["outputs"] if _is_live_widget(output)]
        for output in live_outputs:
            del output["data"][WIDGET_VIEW]
        if live_outputs:
            data = {"text/plain": _STATIC_NOTICE, "text/html": f"<i>{_STATIC_NOTICE}</i>"}
            cell["outputs"].append({"output_type": "display_data", "data": data, "metadata": {}})


def _is_live_widget(output: dict[str, Any]) -> bool:
    """Return whether ``output`` is a course widget that still refers to its kernel's model."""
    return is_widget_output(output) and WIDGET_VIEW in output["data"]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    """Tell Jupyter Server that this module is an extension."""
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Register the hook after all extensions load, since Jupytext replaces the contents manager."""
    server.io_loop.add_callback(
        lambda: server.contents_manager.register_pre_save_hook(remove_widget_views)
    )
