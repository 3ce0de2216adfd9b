// A lesson: its pages, each with its text, its run and step, its charts and its question.

class LessonViewer {
  #pageIndex = -1;
  /** @type {LessonState | null} */
  #state = null;
  /** @type {QuestionController | null} */
  #controller = null;
  #title = createElement("h3", { id: "page-title", tabindex: "-1" });
  #body = createElement("div", { id: "page-body" });
  #questionPanel = createElement("div", { class: "card panel question-panel" });
  #explanation = createElement("p", { class: "given" });
  #reportContent = createElement("div", { class: "panel" });
  #actions = createElement("div", { class: "answers" });
  #report = createElement("div", { class: "card panel report" }, this.#reportContent, this.#actions);
  /** @type {PlotView[]} */
  #chartViews = [];
  #counter = createElement("span", { id: "page-counter" });

  /**
   * @param {Player} player
   * @param {RecordedLesson} lesson
   */
  constructor(player, lesson) {
    const { text, tables } = player.data;
    this.player = player;
    this.lesson = lesson;
    this.flowchart = new PlotView(tables, "figure", "");
    this.flowchart.element.classList.add("flowchart");
    this.links = lesson.pages.map(({ title }, index) => {
      const number = `${index + 1}`;
      const link = createElement("a", { href: `#page=${number}`, title, "aria-label": `${number}. ${title}` }, number);
      link.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        this.#goToPage(index);
      });
      return link;
    });
    this.backButton = createTextButton(text.previousPage, () => this.#goToPage(this.#pageIndex - 1));
    this.nextButton = createTextButton(text.nextPage, () => this.#goToPage(this.#pageIndex + 1), { class: "primary" });
    const heading = createElement("h2", { class: "card-heading" }, lesson.title);
    const pageList = createElement("nav", { class: "page-list", "aria-label": text.pages }, ...this.links);
    const attributes = { class: "card panel lesson-text", "aria-label": text.lesson };
    player.slots.side.append(
      createElement("section", attributes, heading, pageList, this.#title, this.#body, this.#explanation),
      createElement("div", { class: "card flowchart-card" }, this.flowchart.element),
      this.#questionPanel,
      this.#report,
      createElement("p", { class: "limit-note" }, text.recordedOnly),
      createElement("div", { class: "card page-buttons" }, this.backButton, this.#counter, this.nextButton),
    );
    document.body.classList.add("lesson");
    player.addEventListener("stepchange", () => this.#showFlowchart());
    player.addEventListener("runchange", () => this.#showReport());
    window.addEventListener("hashchange", () => this.#followLink());
    // On the window, so that an open question handles Enter first.
    window.addEventListener("keydown", ({ key, target, repeat, defaultPrevented }) => {
      const isControl = target instanceof Element && target.matches("button, a, select");
      if (key === "Enter" && !isControl && !repeat && !defaultPrevented) this.#goToPage(this.#pageIndex + 1);
    });
    this.#followLink();
  }

  #followLink() {
    const [, page, step] = /^#page=(\d+)(?:&step=(\d+|end))?$/.exec(location.hash) ?? [];
    this.#showPage(clamp(Number(page ?? 1), 1, this.lesson.pages.length) - 1);
    if (step && !this.player.isLocked) this.player.goTo(step === "end" ? Infinity : Number(step));
  }

  /** @param {number} index */
  #goToPage(index) {
    if (!this.lesson.pages[index]) return;
    if (window.parent === window) history.pushState(null, "", `#page=${index + 1}`);
    this.#showPage(index);
    scrollToStart();
    this.#title.focus({ preventScroll: true });
  }

  /** @param {number} index */
  #showPage(index) {
    const page = this.lesson.pages[index];
    this.#pageIndex = index;
    this.#controller?.close();
    this.#controller = null;
    this.player.linkPrefix = `page=${index + 1}&`;
    this.#title.textContent = page.title;
    const createSpan = (/** @type {string} */ span, /** @type {number} */ spanIndex) =>
      spanIndex % 2 ? createElement("strong", {}, span) : span;
    this.#body.replaceChildren(...page.paragraphs.map((spans) => createElement("p", {}, ...spans.map(createSpan))));
    this.#counter.textContent = page.counter;
    this.links.forEach((link, linkIndex) => {
      link.ariaCurrent = linkIndex === index ? "page" : null;
    });
    this.backButton.ariaDisabled = `${index === 0}`;
    this.nextButton.ariaDisabled = `${index === this.lesson.pages.length - 1}`;
    this.#showState(page.state);
    this.#questionPanel.hidden = !page.question;
    this.#questionPanel.replaceChildren();
    if (page.question) this.#askQuestion(page.question, page.answeredState);
  }

  /**
   * @param {Question} question
   * @param {LessonState | null} answeredState
   */
  #askQuestion(question, answeredState) {
    const { player } = this;
    const { steps } = question;
    const onAnswered = () => {
      if (answeredState) this.#showState(answeredState);
      if (!steps) return;
      const exploreButton = createTextButton(player.data.text.explore, () => {
        controller.close();
        player.goTo(steps.step);
        player.controls.buttons.next.focus();
        exploreButton.remove();
      });
      this.#questionPanel.append(exploreButton);
    };
    const onContinue = () => this.#goToPage(this.#pageIndex + 1);
    const controller = new QuestionController(player, question, {
      continueText: "",
      playsStep: true,
      onAnswered,
      onContinue,
    });
    this.#controller = controller;
    this.#questionPanel.append(controller.card.element);
  }

  /** @param {LessonState} state */
  #showState(state) {
    const { player } = this;
    const { variation, tabIndex } = state;
    this.#state = state;
    player.setRun(state.run, state.step);
    player.panes[0].selectTab(tabIndex ?? 0);
    document.body.classList.toggle("has-tab", tabIndex !== null);
    player.slots.card.replaceChildren(...(variation ? [createVariationSlider(player, variation)] : []));
    this.#explanation.textContent = state.explanation;
    const buttons = state.actions.map(({ label, run, step }) =>
      createTextButton(label, () => player.setRun(run, step), { class: "option", "data-run": `${run}` }),
    );
    this.#actions.replaceChildren(...buttons);
    this.#showReport();
  }

  #showReport() {
    const { runIndex, data } = this.player;
    const report = this.#state?.reports[runIndex];
    this.#report.hidden = !report;
    if (!report) return;
    const charts = report.charts.map((chart, index) => {
      this.#chartViews[index] ??= new PlotView(data.tables, "figure", "");
      return showFigure(this.#chartViews[index], chart);
    });
    const heading = createElement("h2", { class: "card-heading" }, report.title);
    this.#reportContent.replaceChildren(heading, ...charts, createElement("p", {}, report.note));
    for (const button of this.#actions.querySelectorAll("button")) {
      button.ariaPressed = `${Number(button.dataset.run) === runIndex}`;
    }
  }

  #showFlowchart() {
    const { run, stepIndex } = this.player;
    showFigure(this.flowchart, this.#state?.flowcharts[String(run.steps[stepIndex].panes[0].activeLines)]);
  }
}

/**
 * @param {PlotView} view
 * @param {TitledDrawing} [figure] Without one, `view` is hidden.
 */
function showFigure(view, figure) {
  view.canvas.ariaLabel = figure?.title ?? null;
  view.element.style.aspectRatio = figure?.drawing.size.join(" / ") ?? "";
  view.showFrames([figure ? [figure.drawing] : []]);
  return view.element;
}

playerExtensions.push((player) => {
  if (player.data.lesson) new LessonViewer(player, player.data.lesson);
});
