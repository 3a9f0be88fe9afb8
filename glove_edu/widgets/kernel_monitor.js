/**
 * Mark the enclosing `.glove-widget` as disconnected when its notebook's kernel is shut down.
 * JupyterLab does this only on a restart, so this observes the notebook's execution indicator.
 * @param {HTMLElement} el The widget's element, or a descendant of it.
 * @returns {Function} Stops observing.
 */
function observeKernelShutdown(el) {
  const observer = new MutationObserver(([{ target }]) => {
    const isShutDown = target.matches(".jp-Notebook-ExecutionIndicator[data-status=unknown]");
    if (isShutDown && target.closest(".jp-NotebookPanel")?.contains(el)) {
      el.closest(".glove-widget")?.classList.add("jupyter-widgets-disconnected");
    }
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["data-status"] });
  return () => observer.disconnect();
}
