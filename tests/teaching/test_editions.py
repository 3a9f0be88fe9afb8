"""Converting a source file to its editions."""

from glove_edu.teaching.editions import compute_cell_id, create_edition, read_cell_metadata


def test_stored_ids_and_fingerprint_are_stable_and_ignore_cell_names(tmp_path):
    source = tmp_path / "00_sample.py"
    source.write_text('# %%\nx = 1\n\n# %% name="second"\nx = 1\n')
    notebook = create_edition(source)
    assert [cell.id for cell in notebook.cells] == ["2efbe4af", "dea0d81f"]
    assert compute_cell_id("x = 1", 2) == "dea0d81f"
    assert notebook.metadata["glove_edu_edition"] == "0de7519cc04d349b"
    assert notebook.cells[1].metadata == {}
    assert read_cell_metadata(source)["dea0d81f"]["name"] == "second"
