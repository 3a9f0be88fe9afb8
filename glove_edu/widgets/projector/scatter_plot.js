// The state of the projector's canvas: scene, camera and hit testing. Independent of Jupyter.

const MIN_ZOOM = 0.3;
const MAX_ZOOM = 500;
const CAMERA_ANIMATION_MILLISECONDS = 350;
const HIT_RADIUS_PIXELS = 10;

/**
 * Call `onFrame(progress)` on every animation frame, as progress goes from 0 to 1.
 * @returns {Function} Cancels the animation.
 */
function startAnimation(milliseconds, onFrame) {
  const startTime = performance.now();
  let requestId = requestAnimationFrame(function handleFrame() {
    const progress = Math.min((performance.now() - startTime) / milliseconds, 1);
    if (progress < 1) requestId = requestAnimationFrame(handleFrame);
    onFrame(progress);
  });
  return () => cancelAnimationFrame(requestId);
}

/** Return the center (x, y), width and height of the words at `indices` over all `frames`. */
function computeBoundingBox(indices, frames) {
  let minX = Infinity;
  let maxX = -Infinity;
  let minY = Infinity;
  let maxY = -Infinity;
  for (const frame of frames) {
    for (const index of indices) {
      minX = Math.min(minX, frame[2 * index]);
      maxX = Math.max(maxX, frame[2 * index]);
      minY = Math.min(minY, frame[2 * index + 1]);
      maxY = Math.max(maxY, frame[2 * index + 1]);
    }
  }
  return { x: (minX + maxX) / 2, y: (minY + maxY) / 2, width: maxX - minX, height: maxY - minY };
}

/** A zoomable scatter plot of words on `canvas`. An `index` is a position in `scene.words`. */
class ScatterPlot {
  constructor(canvas) {
    this.canvas = canvas;
    this.renderer = new PlotRenderer(this);
    this.camera = { x: 0, y: 0, zoom: 1 }; // in data coordinates; at zoom 1 the whole scene fits
    this.highlight = { selected: null, neighbors: [], arrows: [] }; // words; an arrow is a pair
    this.epoch = 0; // fractional during a replay
    this.hoveredIndex = -1;
  }

  /**
   * Replace the data, keeping the camera.
   * @param {object} scene Has method, words, groupIndices (-1 for none), groupNames, colors,
   *   axisLabels, frames (one Float32Array of interleaved x and y per epoch) and persistentCount.
   *   Words after the first persistentCount are drawn only while they are highlighted.
   */
  setScene(scene) {
    this.scene = scene;
    this.indexByWord = new Map(scene.words.map((word, index) => [word, index]));
    this.positions = new Float32Array(2 * scene.words.length); // interleaved x and y, in pixels
    this.hoveredIndex = -1;
    this.requestDraw();
  }

