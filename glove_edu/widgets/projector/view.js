// The projector's controls, which bind a ScatterPlot to the model of the widget in widget.py.
// Words are inserted only through textContent, value and the canvas, so they are never parsed as HTML.

/** Return the HTML of a text input for one word. Both arguments must be trusted text. */
function formatWordInput(label, placeholder = "") {
  return `<input type="text" aria-label="${label}" placeholder="${placeholder}"
     spellcheck="false" autocapitalize="off" autocomplete="off">`;
}

const VIEW_TEMPLATE = `
  <div class="gp-row">
    <form class="gp-search">${formatWordInput("Find a word", "Find a word…")}<button>Find</button></form>
    <div class="gp-methods" role="group" aria-label="How to flatten the vectors">
      <button value="pca" title="The two directions in which the words spread most">PCA</button>
      <button value="tsne" title="Keeps neighbours together, and distorts the rest">t-SNE</button>
      <button value="axes" title="Choose the axes yourself, as pairs of words">Word axes</button>
    </div>
    <button class="gp-save">Save picture</button>
  </div>
  <form class="gp-row gp-analogy">
    ${formatWordInput("Analogy: first word", "man")} is to ${formatWordInput("Analogy: second word", "woman")} as
    ${formatWordInput("Analogy: third word", "king")} is to <button>what?</button>
  </form>
  <form class="gp-row gp-axes">
    Across, from ${formatWordInput("Left")} to ${formatWordInput("Right")}
    Up, from ${formatWordInput("Bottom")} to ${formatWordInput("Top")} <button>Draw</button>
  </form>
  <div class="gp-message" role="status"></div>
  <div class="gp-body">
    <div class="gp-stage">
      <canvas tabindex="0" role="img"
        aria-label="A map of words. Arrow keys move it; plus and minus zoom."></canvas>
      <div class="gp-zoom">
        <button title="Zoom in" aria-label="Zoom in">+</button>
        <button title="Zoom out" aria-label="Zoom out">−</button>
        <button title="Show everything" aria-label="Show everything">⌂</button>
      </div>
      <div class="gp-hint"></div>
      <label class="gp-progress">Arranging the words by t-SNE…<progress></progress></label>
    </div>
    <div class="gp-side">
      <div class="gp-lists"></div>
      <div class="gp-help">
        <p><b>Click a word</b> to see its nearest neighbours, or find any word above.</p>
        <p><b>Drag</b> to move the map.</p>
        <p><b>Ctrl + scroll</b> or <b>+</b> to zoom. More labels appear as you go in.</p>
      </div>
      <p class="gp-note">Cosines use every dimension. The map has only two, so a close word
        can look far away.</p>
    </div>
  </div>
  <div class="gp-row gp-replay">
    <button class="gp-play">Play</button>
    <input type="range" min="0" step="1" aria-label="Epoch"><output></output>
  </div>`;

const MILLISECONDS_PER_EPOCH = 600;

/** Return a new element of type `tagName` that contains the plain `text`. */
function createElement(tagName, text = "") {
  return Object.assign(document.createElement(tagName), { textContent: text });
}

/** Copy the bytes of a DataView or typed array, which may be unaligned, into a Float32Array. */
function toFloat32Array({ buffer, byteOffset, byteLength }) {
  return new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
}

/**
 * Append the words that queries added to the base scene. Returns a scene for ScatterPlot.setScene.
 * @param {object} baseScene The `_scene` trait: method, words, groupIndices, groupNames, colors,
 *   axisLabels, frameCount, and points (float32 bytes of shape frames × words × 2).
 * @param {object} results The `_results` trait: extraWords, their extraPoints (laid out likewise),
 *   and addedCount, the number of leading extraWords that persist. It also has `select` and
 *   `analogy` while those queries are active: see QueryResult in queries.py.
 */
