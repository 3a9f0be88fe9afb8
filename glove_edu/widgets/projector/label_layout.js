// Greedy label placement, with collision detection on an occupancy grid. All units are CSS pixels.

const GRID_CELL_SIZE = 3;
const LABEL_HEIGHT = 15;
const MAX_LABELS = 220;
const MAX_SPARSE_POINTS = 200; // up to this many visible points are drawn larger and all labeled
const MAX_GAP_WITHOUT_LEADER = 12;
// Candidate directions from a point to its label, in order of preference.
const LABEL_DIRECTIONS = [
  [1, 0], [-1, 0], [0, -1], [0, 1], [0.7, -0.7], [0.7, 0.7], [-0.7, -0.7], [-0.7, 0.7],
];
// For each kind of label: the distances and directions to try, and the margin to reserve.
const HIGHLIGHTED_LABEL = { bold: true, gaps: [11, 22, 36, 52, 70], directions: LABEL_DIRECTIONS, margin: 1 };
const NORMAL_LABEL = { bold: false, gaps: [7, 18], directions: LABEL_DIRECTIONS, margin: 1 };
const DENSE_LABEL = { bold: false, gaps: [4], directions: LABEL_DIRECTIONS.slice(0, 1), margin: 9 };

/** Return `value` limited to the range from `min` to `max`. */
function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}

/** A coarse bitmap of the parts of a `width` × `height` canvas that labels must not cover. */
class OccupancyGrid {
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.columnCount = Math.ceil(width / GRID_CELL_SIZE);
    this.cells = new Uint8Array(this.columnCount * Math.ceil(height / GRID_CELL_SIZE));
  }

  /** Call `predicate(start, end)` on the rectangle's range of `cells` in each row, like Array.some. */
  someRow(x, y, width, height, predicate) {
    const left = clamp(Math.floor(x / GRID_CELL_SIZE), 0, this.columnCount - 1);
    const right = clamp(Math.floor((x + width) / GRID_CELL_SIZE), 0, this.columnCount - 1);
    const lastRow = Math.min(y + height, this.height - 1) / GRID_CELL_SIZE;
    for (let row = Math.max(Math.floor(y / GRID_CELL_SIZE), 0); row <= lastRow; row++) {
      const rowStart = row * this.columnCount;
      if (predicate(rowStart + left, rowStart + right + 1)) return true;
    }
    return false;
  }

  /** Mark a rectangle as occupied. */
  reserve(x, y, width, height) {
    this.someRow(x, y, width, height, (start, end) => {
      this.cells.fill(1, start, end);
      return false;
    });
  }

  /** Return whether a rectangle is inside the canvas and touches no occupied cell. */
  isFree(x, y, width, height) {
    if (x < 0 || y < 0 || x + width > this.width || y + height > this.height) return false;
    return !this.someRow(x, y, width, height, (start, end) => {
      for (let cell = start; cell < end; cell++) {
        if (this.cells[cell]) return true;
      }
      return false;
    });
  }

  /** Return whether the cell that contains the pixel (`x`, `y`) is occupied. */
  isOccupied(x, y) {
    const row = Math.floor(y / GRID_CELL_SIZE);
    return Boolean(this.cells[row * this.columnCount + Math.floor(x / GRID_CELL_SIZE)]);
  }
}

/**
 * Reserve the first free rectangle for a label of `width` pixels near a point.
 * @param {OccupancyGrid} grid
 * @param {number[]} position The point's [x, y].
 * @param {number} width
 * @param {object} style HIGHLIGHTED_LABEL, NORMAL_LABEL or DENSE_LABEL.
 * @returns {?object} The top left corner `x`, `y`, and `leader`: the two ends of a line to a distant
 *   label, or null. The result is null if no candidate is free.
 */
function reserveLabelBox(grid, [pointX, pointY], width, { gaps, directions, margin }) {
  for (const gap of gaps) {
    for (const [dx, dy] of directions) {
      const anchor = [pointX + dx * gap, pointY + dy * gap];
      const x = anchor[0] + ((Math.sign(dx) - 1) * width) / 2;
      const y = anchor[1] + ((Math.sign(dy) - 1) * LABEL_HEIGHT) / 2;
      if (!grid.isFree(x, y, width, LABEL_HEIGHT)) continue;
      grid.reserve(x - margin, y - margin, width + 2 * margin, LABEL_HEIGHT + 2 * margin);
      const leader = gap > MAX_GAP_WITHOUT_LEADER ? [[pointX + dx * 5, pointY + dy * 5], anchor] : null;
      return { x, y, leader };
    }
  }
  return null;
}

/**
 * Place labels without overlap: first the highlighted words, then the visible ones in scene order.
 * @param {ScatterPlot} plot
 * @param {OccupancyGrid} grid Updated in place.
 * @param {Function} measureText Returns the width of (word, bold).
 * @returns {object[]} Each label's index, word, width and bold, with x, y and leader as above.
 */
function placeLabels(plot, grid, measureText) {
  const { words, groupIndices } = plot.scene;
  const labels = [];
  const placeLabel = (index, style) => {
    const width = measureText(words[index], style.bold);
    const box = reserveLabelBox(grid, plot.getPosition(index), width, style);
    if (box) labels.push({ index, word: words[index], width, bold: style.bold, ...box });
  };

  const isSparse = plot.visibleIndices.length <= MAX_SPARSE_POINTS;
  if (isSparse) {
    for (const index of plot.visibleIndices) {
      const [x, y] = plot.getPosition(index);
      grid.reserve(x - 1, y - 1, 2, 2);
    }
  }
  const highlightedIndices = plot.getHighlightedIndices();
  for (const index of highlightedIndices) placeLabel(index, HIGHLIGHTED_LABEL);
  for (const index of plot.visibleIndices) {
    if (labels.length >= MAX_LABELS) break;
    if (highlightedIndices.includes(index)) continue;
    if (groupIndices[index] >= 0 || isSparse) {
      placeLabel(index, NORMAL_LABEL);
    } else if (!grid.isOccupied(plot.positions[2 * index], plot.positions[2 * index + 1])) {
      placeLabel(index, DENSE_LABEL);
    }
  }
  return labels;
}
