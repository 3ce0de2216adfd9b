// The player: the current run and step, and the motion between steps.

const TRANSITION_SECONDS = 0.4;
/** The duration of a transition and the pause after it, at speed 1. */
const STEP_SECONDS = 0.9;
const FULL_RUN_SECONDS = 5;
const MAX_ANIMATED_STEPS_PER_SECOND = 20;
/** Browsers limit how often a page may change its address. */
const LINK_DELAY_MILLISECONDS = 150;

/** Dispatches "stepchange" and "runchange". */
class Player extends EventTarget {
  tooltip = new Tooltip();
  /** Containers for the controls of other scripts. */
  slots = {
    header: createElement("div", { class: "header-slot" }),
    card: createElement("div", { class: "slot" }),
    side: createElement("div", { class: "slot side-slot" }),
  };
  /** @type {Pane[]} */
  panes = [];
  runIndex = 0;
  /** The index in `run.steps` of the current step, or of the one at which the current transition ends. */
  stepIndex = 0;
  isPlaying = false;
  isLocked = false;
  /** What precedes the step in the fragment of a link, such as "page=2&". */
  linkPrefix = "";
  #title = createElement("h1");
  #subtitle = createElement("p", { class: "subtitle" });
  #notes = createElement("p", { class: "notes" });
  #status = createElement("div", { id: "status", role: "status", class: "visually-hidden" });
  #paneArea = createElement("div", { class: "panes" });
  #cardArea = createElement("div", { class: "cards" });
  #transitionRequest = 0;
  #playbackRequest = 0;
  #linkTimeout = 0;

