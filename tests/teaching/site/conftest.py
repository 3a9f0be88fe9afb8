import pytest
from nbformat import v4

from glove_edu.support.outputs import WIDGET_METADATA_KEY
from glove_edu.teaching.build import save_notebook
from glove_edu.teaching.editions import create_edition, get_built_path

SAMPLE_LESSON = """\
# %% [markdown]
# # 00 · Sample
#
# What does the site show?

# %% name="imports"
from ipywidgets import Text

from glove_edu.widgets import Explorer, Stepper

# %% name="word_steps" examples=["sun|moon"]
Explorer(
    "word steps",
    lambda first, second, step: f"{first} {second} {step}",
    first=Text("ice", description="word"),
    second=Text("steam", description="against"),
    step=Stepper(3, "turn"),
)

# %% name="greeting"
print("hello")

# %% tags=["claim"]
claim_executed = True

# %%
"claim_executed" in globals()
"""


@pytest.fixture
def lesson_source(tmp_path):
    """The source of a minimal lesson, whose built notebook has handwritten outputs."""
    source = tmp_path / "source" / "00_sample.py"
    source.parent.mkdir()
    source.write_text(SAMPLE_LESSON, "utf-8")
    notebook = create_edition(source)
    widget_cell, print_cell = notebook.cells[2:4]
    widget_data = {"text/plain": "word steps", "text/html": "<p>ice steam 1</p>"}
    widget_cell.outputs = [
        v4.new_output("display_data", widget_data, metadata={WIDGET_METADATA_KEY: True})
    ]
    print_cell.outputs = [v4.new_output("stream", text="hello\n")]
    save_notebook(notebook, get_built_path(source))
    return source
