// An exported projector has no kernel. This replaces the widget's model with one that looks up
// results in the search index that html_export.py precomputed.

/** Return the lookup key of a query, so that "Mr. Darcy" matches the word "mr_darcy". */
function normalizeQuery(text) {
  const normalized = text.normalize("NFKC").toLowerCase().replaceAll("i\u0307", "i").replaceAll("’", "'");
  return normalized.replaceAll("\u0640", "").trim().replace(/\.?[\s_]+/g, "_");
}

/**
 * The part of anywidget's model interface that ProjectorView uses, for a single frame.
 * The constructor takes the JSON of `render_fragment`: scene, select and the search index.
 */
class StaticModel {
  constructor({ scene, select, words, points, neighbors, isPartial }) {
    this.words = words;
    this.points = points;
    this.neighbors = neighbors;
    this.isPartial = isPartial;
    this.baseWordCount = scene.groupIndices.length;
    this.indexByWord = new Map(words.map((word, index) => [word, index]));
    this.indexByKey = new Map();
    words.slice(0, neighbors.length).forEach((word, index) => {
      const key = normalizeQuery(word);
      if (!this.indexByKey.has(key)) this.indexByKey.set(key, index);
    });
    this.listeners = {};
    this.state = {
      select,
      analogy: null,
      axes: [],
      method: scene.method,
      epoch: 0,
      _progress: null,
      _scene: {
        ...scene,
        frameCount: 1,
        words: words.slice(0, this.baseWordCount),
        points: Float32Array.from(points.slice(0, this.baseWordCount).flat()),
      },
    };
    this.updateResults();
  }

  /** Return the value of `trait`. */
  get(trait) {
    return this.state[trait];
  }

  /** Assign `value` to `trait`. It takes effect on `save_changes`. */
  set(trait, value) {
    this.state[trait] = value;
  }

  /** Register the only `listener` for `eventName`, such as "change:select". */
  on(eventName, listener) {
    this.listeners[eventName] = listener;
  }

  /** Respond as the kernel would: look up the selected word, and notify the listeners. */
  save_changes() {
    this.updateResults();
    for (const trait of ["select", "_results", "message"]) this.listeners[`change:${trait}`]?.();
  }

  /** Set the `_results` and `message` traits for the current value of `select`. */
  updateResults() {
    const { state, words, points } = this;
    const index = this.indexByWord.get(state.select) ?? this.indexByKey.get(normalizeQuery(state.select ?? ""));
    const neighbors = this.neighbors[index]; // undefined unless the word is searchable
    const resultIndices = neighbors ? [index, ...neighbors.map(([neighborIndex]) => neighborIndex)] : [];
    const extraIndices = resultIndices.filter((wordIndex) => wordIndex >= this.baseWordCount);
    const addedIndices = extraIndices.filter((wordIndex) => points[wordIndex]); // none for t-SNE
    state._results = {
      select: neighbors && {
        query: [words[index]],
        matches: [neighbors.map(([neighborIndex, cosine]) => [words[neighborIndex], cosine])],
        headingSuffix: this.isPartial ? ", among the saved words" : "",
      },
      extraWords: addedIndices.map((wordIndex) => words[wordIndex]),
      extraPoints: Float32Array.from(addedIndices.flatMap((wordIndex) => points[wordIndex])),
      addedCount: addedIndices.length,
    };
    state.message = "";
    if (state.select && !neighbors) {
      const wordCount = this.neighbors.length.toLocaleString("en");
      state.message = `“${state.select}” is not among the ${wordCount} words that this saved map can look up.`;
    } else if (addedIndices.length < extraIndices.length) {
      const omittedWords = extraIndices.map((wordIndex) => words[wordIndex]);
      state.message = `Not on this map, so not drawn: ${omittedWords.join(", ")}.`;
    }
  }
}

// Each data element is removed once rendered, because a page may contain several exported maps.
for (const dataElement of document.querySelectorAll(".glove-saved-map > script")) {
  const el = dataElement.parentElement;
  dataElement.remove();
  render({ model: new StaticModel(JSON.parse(dataElement.textContent)), el });
  for (const kernelControl of el.querySelectorAll(".gp-methods, .gp-analogy, .gp-axes")) {
    kernelControl.style.display = "none";
  }
}