function mergeScene(baseScene, results) {
  const basePoints = toFloat32Array(baseScene.points);
  const extraPoints = toFloat32Array(results.extraPoints);
  const baseLength = 2 * baseScene.words.length;
  const extraLength = 2 * results.extraWords.length;
  const frames = Array.from({ length: baseScene.frameCount }, (_, epoch) => {
    const frame = new Float32Array(baseLength + extraLength);
    frame.set(basePoints.subarray(epoch * baseLength, (epoch + 1) * baseLength));
    frame.set(extraPoints.subarray(epoch * extraLength, (epoch + 1) * extraLength), baseLength);
    return frame;
  });
  return {
    ...baseScene,
    frames,
    words: baseScene.words.concat(results.extraWords),
    groupIndices: baseScene.groupIndices.concat(results.extraWords.map(() => -1)),
    persistentCount: baseScene.words.length + results.addedCount,
  };
}

/** One view of a Projector's `model`. Its DOM is under `root`, which exposes `root.plot`. */
class ProjectorView {
  constructor(model) {
    this.model = model;
    this.root = createElement("div");
    this.root.className = "glove-projector tex2jax_ignore mathjax_ignore";
    this.root.innerHTML = VIEW_TEMPLATE;
    this.plot = new ScatterPlot(this.query("canvas"));
    this.root.plot = this.plot;
    this.clickedWord = null; // a word clicked on the canvas is visible, so the camera stays still
    this.listedEpoch = null; // the epoch whose results the side panel lists
    this.renderedScene = null;
    this.renderedResults = null;
    this.cancelReplay = null; // a function while the replay is playing
  }

  /** Return the first element of this view that matches `selector`. */
  query(selector) {
    return this.root.querySelector(selector);
  }

