// Pointer, wheel and keyboard handlers for a ScatterPlot's canvas.

const DRAG_THRESHOLD_PIXELS = 4;
const PAN_STEP_PIXELS = 60;
const ZOOM_STEP = 1.5;

/** Make a drag pan `plot`, and a click call `onSelect(word)`, with null for the background. */
function addPointerHandlers(plot, onSelect) {
  const { canvas } = plot;
  let drag = null; // while the primary button is down: the last position, and whether it has moved
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    drag = { x: event.offsetX, y: event.offsetY, hasMoved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
    if (!drag) {
      plot.setHoveredIndex(plot.hitTest(x, y));
    } else if (drag.hasMoved || Math.hypot(x - drag.x, y - drag.y) >= DRAG_THRESHOLD_PIXELS) {
      plot.panBy(x - drag.x, y - drag.y);
      drag = { x, y, hasMoved: true };
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !drag.hasMoved) {
      onSelect(plot.scene.words[plot.hitTest(event.offsetX, event.offsetY)] ?? null);
    }
    drag = null;
  });
  canvas.addEventListener("pointercancel", () => (drag = null));
  canvas.addEventListener("pointerleave", () => plot.setHoveredIndex(-1));
}

/** Make Ctrl + wheel zoom `plot`. The wheel alone scrolls the page and calls `showHint(text)`. */
function addWheelHandler(plot, showHint) {
  const handleWheel = (event) => {
    // A trackpad pinch arrives as a wheel event with ctrlKey set.
    if (!event.ctrlKey && !event.metaKey) {
      showHint("To zoom, hold Ctrl or ⌘ and scroll");
      return;
    }
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
    plot.zoomBy(Math.exp(-clamp(pixels, -30, 30) / 100), event.offsetX, event.offsetY);
  };
  plot.canvas.addEventListener("wheel", handleWheel, { passive: false });
}

/** Make the arrow keys pan `plot`, + and - zoom, 0 reset the view, and Escape `onSelect(null)`. */
function addKeyboardHandler(plot, onSelect) {
  const actions = {
    ArrowLeft: () => plot.panBy(PAN_STEP_PIXELS, 0),
    ArrowRight: () => plot.panBy(-PAN_STEP_PIXELS, 0),
    ArrowUp: () => plot.panBy(0, PAN_STEP_PIXELS),
    ArrowDown: () => plot.panBy(0, -PAN_STEP_PIXELS),
    "+": () => plot.zoomBy(ZOOM_STEP),
    "=": () => plot.zoomBy(ZOOM_STEP),
    "-": () => plot.zoomBy(1 / ZOOM_STEP),
    0: () => plot.zoomToFit(),
    Escape: () => onSelect(null),
  };
  plot.canvas.addEventListener("keydown", (event) => {
    if (!actions[event.key] || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}
