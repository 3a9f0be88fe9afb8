// Marks the elements of a reading page whose content overflows horizontally.
const SCROLLABLE_SELECTOR = "main :is(pre, .equation, .scroll-container, .player-output, div.cell-output)";
const MIN_EQUATION_PERCENT = 70;
const EQUATION_PERCENT_STEP = 5;

/**
 * Return whether an element's content is wider than the element.
 * @param {HTMLElement} element
 * @returns {boolean}
 */
function isOverflowing(element) {
  return element.scrollWidth > element.clientWidth + 1;
}

/**
 * Set the largest font size, from 100% down to MIN_EQUATION_PERCENT, at which an equation fits.
 * @param {HTMLElement} equation
 */
function fitEquation(equation) {
  for (let percent = 100; percent >= MIN_EQUATION_PERCENT; percent -= EQUATION_PERCENT_STEP) {
    equation.style.fontSize = `${percent}%`;
    if (!isOverflowing(equation)) return;
  }
}

/** Fit the equations, and insert a scroll hint before each element that still overflows. */
function updateOverflowHints() {
  for (const hint of document.querySelectorAll(".overflow-hint")) hint.remove();
  for (const element of document.querySelectorAll(SCROLLABLE_SELECTOR)) {
    if (element.matches(".equation")) fitEquation(element);
    const overflows = isOverflowing(element);
    element.classList.toggle("overflowing", overflows);
    if (!overflows) continue;
    const hint = document.createElement("span");
    hint.className = "overflow-hint";
    hint.textContent = "There is more: scroll sideways →";
    element.before(hint);
  }
}

for (const eventType of ["load", "resize", "input", "toggle"]) {
  addEventListener(eventType, updateOverflowHints, { capture: true });
}
