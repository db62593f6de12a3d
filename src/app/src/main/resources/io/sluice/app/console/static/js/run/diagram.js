// A run's BPMN diagram, or that of one of its steps, with the path taken.

import { get, messageOf, runPath } from "../api.js";
import { h } from "../dom.js";
import { button, card } from "../widgets.js";

const LIBRARY = "webjars/bpmn-visualization/0.46.0/dist/bpmn-visualization.min.js";
const MARGIN = 28;
const SCROLLBAR = 16;
const SMALLEST_SCALE = 0.7;

/** @type {Promise<unknown> | undefined} */
let library;

// It is a megabyte, so only this page asks for it.
function loadLibrary() {
  library ??= new Promise((onload, reject) => {
    const onerror = () => reject(new Error("Its library did not load. Reload the page."));
    document.head.append(Object.assign(document.createElement("script"), { src: LIBRARY, onload, onerror }));
  });
  return library;
}

/**
 * Draws a model as wide as the canvas or, where that would be too small to read, to be scrolled.
 * @type {(canvas: HTMLElement, xml: string) => bpmnvisu.Registry}
 */
function render(canvas, xml) {
  const container = Object.assign(document.createElement("div"), { className: "diagram" });
  canvas.replaceChildren(container);
  const viewer = new bpmnvisu.BpmnVisualization({ container });
  viewer.load(xml);
  const { width, height } = viewer.graph.getGraphBounds();
  const scale = Math.max(SMALLEST_SCALE, Math.min(1, (canvas.clientWidth - SCROLLBAR - 2 * MARGIN) / width));
  container.style.width = `${Math.floor(width * scale + 2 * MARGIN)}px`;
  container.style.height = `${Math.floor(height * scale + 2 * MARGIN)}px`;
  viewer.navigation.fit({ type: bpmnvisu.FitType.Center, margin: MARGIN });
  return viewer.bpmnElementsRegistry;
}

export class Diagram {
  #runId;
  #signal;
  /** @type {{ current: HTMLElement | null }} */
  #canvas = { current: null };
  /** @type {string | null} */
  #step = null;
  /** What the path depends on, as it was last asked for. */
  #asked = "";
  /** @type {{ xml: string, registry: bpmnvisu.Registry } | null} */
  #drawn = null;

  /**
   * @param {string} runId
   * @param {AbortSignal} signal
   */
  constructor(runId, signal) {
    this.#runId = runId;
    this.#signal = signal;
  }

  /**
   * @param {Api.RunDetail} run
   * @param {() => void} redraw
   */
  card(run, redraw) {
    const state = JSON.stringify([this.#step, run.status, run.jobs, run.steps.map((step) => step.status)]);
    if (state !== this.#asked) {
      this.#asked = state;
      this.#draw(state).catch((error) => {
        this.#asked = "";
        this.#drawn = null;
        this.#canvas.current?.replaceChildren(`The diagram cannot be drawn. ${messageOf(error)}`);
      });
    }
    /** @param {string | null} name */
    const choice = (name) => {
      const choose = () => {
        this.#step = name;
        redraw();
      };
      return button(name === null ? "Whole run" : `Step ${name}`, choose, { "aria-pressed": this.#step === name });
    };
    const loads = run.definition.steps.filter((step) => step.target).map((step) => step.name);
    const canvas = h("div", { ref: this.#canvas, class: "canvas", tabindex: 0, role: "img", "aria-label": "The path taken" });
    return card("Path taken", h("div", { class: "row switch" }, loads.length > 0 && [null, ...loads].map(choice)), canvas);
  }

  /** @param {string} state */
  async #draw(state) {
    /** @type {Promise<Api.RunDiagram>} */
    const diagram = get(`${runPath(this.#runId)}/diagram`, { step: this.#step });
    const [{ xml, path }] = await Promise.all([diagram, loadLibrary()]);
    // The library measures its container, which has no size until the page is shown.
    while (!this.#canvas.current?.isConnected && !this.#signal.aborted) {
      await new Promise(requestAnimationFrame);
    }
    if (state !== this.#asked || this.#signal.aborted || !this.#canvas.current) {
      return;
    }
    if (xml !== this.#drawn?.xml) {
      this.#drawn = { xml, registry: render(this.#canvas.current, xml) };
    }
    this.#drawn.registry.removeAllCssClasses();
    for (const [element, status] of Object.entries(path)) {
      this.#drawn.registry.addCssClasses(element, ["taken", `at-${status}`]);
    }
  }
}
