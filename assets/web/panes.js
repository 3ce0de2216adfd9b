// One side of a run: its plots and narration, and its cards in the side column.

class Pane {
  #title = createElement("h2", { class: "pane-title" });
  #headline = createElement("h2", { class: "headline" });
  #body = createElement("p", { class: "body" });
  #codeHeading = createElement("h2", { class: "card-heading" });
  #pseudocode = createElement("ol", { class: "pseudocode" });
  #tabBar = createElement("div", { class: "tabs" });
  #working = createElement("div", { class: "working", tabindex: "0", role: "group" });
  #tabIndex = 0;
  /** @type {PaneStep | null} */
  #step = null;

  /** @param {Player} player */
  constructor(player) {
    const { tables, text } = player.data;
    this.player = player;
    this.scene = new PlotView(tables, "scene", text.plot);
    this.linkedPlot = new PlotView(tables, "linked", text.linkedPlot);
    this.chart = new PlotView(tables, "chart", "");
    this.#working.ariaLabel = text.working;
    const plots = createElement("div", { class: "plots" }, this.scene.element, this.linkedPlot.element);
    this.element = createElement(
      "div",
      { class: "pane" },
      createElement("div", { class: "card stage" }, this.#title, plots),
      createElement("div", { class: "card narration" }, this.#headline, this.#body),
    );
    this.cards = [
      createElement("div", { class: "card code" }, this.#codeHeading, this.#pseudocode),
      createElement("div", { class: "card inspector" }, this.#tabBar, this.#working, this.chart.element),
    ];
    for (const view of [this.scene, this.linkedPlot]) this.#connectPointEvents(view);
    this.#working.addEventListener("pointerover", ({ target }) => {
      const point = target instanceof Element ? target.closest("tr")?.dataset.point : undefined;
      this.#highlightPoint(point === undefined ? null : Number(point));
    });
    this.#working.addEventListener("pointerleave", () => this.#highlightPoint(null));
  }

  /**
   * @param {RecordedPane} pane
   * @param {boolean} isSideBySide
   */
  showPane({ title, pseudocode }, isSideBySide) {
    this.#title.textContent = title;
    this.#title.hidden = !isSideBySide;
    this.#codeHeading.textContent = isSideBySide ? title : this.player.data.text.algorithm;
    const lines = pseudocode.map(([text, indent]) => {
      const line = createElement("li", {}, text);
      line.style.setProperty("--indent", `${indent}`);
      return line;
    });
    this.#pseudocode.replaceChildren(...lines);
    this.#step = null;
  }

  /** @param {PaneStep} step */
  showText(step) {
    if (step === this.#step) return;
    this.#step = step;
    this.#headline.textContent = step.headline;
    this.#body.textContent = step.body;
    [...this.#pseudocode.children].forEach((line, index) => {
      line.ariaCurrent = line.classList.toggle("active", step.activeLines.includes(index)) ? "step" : null;
    });
    this.#showTabs([this.player.data.text.working, ...step.charts.map((chart) => chart.title)]);
    this.#showInspector();
  }

  /**
   * @param {RecordedFrame[]} frames
   * @param {number} fraction
   */
  showFrames(frames, fraction) {
    // The linked plot is first, because its visibility changes the size of the scene.
    this.linkedPlot.showFrames(
      frames.map((frame) => frame.linkedPlot),
      fraction,
    );
    this.scene.showFrames(
      frames.map((frame) => frame.scene),
      fraction,
    );
  }

  /** @param {number} index 0 is the calculation, and the charts follow. */
  selectTab(index) {
    this.#tabIndex = index;
    this.#showInspector();
  }

  /** @param {string[]} titles */
  #showTabs(titles) {
    const bar = this.#tabBar;
    if (this.#tabIndex >= titles.length) this.#tabIndex = 0;
    while (bar.children.length > titles.length) bar.lastElementChild?.remove();
    titles.forEach((title, index) => {
      if (index === bar.children.length) {
        bar
          .appendChild(createElement("button", { type: "button" }))
          .addEventListener("click", () => this.selectTab(index));
      }
      bar.children[index].textContent = title;
    });
  }

  #showInspector() {
    const working = this.#working;
    const chart = this.#step?.charts[this.#tabIndex - 1];
    [...this.#tabBar.children].forEach((tab, index) => {
      tab.setAttribute("aria-pressed", `${index === this.#tabIndex}`);
    });
    working.hidden = Boolean(chart);
    this.chart.canvas.ariaLabel = chart?.title ?? null;
    this.chart.showFrames([chart ? [chart.drawing] : []]);
    if (chart || !this.#step) return;
    const blocks = this.#step.calculation.map((block) => createCalculationBlock(block, this.player.tooltip));
    if (working.contains(document.activeElement)) working.focus({ preventScroll: true });
    working.replaceChildren(...(blocks.length ? blocks : [createElement("p", {}, this.player.data.text.noWorking)]));
  }

  /** @param {PlotView} view */
  #connectPointEvents(view) {
    const { canvas } = view;
    canvas.tabIndex = 0;
    canvas.addEventListener("pointermove", (event) => this.#describePoint(view, view.findPoint(event)));
    canvas.addEventListener("pointerdown", (event) => this.#describePoint(view, view.findPoint(event)));
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.#describePoint(view, null);
    });
    canvas.addEventListener("blur", () => this.#describePoint(view, null));
    canvas.addEventListener("keydown", (event) => {
      const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!direction || this.player.isLocked) return;
      event.preventDefault();
      const count = this.player.run.pointDescriptions.length;
      const point = ((view.highlightedPoint ?? Math.min(-direction, 0)) + direction + count) % count;
      this.player.announce(this.#describePoint(view, point));
    });
  }

  /**
   * Highlight `point` and show its tooltip.
   * @param {PlotView} view
   * @param {number | null} point
   * @returns {string} The tooltip's text.
   */
  #describePoint(view, point) {
    const { tooltip, run, data, isLocked } = this.player;
    this.#highlightPoint(isLocked ? null : point);
    tooltip.hide();
    if (point === null) return "";
    const status = this.#step && !isLocked && data.tables.strings[data.tables.arrays[this.#step.statuses][point]];
    const text = [run.pointDescriptions[point], status].filter(Boolean).join("\n");
    const pixels = view.getPointPixels(point);
    if (pixels && text) tooltip.show(text, view.pixelsToClient(pixels));
    return text;
  }

  /** @param {number | null} point */
  #highlightPoint(point) {
    for (const view of this.player.panes.flatMap((pane) => [pane.scene, pane.linkedPlot])) {
      if (view.highlightedPoint === point) continue;
      view.highlightedPoint = point;
      view.render();
    }
    for (const row of this.#working.querySelectorAll("tr")) {
      row.classList.toggle("selected", row.dataset.point === `${point}`);
    }
  }
}
