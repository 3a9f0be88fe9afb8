// Draws a ScatterPlot on its canvas. All coordinates are CSS pixels, and a position is [x, y].

const FONT_FAMILY = 'system-ui, -apple-system, "Segoe UI", sans-serif';
const NORMAL_FONT = `12px ${FONT_FAMILY}`;
const BOLD_FONT = `600 13px ${FONT_FAMILY}`;
const MAX_ROUND_POINTS = 2500; // more points are drawn as squares, which is much faster
// Each group's marker is a regular polygon: [vertex count, rotation as a fraction of one side].
const MARKER_SHAPES = [[16, 0], [4, 0.5], [3, 0], [4, 0], [3, 0.5], [5, 0]];

/** Return the theme colors that style.css defines for `element`. */
function readTheme(element) {
  const style = getComputedStyle(element);
  const readProperty = (name) => style.getPropertyValue(name).trim();
  return {
    background: readProperty("--background"),
    text: readProperty("--text"),
    muted: readProperty("--muted"),
    point: readProperty("--point"),
    accent: readProperty("--accent"),
    contrastMix: readProperty("--contrast-mix"),
  };
}

/** Draws the current state of a ScatterPlot, `plot`, with the Canvas 2D API. */
class PlotRenderer {
  constructor(plot) {
    this.plot = plot;
    this.context = plot.canvas.getContext("2d");
    this.textWidthCache = new Map();
  }

  /** Draw the whole plot at `pixelRatio` device pixels per CSS pixel, and return its labels. */
  draw(pixelRatio) {
    const { plot } = this;
    this.theme = readTheme(plot.canvas);
    this.grid = new OccupancyGrid(plot.width, plot.height);
    this.clearCanvas(pixelRatio);
    this.drawUngroupedPoints();
    for (const index of plot.visibleIndices) {
      if (plot.scene.groupIndices[index] >= 0) this.drawWordMarker(index, 3.6);
    }
    this.drawHighlight();
    // These are on the canvas, not in the DOM, so that an exported PNG includes them.
    this.drawLegend();
    this.drawAxisLabels();
    this.drawEpoch();
    this.grid.reserve(plot.width - 44, 0, 44, 104); // the zoom buttons
    const labels = placeLabels(plot, this.grid, (word, bold) => this.measureText(word, bold));
    this.drawLabels(labels);
    this.drawTooltip();
    return labels;
  }

  /** Size the canvas's bitmap for `pixelRatio`, and fill it with the background color. */
  clearCanvas(pixelRatio) {
    const { context } = this;
    const { canvas, width, height } = this.plot;
    const bitmapWidth = Math.round(width * pixelRatio);
    const bitmapHeight = Math.round(height * pixelRatio);
    if (canvas.width !== bitmapWidth || canvas.height !== bitmapHeight) {
      canvas.width = bitmapWidth;
      canvas.height = bitmapHeight;
    }
    context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    context.fillStyle = this.theme.background;
    context.fillRect(0, 0, width + 1, height + 1);
    context.textBaseline = "middle";
    context.lineJoin = "round";
  }

  // ---- Primitives

  /** Return the CSS color of the group at `groupIndex`, or `defaultColor` if that is -1. */
  getGroupColor(groupIndex, defaultColor) {
    if (groupIndex < 0) return defaultColor;
    const { colors } = this.plot.scene;
    return `color-mix(in srgb, ${colors[groupIndex % colors.length]}, ${this.theme.contrastMix})`;
  }

  /** Return the width of `word` in the bold or the normal font. */
  measureText(word, bold) {
    const key = `${Number(bold)}${word}`;
    if (!this.textWidthCache.has(key)) {
      this.context.font = bold ? BOLD_FONT : NORMAL_FONT;
      this.textWidthCache.set(key, this.context.measureText(word).width);
    }
    return this.textWidthCache.get(key);
  }

