/** Render a RunButton (controls.py) into `el`. It is disabled while the model is `busy`. */
function render({ model, el }) {
  const button = document.createElement("button");
  button.className = "jupyter-widgets jupyter-button widget-button mod-primary";
  button.textContent = model.get("description");
  button.onclick = (event) => {
    // A fast callback can finish between the two clicks of a double click.
    if (event.detail > 1) return;
    model.set("busy", true);
    model.save_changes();
  };
  const updateDisabled = () => (button.disabled = model.get("busy"));
  model.on("change:busy", updateDisabled);
  updateDisabled();
  el.append(button);
}

export default { render };
