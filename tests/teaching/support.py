"""Notebooks that several test modules use."""

from nbformat import v4

from glove_edu.support.outputs import WIDGET_METADATA_KEY, WIDGET_VIEW


def create_notebook_with_widgets():
    """Return a lesson whose cells show one of the course's widgets, then a foreign one."""

    def create_widget_cell(metadata):
        data = {WIDGET_VIEW: {"model_id": "a"}, "text/plain": "Interactive", "image/png": "AAAA"}
        output = v4.new_output("display_data", data, metadata=metadata)
        return v4.new_code_cell("widget", outputs=[output])

    imports = v4.new_code_cell("from glove_edu.course import check")
    cells = [imports, create_widget_cell({WIDGET_METADATA_KEY: True}), create_widget_cell({})]
    return v4.new_notebook(cells=cells)