  /** Set the color and width of subsequent strokes. */
  setStroke(color, lineWidth) {
    this.context.strokeStyle = color;
    this.context.lineWidth = lineWidth;
  }

  /** Draw the marker shape of the group at `groupIndex`, or a disc for -1. */
  drawMarker([x, y], radius, groupIndex, color) {
    const { context } = this;
    const [vertexCount, rotation] = MARKER_SHAPES[Math.max(groupIndex, 0) % MARKER_SHAPES.length];
    const circumradius = radius * (1 + 3 / vertexCount ** 2); // equalizes the shapes' visual size
    context.beginPath();
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      const angle = (2 * Math.PI * (vertex + rotation)) / vertexCount;
      context.lineTo(x + circumradius * Math.sin(angle), y - circumradius * Math.cos(angle));
    }
    context.closePath();
    context.fillStyle = color;
    this.setStroke(this.theme.background, 1.5);
    context.stroke();
    context.fill();
  }

  /** Draw a line between the positions `start` and `end`. */
  drawLine(start, end, color, lineWidth) {
    const { context } = this;
    this.setStroke(color, lineWidth);
    context.beginPath();
    context.moveTo(...start);
    context.lineTo(...end);
    context.stroke();
  }

  /** Draw an arrow from the position `start` that stops just short of the marker at `end`. */
  drawArrow(start, end) {
    const angle = Math.atan2(end[1] - start[1], end[0] - start[0]);
    const moveBackward = ([x, y], distance, angleOffset) => [
      x - distance * Math.cos(angle + angleOffset),
      y - distance * Math.sin(angle + angleOffset),
    ];
    const tip = moveBackward(end, 7, 0);
    for (const position of [start, moveBackward(tip, 11, 0.45), moveBackward(tip, 11, -0.45)]) {
      this.drawLine(position, tip, this.theme.accent, 2);
    }
  }

  /** Draw `text` with an outline in the background color, so that it is legible over points. */
  drawText(text, x, y, color) {
    const { context } = this;
    this.setStroke(this.theme.background, 3);
    context.fillStyle = color;
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  // ---- Layers

  /** Draw a plain dot for each visible word that belongs to no group. */
  drawUngroupedPoints() {
    const { context } = this;
    const { positions, visibleIndices, scene } = this.plot;
    const useSquares = visibleIndices.length > MAX_ROUND_POINTS;
    const radius = visibleIndices.length > MAX_SPARSE_POINTS ? 2 : 3;
    context.fillStyle = this.theme.point;
    for (const index of visibleIndices) {
      if (scene.groupIndices[index] >= 0) continue;
      const x = positions[2 * index];
      const y = positions[2 * index + 1];
      if (useSquares) {
        context.fillRect(x - 1, y - 1, 2, 2);
      } else {
        context.beginPath();
        context.arc(x, y, radius, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /** Draw the colored marker of the word at `index`, and keep labels from covering it. */
  drawWordMarker(index, radius) {
    const [x, y] = this.plot.getPosition(index);
    const groupIndex = this.plot.scene.groupIndices[index];
    this.drawMarker([x, y], radius, groupIndex, this.getGroupColor(groupIndex, this.theme.accent));
    this.grid.reserve(x - 2, y - 2, 4, 4);
  }

  /** Draw the query results: lines to the neighbors, analogy arrows, and a ring on the selection. */
  drawHighlight() {
    const { context, plot, theme } = this;
    const { selected, neighbors, arrows } = plot.highlight;
    if (selected !== null) {
      context.globalAlpha = 0.45;
      for (const neighbor of neighbors) {
        this.drawLine(plot.getWordPosition(selected), plot.getWordPosition(neighbor), theme.accent, 1);
      }
      context.globalAlpha = 1;
    }
    for (const [start, end] of arrows) {
      this.drawArrow(plot.getWordPosition(start), plot.getWordPosition(end));
    }
    for (const index of plot.getHighlightedIndices()) this.drawWordMarker(index, 4.2);
    if (selected !== null) {
      this.setStroke(theme.accent, 2);
      context.beginPath();
      context.arc(...plot.getWordPosition(selected), 8, 0, 2 * Math.PI);
      context.stroke();
    }
  }

  /** Draw each group's marker and name along the top edge, wrapping to further rows. */
  drawLegend() {
    const { context, plot, theme } = this;
    const margin = 16;
    let x = margin;
    let y = margin;
    context.font = NORMAL_FONT;
    plot.scene.groupNames.forEach((name, groupIndex) => {
      const entryWidth = context.measureText(name).width + 28;
      if (x > margin && x + entryWidth > plot.width - 50) {
        x = margin;
        y += 18;
      }
      context.fillStyle = theme.background;
      context.fillRect(x - 10, y - 9, entryWidth, 18);
      this.drawMarker([x, y], 4, groupIndex, this.getGroupColor(groupIndex));
      this.drawText(name, x + 10, y, theme.text);
      this.grid.reserve(x - 10, y - 10, entryWidth, 20);
      x += entryWidth;
    });
  }

  /** Draw the axis labels along the bottom and left edges. */
  drawAxisLabels() {
    const { context, theme } = this;
    const { width, height, scene } = this.plot;
    context.font = NORMAL_FONT;
    context.save();
    context.textAlign = "center";
    this.drawText(scene.axisLabels[0], width / 2, height - 12, theme.muted);
    context.rotate(-Math.PI / 2);
    this.drawText(scene.axisLabels[1], -height / 2, 12, theme.muted);
    context.restore();
    this.grid.reserve(0, height - 22, width, 22);
    this.grid.reserve(0, 0, 22, height);
  }

  /** Draw the epoch number in the lower left corner, if the scene has several frames. */
  drawEpoch() {
    const { height, scene, epoch } = this.plot;
    if (scene.frames.length < 2) return;
    this.context.font = `600 15px ${FONT_FAMILY}`;
    this.drawText(`epoch ${Math.round(epoch)}`, 26, height - 36, this.theme.muted);
    this.grid.reserve(24, height - 46, 84, 22);
  }

  /** Draw `labels`, as returned by placeLabels, above their leader lines. */
  drawLabels(labels) {
    const { context, plot, theme } = this;
    const { groupIndices, groupNames } = plot.scene;
    const hasEmphasis = plot.getHighlightedIndices().length > 0 || groupNames.length > 0;
    const defaultColor = hasEmphasis ? theme.muted : theme.text;
    for (const { leader } of labels) {
      if (leader) this.drawLine(...leader, theme.point, 1);
    }
    for (const { index, word, x, y, bold } of labels) {
      context.font = bold ? BOLD_FONT : NORMAL_FONT;
      const color = this.getGroupColor(groupIndices[index], bold ? theme.accent : defaultColor);
      this.drawText(word, x, y + LABEL_HEIGHT / 2, word === plot.highlight.selected ? theme.text : color);
    }
  }

  /** Draw the hovered word, if any, in a box above its point, or below it near the top edge. */
  drawTooltip() {
    const { context, plot, theme } = this;
    if (plot.hoveredIndex < 0) return;
    const word = plot.scene.words[plot.hoveredIndex];
    const [pointX, pointY] = plot.getPosition(plot.hoveredIndex);
    const width = this.measureText(word, true) + 16;
    const x = clamp(pointX - width / 2, 2, plot.width - width - 2);
    const y = pointY > 36 ? pointY - 33 : pointY + 11;
    this.drawMarker([pointX, pointY], 5, -1, theme.text);
    context.beginPath();
    context.roundRect(x, y, width, 23, 6);
    context.fill();
    context.font = BOLD_FONT;
    context.fillStyle = theme.background;
    context.fillText(word, x + 8, y + 12);
  }
}