  /** Read the canvas's size in CSS pixels, and redraw. */
  updateSize() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.requestDraw();
  }

  // ---- Camera

  /** Return the pixels per data unit, [x, y], at which `box` would fill the padded canvas. */
  computeAxisScales(box) {
    return [
      Math.max(this.width - 150, 50) / (box.width || 1e-3),
      (this.height - 100) / (box.height || 1e-3),
    ];
  }

  /** The x scale divided by the y scale. It is 1 for PCA, whose distances are meaningful. */
  get aspectRatio() {
    const [scaleX, scaleY] = this.computeAxisScales(this.sceneBox);
    return this.scene.method === "pca" ? 1 : clamp(scaleX / scaleY, 1, 1.8);
  }

  /** Return the largest y scale, in pixels per data unit, at which all of `box` is visible. */
  computeFitScale(box) {
    const [scaleX, scaleY] = this.computeAxisScales(box);
    return Math.min(scaleX / this.aspectRatio, scaleY);
  }

  /** The current y scale, in pixels per data unit. */
  get scale() {
    return this.computeFitScale(this.sceneBox) * this.camera.zoom;
  }

  /** Move the camera to show every persistent word in every frame. */
  zoomToFit(isAnimated = true) {
    const indices = Array.from({ length: this.scene.persistentCount }, (_, index) => index);
    const previousBox = this.sceneBox;
    this.sceneBox = computeBoundingBox(indices, this.scene.frames);
    if (isAnimated) {
      // Zoom is relative to sceneBox. Compensate, so that the animation starts without a jump.
      this.camera.zoom *= this.computeFitScale(previousBox) / this.computeFitScale(this.sceneBox);
    }
    this.moveCamera({ x: this.sceneBox.x, y: this.sceneBox.y, zoom: 1 }, isAnimated);
  }

  /** Animate the camera to show the highlighted words at the current epoch, if there are any. */
  zoomToHighlight() {
    const indices = this.getHighlightedIndices();
    if (!indices.length || !this.width) return;
    const box = computeBoundingBox(indices, [this.scene.frames[Math.round(this.epoch)]]);
    const zoom = Math.min((0.7 * this.computeFitScale(box)) / this.computeFitScale(this.sceneBox), 5);
    this.moveCamera({ x: box.x, y: box.y, zoom }, true);
  }

  /** Set the camera to `target` (x, y, zoom), with easing if `isAnimated` and motion is allowed. */
  moveCamera(target, isAnimated = false) {
    this.cancelCameraAnimation?.();
    if (!isAnimated || matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.camera = target;
      this.requestDraw();
      return;
    }
    const start = { ...this.camera };
    this.cancelCameraAnimation = startAnimation(CAMERA_ANIMATION_MILLISECONDS, (progress) => {
      const easedProgress = progress * (2 - progress);
      for (const key in target) {
        this.camera[key] = start[key] + (target[key] - start[key]) * easedProgress;
      }
      this.draw();
    });
  }

  /** Multiply the zoom by `factor`, keeping the pixel (`pivotX`, `pivotY`) fixed. */
  zoomBy(factor, pivotX = this.width / 2, pivotY = this.height / 2) {
    const zoom = clamp(this.camera.zoom * factor, MIN_ZOOM, MAX_ZOOM);
    const shiftPerPixel = (1 - this.camera.zoom / zoom) / this.scale;
    const x = this.camera.x + ((pivotX - this.width / 2) * shiftPerPixel) / this.aspectRatio;
    const y = this.camera.y - (pivotY - this.height / 2) * shiftPerPixel;
    this.moveCamera({ x, y, zoom });
  }

  /** Move the content right by `dx` and down by `dy` pixels. */
  panBy(dx, dy) {
    const { x, y, zoom } = this.camera;
    this.moveCamera({ x: x - dx / this.scale / this.aspectRatio, y: y + dy / this.scale, zoom });
  }

  // ---- Words

  /** Return the pixel position, [x, y], of the word at `index`, as last drawn. */
  getPosition(index) {
    return [this.positions[2 * index], this.positions[2 * index + 1]];
  }

  /** Return the pixel position, [x, y], of `word`, as last drawn. */
  getWordPosition(word) {
    return this.getPosition(this.indexByWord.get(word));
  }

  /** Return the distinct indices of the words in `highlight`, in order of labeling priority. */
  getHighlightedIndices() {
    const { selected, neighbors, arrows } = this.highlight;
    const words = [...arrows.flat(), ...(selected === null ? [] : [selected]), ...neighbors];
    return [...new Set(words)].map((word) => this.indexByWord.get(word));
  }

  /** Return the index of the label at a pixel, or else of the nearest point in range, or else -1. */
  hitTest(x, y) {
    if (!this.labels) return -1;
    const hitLabel = this.labels.find(
      (label) => x >= label.x && x <= label.x + label.width && y >= label.y && y <= label.y + LABEL_HEIGHT,
    );
    if (hitLabel) return hitLabel.index;
    let nearestIndex = -1;
    let minSquaredDistance = HIT_RADIUS_PIXELS ** 2;
    for (const index of this.visibleIndices) {
      const squaredDistance = (this.positions[2 * index] - x) ** 2 + (this.positions[2 * index + 1] - y) ** 2;
      if (squaredDistance < minSquaredDistance) {
        nearestIndex = index;
        minSquaredDistance = squaredDistance;
      }
    }
    return nearestIndex;
  }

  /** Show a tooltip for the word at `index`, or none for -1. */
  setHoveredIndex(index) {
    if (index === this.hoveredIndex) return;
    this.hoveredIndex = index;
    this.canvas.style.cursor = index < 0 ? "" : "pointer";
    this.requestDraw();
  }

  // ---- Drawing

  /** Compute `positions` and `visibleIndices`, interpolating linearly between two epochs. */
  updatePositions() {
    const { frames, words, persistentCount } = this.scene;
    const { positions, width, height, scale, aspectRatio, camera } = this;
    const previous = frames[Math.floor(this.epoch)];
    const next = frames[Math.ceil(this.epoch)];
    const fraction = this.epoch % 1;
    this.visibleIndices = [];
    for (let index = 0; index < words.length; index++) {
      const dataX = previous[2 * index] * (1 - fraction) + next[2 * index] * fraction;
      const dataY = previous[2 * index + 1] * (1 - fraction) + next[2 * index + 1] * fraction;
      const x = width / 2 + (dataX - camera.x) * scale * aspectRatio;
      const y = height / 2 - (dataY - camera.y) * scale;
      positions[2 * index] = x;
      positions[2 * index + 1] = y;
      const isOnCanvas = x >= 0 && x <= width && y >= 0 && y <= height;
      if (index < persistentCount && isOnCanvas) this.visibleIndices.push(index);
    }
  }

  /** Schedule one `draw` for the next animation frame. */
  requestDraw() {
    this.drawRequestId ??= requestAnimationFrame(() => this.draw());
  }

  /** Draw now, with at least `minPixelRatio` bitmap pixels per CSS pixel, and update `labels`. */
  draw(minPixelRatio = 1) {
    cancelAnimationFrame(this.drawRequestId);
    this.drawRequestId = null;
    if (!this.width || !this.height) return;
    this.updatePositions();
    this.labels = this.renderer.draw(Math.max(devicePixelRatio, minPixelRatio));
  }

  /** Return the current view as a PNG data URL, with at least 2 pixels per CSS pixel. */
  toDataURL() {
    this.draw(2);
    this.requestDraw(); // restores the screen's resolution
    return this.canvas.toDataURL("image/png");
  }
}
