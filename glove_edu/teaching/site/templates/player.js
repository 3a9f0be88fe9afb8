// Plays the widget recordings that record_widget in site/frames.py creates.

/**
 * @typedef {object} RecordedControl
 * @property {string} key The control's key in Explorer.controls.
 * @property {string} label
 * @property {"stepper" | "slider" | "dropdown"} kind
 * @property {string[]} options The text of each option.
 * @property {number} initial_index The option that is selected unless a slide overrides it.
 */

/**
 * Create an HTML element and assign its properties.
 * @param {string} tagName
 * @param {object} [properties]
 * @returns {HTMLElement}
 */
function createElement(tagName, properties) {
  return Object.assign(document.createElement(tagName), properties);
}

/**
 * Create a dropdown or a range input whose value is the index of the selected option.
 * @param {RecordedControl} control
 * @returns {HTMLSelectElement | HTMLInputElement}
 */
function createInput(control) {
  if (control.kind !== "dropdown") {
    return createElement("input", { type: "range", max: control.options.length - 1 });
  }
  const select = createElement("select");
  select.append(...control.options.map((text, index) => new Option(text, index)));
  return select;
}

/**
 * Create a button that moves a range input.
 * @param {string} text The button's label.
 * @param {HTMLInputElement} input
 * @param {number} stepCount Negative to move back.
 * @param {() => void} onChange Called after each click.
 * @returns {HTMLButtonElement}
 */
function createStepButton(text, input, stepCount, onChange) {
  const button = createElement("button", { textContent: text });
  button.addEventListener("click", () => {
    input.stepUp(stepCount);
    onChange();
  });
  return button;
}

/**
 * Append a control's labeled input, and a stepper's buttons, to a toolbar.
 * A range input is followed by an output element for the selected option's text.
 * @param {HTMLElement} toolbar
 * @param {RecordedControl} control
 * @param {number} initialIndex
 * @param {() => void} onChange Called whenever the user selects an option.
 * @returns {HTMLSelectElement | HTMLInputElement} The input.
 */
function appendControl(toolbar, control, initialIndex, onChange) {
  const input = createInput(control);
  input.value = initialIndex;
  input.addEventListener("input", onChange);
  const label = createElement("label", { textContent: control.label, hidden: control.options.length < 2 });
  label.append(input);
  if (control.kind !== "dropdown") label.append(createElement("output"));
  if (control.kind === "stepper") {
    toolbar.append(createStepButton("Back", input, -1, onChange));
    toolbar.append(createStepButton("Next", input, 1, onChange));
  }
  toolbar.append(label);
  return input;
}

/**
 * Add controls to a recorded widget, and display the frame that they select.
 * @param {HTMLElement} player Contains the recording as JSON. On a slide, its
 *   data-initial-indices attribute maps control keys to option indices.
 */
function initializePlayer(player) {
  const { controls, frames } = JSON.parse(player.querySelector("script").textContent);
  const initialIndices = JSON.parse(player.dataset.initialIndices ?? "{}");
  const toolbar = createElement("div", { className: "controls" });
  const inputs = controls.map((control) =>
    appendControl(toolbar, control, initialIndices[control.key] ?? control.initial_index, showSelectedFrame),
  );

  /** Display the selected options' text and their frame. Frames are in row-major order. */
  function showSelectedFrame() {
    let frameIndex = 0;
    controls.forEach((control, controlIndex) => {
      const input = inputs[controlIndex];
      const optionIndex = Number(input.value);
      frameIndex = frameIndex * control.options.length + optionIndex;
      if (control.kind !== "dropdown") input.nextElementSibling.value = control.options[optionIndex];
    });
    const frame = frames[frameIndex];
    if (frame.image) player.querySelector("img").src = frame.image;
    player.querySelector(".player-output").innerHTML = frame.html; // escaped by render_html
  }

  player.prepend(toolbar);
  showSelectedFrame();
}

for (const player of document.querySelectorAll(".player")) initializePlayer(player);