  /** Return an array of the elements of this view that match `selector`. */
  queryAll(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  // ---- Model to DOM

  /** Render each trait now, and again whenever it changes. */
  bindModel() {
    const { model } = this;
    const handlers = {
      _scene: () => this.updateScene(),
      _results: () => this.updateScene(),
      epoch: () => this.showEpoch(model.get("epoch")),
      select: () => this.fillForm(".gp-search", [model.get("select")]),
      analogy: () => this.fillForm(".gp-analogy", model.get("analogy")),
      axes: () => this.fillForm(".gp-axes", model.get("axes").flat()),
      message: () => (this.query(".gp-message").textContent = model.get("message")),
      method: () => this.updateMethodControls(),
      _progress: () => this.updateProgressBar(),
    };
    for (const [trait, handler] of Object.entries(handlers)) {
      model.on(`change:${trait}`, handler);
      handler();
    }
  }

  /** Load the model's scene and results into the plot, if either changed, and move the camera. */
  updateScene() {
    const { model, plot } = this;
    const scene = model.get("_scene");
    const results = model.get("_results");
    const isNewScene = scene !== this.renderedScene;
    if (!isNewScene && results === this.renderedResults) return;
    this.renderedScene = scene;
    this.renderedResults = results;
    if (isNewScene) this.pauseReplay();
    this.updateMethodControls();
    plot.setScene(mergeScene(scene, results));
    this.query(".gp-replay").hidden = scene.frameCount < 2;
    this.listedEpoch = null;
    this.showEpoch(isNewScene ? model.get("epoch") : plot.epoch);
    if (isNewScene) {
      plot.zoomToFit(false);
    } else if (plot.highlight.selected !== this.clickedWord || results.analogy) {
      plot.zoomToHighlight();
    }
  }

  /** Display `epoch`, which may be fractional, without changing the model. */
  showEpoch(epoch) {
    const { plot } = this;
    const lastEpoch = plot.scene.frames.length - 1;
    plot.epoch = clamp(epoch, 0, lastEpoch);
    if (Math.round(plot.epoch) !== this.listedEpoch) this.showResults(Math.round(plot.epoch));
    Object.assign(this.query(".gp-replay input"), { max: lastEpoch, value: this.listedEpoch });
    this.query(".gp-replay output").textContent = `epoch ${this.listedEpoch} of ${lastEpoch}`;
    plot.requestDraw();
  }

  /** List the query results of the integer `epoch` in the side panel, and highlight them. */
  showResults(epoch) {
    const { select, analogy } = this.model.get("_results");
    const isPlotted = (word) => this.plot.indexByWord.has(word); // t-SNE cannot add result words
    const highlight = { selected: null, neighbors: [], arrows: [] };
    const lists = [];
    if (analogy) {
      const [a, b, c] = analogy.query;
      const matches = analogy.matches[epoch];
      const arrows = matches.length ? [[a, b], [c, matches[0][0]]] : [[a, b]];
      highlight.arrows = arrows.filter((words) => words.every(isPlotted));
      lists.push(this.createResultList(`${b} − ${a} + ${c}`, matches));
    }
    if (select) {
      const [selected] = select.query;
      const matches = select.matches[epoch];
      highlight.selected = isPlotted(selected) ? selected : null;
      highlight.neighbors = matches.map(([word]) => word).filter(isPlotted);
      lists.push(this.createResultList(`Nearest to ${selected}${select.headingSuffix ?? ""}`, matches));
    }
    this.listedEpoch = epoch;
    this.plot.highlight = highlight;
    this.query(".gp-lists").replaceChildren(...lists);
    this.query(".gp-help").hidden = lists.length > 0;
    this.query(".gp-note").hidden = lists.length === 0;
  }

  /** Return a section with `heading` and a button for each [word, cosine] of `matches`. */
  createResultList(heading, matches) {
    const { plot } = this;
    const section = createElement("section");
    section.append(createElement("h4", heading));
    for (const [word, cosine] of matches) {
      const button = createElement("button");
      button.append(createElement("span", word), createElement("small", cosine.toFixed(2)));
      button.title = word;
      button.style.setProperty("--score", `${100 * Math.max(cosine, 0)}%`);
      button.onclick = () => this.searchWord(word);
      button.onpointerenter = () => plot.setHoveredIndex(plot.indexByWord.get(word) ?? -1);
      button.onpointerleave = () => plot.setHoveredIndex(-1);
      section.append(button);
    }
    return section;
  }

  /** Press the button of the displayed method, which lags the requested one while it is computed. */
  updateMethodControls() {
    const displayedMethod = this.model.get("_scene").method;
    for (const button of this.queryAll(".gp-methods button")) {
      button.setAttribute("aria-pressed", button.value === displayedMethod);
    }
    this.query(".gp-axes").hidden = this.model.get("method") !== "axes";
  }

  /** Show t-SNE's progress: hidden for null, and indeterminate until the first frame is done. */
  updateProgressBar() {
    const progress = this.model.get("_progress");
    this.query(".gp-progress").hidden = progress === null;
    if (progress) {
      this.query("progress").value = progress;
    } else {
      this.query("progress").removeAttribute("value");
    }
  }

  /** Put `words`, which may be null, into the inputs of the form that matches `formSelector`. */
  fillForm(formSelector, words) {
    this.queryAll(`${formSelector} input`).forEach((input, index) => {
      input.value = words?.[index] ?? "";
    });
  }

  /** Show `text` over the canvas, and fade it out. */
  showHint(text) {
    const hint = this.query(".gp-hint");
    hint.textContent = text;
    hint.animate({ opacity: [1, 1, 0] }, 1600);
  }

  // ---- DOM to model

  /** Assign `values` to the model's traits, and send them to the kernel. */
  updateModel(values) {
    for (const [trait, value] of Object.entries(values)) this.model.set(trait, value);
    this.model.save_changes();
  }

  /** Select `word`, or nothing for null, and move the camera to its neighbors. */
  searchWord(word) {
    this.clickedWord = null;
    if (word === this.model.get("select")) this.plot.zoomToHighlight();
    this.updateModel({ select: word, analogy: null });
  }

  /** Attach the handlers of the canvas, the zoom buttons and the "Save picture" button. */
  bindPlotControls() {
    const { plot } = this;
    const selectClickedWord = (word) => {
      this.clickedWord = word;
      this.updateModel({ select: word, analogy: null });
    };
    addPointerHandlers(plot, selectClickedWord);
    addKeyboardHandler(plot, selectClickedWord);
    addWheelHandler(plot, (text) => this.showHint(text));

    const [zoomInButton, zoomOutButton, resetButton] = this.queryAll(".gp-zoom button");
    zoomInButton.onclick = () => plot.zoomBy(ZOOM_STEP);
    zoomOutButton.onclick = () => plot.zoomBy(1 / ZOOM_STEP);
    resetButton.onclick = () => plot.zoomToFit();
    this.query(".gp-save").onclick = () => {
      Object.assign(createElement("a"), { href: plot.toDataURL(), download: "word-map.png" }).click();
    };
  }

  /** Attach the handlers of the search, analogy and axes forms, and of the method buttons. */
  bindQueryControls() {
    // An empty input stands for its placeholder only in the analogy form.
    const readWord = (input) => input.value.trim();
    this.bindForm(".gp-search", ([input]) => this.searchWord(readWord(input) || null));
    this.bindForm(".gp-analogy", (inputs) => {
      const analogy = inputs.map((input) => readWord(input) || input.placeholder);
      this.updateModel({ analogy, select: null });
    });
    this.bindForm(".gp-axes", (inputs) => {
      const words = inputs.map(readWord);
      this.updateModel({ axes: [words.slice(0, 2), words.slice(2)] });
    });
    for (const button of this.queryAll(".gp-methods button")) {
      button.onclick = () => this.updateModel({ method: button.value });
    }
  }

  /** Call `onSubmit(inputs)` when the form that matches `formSelector` is submitted. */
  bindForm(formSelector, onSubmit) {
    this.query(formSelector).onsubmit = (event) => {
      event.preventDefault();
      onSubmit(this.queryAll(`${formSelector} input`));
    };
  }

  /** Keep key presses from JupyterLab's shortcuts, except Shift+Enter and those with Ctrl or ⌘. */
  captureKeyboard() {
    this.root.onkeydown = (event) => {
      const isCommand = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
      if (!isCommand) event.stopPropagation();
    };
  }

  // ---- Replay

  /** Attach the handlers of the epoch slider and the Play button. */
  bindReplayControls() {
    this.query(".gp-replay input").oninput = (event) => this.seekEpoch(Number(event.target.value));
    this.query(".gp-play").onclick = () => {
      if (this.cancelReplay) {
        this.seekEpoch(this.listedEpoch);
      } else {
        this.startReplay();
      }
    };
  }

  /** Animate from the current epoch to the last, starting from epoch 0 if already at the last. */
  startReplay() {
    const lastEpoch = this.plot.scene.frames.length - 1;
    const startEpoch = this.plot.epoch < lastEpoch ? this.plot.epoch : 0;
    const epochCount = lastEpoch - startEpoch;
    this.query(".gp-play").textContent = "Pause";
    this.showEpoch(startEpoch);
    this.cancelReplay = startAnimation(epochCount * MILLISECONDS_PER_EPOCH, (progress) => {
      if (progress < 1) {
        this.showEpoch(startEpoch + epochCount * progress);
      } else {
        this.seekEpoch(lastEpoch);
      }
    });
  }

  /** Stop the replay animation, if it is playing. */
  pauseReplay() {
    this.cancelReplay?.();
    this.cancelReplay = null;
    this.query(".gp-play").textContent = "Play";
  }

  /** Pause at the integer `epoch`, and store it in the model. */
  seekEpoch(epoch) {
    this.pauseReplay();
    this.showEpoch(epoch);
    this.updateModel({ epoch });
  }
}

/** Render a Projector's `model` into `el`, and return a cleanup function. anywidget calls this. */
function render({ model, el }) {
  const view = new ProjectorView(model);
  el.append(view.root);
  view.captureKeyboard();
  view.bindPlotControls();
  view.bindQueryControls();
  view.bindReplayControls();
  view.bindModel();

  // JupyterLab adds this class to ipywidgets' own views on a kernel restart, but not to anywidget's.
  model.on("comm_live_update", () => el.classList.add("jupyter-widgets-disconnected"));
  const stopObservingKernel = observeKernelShutdown(el);
  const resizeObserver = new ResizeObserver(() => view.plot.updateSize());
  resizeObserver.observe(view.plot.canvas);
  const themeObserver = new MutationObserver(() => view.plot.requestDraw());
  themeObserver.observe(document.body, { attributes: true });
  return () => {
    stopObservingKernel();
    view.pauseReplay();
    resizeObserver.disconnect();
    themeObserver.disconnect();
  };
}

export default { render };