  /** @param {PageData} data */
  constructor(data) {
    super();
    this.data = data;
    this.controls = new Controls(this);
    const { header, card, side } = this.slots;
    document.body.append(
      createElement("header", {}, this.#title, this.#subtitle, header, this.#notes),
      createElement(
        "main",
        {},
        createElement("div", { class: "primary-column" }, this.#paneArea, card, this.controls.element),
        createElement("div", { class: "side-column" }, side, this.#cardArea),
        this.#status,
        this.tooltip.element,
      ),
    );
    this.#showRun(data.initialRun ?? 0);
    this.stepIndex = this.findStepIndex(this.#parseLink() ?? 0);
    this.#showCurrentStep();
    window.addEventListener("hashchange", () => {
      const step = this.#parseLink();
      if (step !== null && !this.isLocked) this.goTo(step);
    });
    window.addEventListener("scroll", () => this.tooltip.hide());
  }

  get run() {
    return this.data.runs[this.runIndex];
  }

  get step() {
    return this.run.steps[this.stepIndex].step;
  }

  /**
   * Return the index of the recorded step that is nearest to `step`.
   * @param {number} step
   */
  findStepIndex(step) {
    const { steps } = this.run;
    const index = steps.findIndex((recorded) => recorded.step >= step);
    if (index < 0) return steps.length - 1;
    return index && step - steps[index - 1].step < steps[index].step - step ? index - 1 : index;
  }

  /** @param {number} step */
  goTo(step) {
    this.#pause();
    this.#moveTo(this.findStepIndex(step), 0);
  }

  /** @param {number} step */
  animateTo(step) {
    this.#pause();
    this.#moveTo(this.findStepIndex(step), TRANSITION_SECONDS / (this.controls.speed || Infinity));
  }

  /** @param {number} offset In recorded steps. */
  stepBy(offset) {
    const target = this.run.steps[this.stepIndex + offset];
    if (target) this.animateTo(target.step);
  }

  /** @param {1 | -1} direction */
  goToEvent(direction) {
    const steps = this.run.events.map(([step]) => step).filter((step) => (step - this.step) * direction > 0);
    this.animateTo(direction > 0 ? (steps[0] ?? Infinity) : (steps.at(-1) ?? 0));
  }

  /**
   * @param {number} index
   * @param {number} step
   */
  setRun(index, step) {
    this.#showRun(index);
    this.goTo(step);
    this.dispatchEvent(new Event("runchange"));
  }

  /**
   * A locked player hides its controls and its cards, and ignores keys and links.
   * @param {boolean} isLocked
   */
  setLocked(isLocked) {
    this.#pause();
    this.isLocked = document.body.classList.toggle("locked", isLocked);
  }

  togglePlayback() {
    if (this.isPlaying) return this.goTo(this.step);
    if (this.stepIndex === this.run.steps.length - 1) this.goTo(0);
    this.isPlaying = true;
    let [previousTime, dueSteps] = [performance.now(), 1];
    /** @param {number} time */
    const advance = (time) => {
      const lastIndex = this.run.steps.length - 1;
      const rate = this.controls.speed / STEP_SECONDS || lastIndex / FULL_RUN_SECONDS;
      // The limit keeps the step when the tab was in the background.
      dueSteps += rate * clamp((time - previousTime) / 1000, 0, 0.25);
      previousTime = time;
      if (dueSteps >= 1) {
        const index = Math.min(this.stepIndex + Math.floor(dueSteps), lastIndex);
        dueSteps %= 1;
        this.isPlaying = index < lastIndex;
        this.#moveTo(index, rate > MAX_ANIMATED_STEPS_PER_SECOND ? 0 : TRANSITION_SECONDS / STEP_SECONDS / rate);
      }
      if (this.isPlaying) this.#playbackRequest = requestAnimationFrame(advance);
    };
    advance(previousTime);
  }

  /**
   * Show `recorded`, which need not belong to the run.
   * @param {RecordedStep} recorded
   * @param {boolean} animates
   */
  showStep(recorded, animates = false) {
    this.#showText(recorded);
    this.#playTransition(recorded, recorded, animates ? TRANSITION_SECONDS : 0);
  }

  /** @param {RecordedFrame[]} frames One for each pane. */
  showFrames(frames) {
    cancelAnimationFrame(this.#transitionRequest);
    document.body.removeAttribute("data-moving");
    frames.forEach((frame, side) => {
      this.panes[side].showFrames([frame], 1);
    });
  }

  /** @param {string} text What a screen reader says next. */
  announce(text) {
    this.#status.textContent = text;
  }

  #pause() {
    cancelAnimationFrame(this.#playbackRequest);
    this.isPlaying = false;
  }

  #parseLink() {
    const match = /^#step=(\d+|end)$/.exec(location.hash);
    return match && (match[1] === "end" ? Infinity : Number(match[1]));
  }

  /** @param {number} index */
  #showRun(index) {
    this.runIndex = index;
    const { panes, title, notes } = this.run;
    const isSideBySide = document.body.classList.toggle("side-by-side", panes.length > 1);
    if (panes.length !== this.panes.length) {
      this.panes = panes.map((_, side) => this.panes[side] ?? new Pane(this));
      this.#paneArea.replaceChildren(...this.panes.map((pane) => pane.element));
      this.#cardArea.replaceChildren(...this.panes.flatMap((pane) => pane.cards));
    }
    panes.forEach((pane, side) => {
      this.panes[side].showPane(pane, isSideBySide);
    });
    this.#title.textContent = isSideBySide ? title : panes[0].title;
    this.#subtitle.textContent = isSideBySide ? "" : title;
    this.#notes.textContent = notes.join(" ");
    this.controls.showRun();
  }

  /**
   * @param {number} index
   * @param {number} seconds The duration of the transition.
   */
  #moveTo(index, seconds) {
    const previous = this.run.steps[this.stepIndex];
    const offset = index - this.stepIndex;
    this.stepIndex = index;
    this.#showCurrentStep(offset === -1 ? previous : undefined, offset > 0 || offset === -1 ? seconds : 0);
    if (!this.isLocked) {
      const { counter, panes } = this.run.steps[index];
      const narrations = panes.flatMap(({ headline, body }) => (this.isPlaying ? [headline] : [headline, body]));
      if (seconds || !this.isPlaying) this.announce([counter, ...narrations].join("\n"));
      clearTimeout(this.#linkTimeout);
      this.#linkTimeout = window.setTimeout(() => this.#updateLink(), LINK_DELAY_MILLISECONDS);
    }
    this.dispatchEvent(new Event("stepchange"));
  }

  #updateLink() {
    // An embedded page has no address bar, and a sandbox may forbid the change.
    if (window.parent === window && !this.isLocked)
      history.replaceState(null, "", `#${this.linkPrefix}step=${this.step}`);
  }

  /**
   * @param {RecordedStep} [undone] The step whose transition runs in reverse, when stepping back.
   * @param {number} seconds
   */
  #showCurrentStep(undone, seconds = 0) {
    const current = this.run.steps[this.stepIndex];
    this.controls.showState();
    this.#showText(current);
    this.#playTransition(undone ?? current, current, seconds);
  }

  /** @param {RecordedStep} recorded */
  #showText(recorded) {
    this.tooltip.hide();
    recorded.panes.forEach((step, side) => {
      this.panes[side].showText(step);
    });
  }

  /**
   * Play the frames of `animated`, in reverse unless it is `target`, and then show `target` at rest.
   * @param {RecordedStep} animated
   * @param {RecordedStep} target
   * @param {number} seconds
   */
  #playTransition(animated, target, seconds) {
    cancelAnimationFrame(this.#transitionRequest);
    const startTime = performance.now();
    /** @param {number} time */
    const showFrame = (time) => {
      const progress = seconds && !reducedMotionQuery.matches ? Math.max(time - startTime, 0) / 1000 / seconds : 1;
      const isMoving = document.body.toggleAttribute("data-moving", progress < 1);
      const fraction = !isMoving ? 1 : animated === target ? progress : 1 - progress;
      (isMoving ? animated : target).panes.forEach(({ frames }, side) => {
        this.panes[side].showFrames(frames, fraction);
      });
      if (isMoving) this.#transitionRequest = requestAnimationFrame(showFrame);
    };
    showFrame(startTime);
  }
}
