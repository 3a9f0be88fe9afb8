// Navigation and scaling of a slide deck. The URL fragment is the slide's number, from 1.
const SLIDE_WIDTH = 1280;
const SLIDE_HEIGHT = 720;
const SPEAKER_VIEW_HEIGHT = 1000;
const SLIDE_OFFSET_BY_KEY = {
  ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, End: Infinity,
  ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -Infinity,
};

const slides = [...document.querySelectorAll("section")];
let currentIndex = 0;

/**
 * Display one slide and hide the others.
 * @param {number} index Zero-based. It is clamped to the deck's range.
 */
function showSlide(index) {
  currentIndex = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, slideIndex) => slide.classList.toggle("current", slideIndex === currentIndex));
}

/** Display the slide that the URL fragment names, or else the first. */
function showSlideFromUrl() {
  const slideNumber = parseInt(location.hash.slice(1)) || 1;
  showSlide(slideNumber - 1);
}

/**
 * Move through the deck, and update the URL fragment without adding a history entry.
 * @param {number} offset The number of slides to advance. Negative to go back.
 */
function moveBySlides(offset) {
  showSlide(currentIndex + offset);
  location.replace(`#${currentIndex + 1}`);
}

/** Scale the slide, and any visible speaker notes, to fit the window. */
function updateScale() {
  const height = document.body.classList.contains("speaker-view") ? SPEAKER_VIEW_HEIGHT : SLIDE_HEIGHT;
  document.body.style.setProperty("--scale", Math.min(innerWidth / SLIDE_WIDTH, innerHeight / height));
}

/**
 * Handle the navigation keys, F for full screen and N for the speaker view.
 * @param {KeyboardEvent} event
 */
function handleKeyDown(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key.toLowerCase() === "f") {
    document.documentElement.requestFullscreen();
  } else if (event.key.toLowerCase() === "n") {
    document.body.classList.toggle("speaker-view");
    updateScale();
  } else if (event.key in SLIDE_OFFSET_BY_KEY) {
    event.preventDefault();
    moveBySlides(SLIDE_OFFSET_BY_KEY[event.key]);
  }
}

/**
 * Go back after a click in the left third of the window, and otherwise advance.
 * Clicks on links or controls, and text selections, are ignored.
 * @param {MouseEvent} event
 */
function handleClick(event) {
  if (event.target.closest("a, .controls") || String(getSelection())) return;
  moveBySlides(event.clientX < innerWidth / 3 ? -1 : 1);
}

addEventListener("keydown", handleKeyDown);
addEventListener("click", handleClick);
addEventListener("hashchange", showSlideFromUrl);
addEventListener("resize", updateScale);
updateScale();
showSlideFromUrl();
