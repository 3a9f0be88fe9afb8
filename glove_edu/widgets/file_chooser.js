// The browser side of FileChooser. file_chooser.py documents the messages.
// File names are inserted only through textContent, so they are never parsed as HTML.

const CHUNK_BYTES = 500_000;

/** Send `files` to the kernel in chunks. If they exceed the size limit, send only their metadata. */
async function sendFiles(model, files) {
  model.send({ type: "start", files: files.map(({ name, size }) => ({ name, size })) });
  const totalBytes = files.reduce((sum, file) => sum + file.size, 0);
  if (totalBytes > model.get("_max_bytes")) return;
  for (const [index, file] of files.entries()) {
    for (let offset = 0; offset < file.size; offset += CHUNK_BYTES) {
      const chunk = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
      model.send({ type: "chunk", index }, undefined, [chunk]);
    }
  }
  model.send({ type: "end" });
}

/** Render the "Choose files" button and the status label into `el`. */
function render({ model, el }) {
  el.innerHTML = `<input type="file" multiple style="display: none">
    <button class="jupyter-widgets jupyter-button widget-button">Choose files</button>
    <span role="status" class="tex2jax_ignore mathjax_ignore"></span>`;
  const [input, button, label] = el.children;
  button.onclick = () => input.click();

  let transferQueue = Promise.resolve(); // serializes transfers, so that chunks never interleave
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // so that selecting the same file again fires another change event
    if (!files.length) return;
    transferQueue = transferQueue
      .then(() => sendFiles(model, files))
      .catch(() => model.send({ type: "error" }));
  };

  const updateLabel = () => (label.textContent = model.get("label"));
  model.on("change:label", updateLabel);
  updateLabel();
}

export default { render };
