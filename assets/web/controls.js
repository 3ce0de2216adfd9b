// The playback bar and the keys.

const ICONS = {
  first: "M5 6h2v12H5zM19 6v12L9 12z",
  back: "M17 6h2v12h-2zM14 6v12L5 12z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  next: "M5 6h2v12H5zM10 6v12l9-6z",
  last: "M17 6h2v12h-2zM5 6v12l10-6z",
};

class Controls {
  #nextLabel = createElement("span");
  #counter = createElement("span", { id: "counter" });
  #events = createElement("div", { class: "events" });

  /** @param {Player} player */
  constructor(player) {
    const { text, speeds } = player.data;
    this.player = player;
    /**
     * @param {keyof typeof ICONS} name
     * @param {() => void} onClick
     */
    const createButton = (name, onClick) => {
      const button = createElement("button", { id: name, type: "button" }, createIcon(ICONS[name]));
      if (name !== "next") button.title = button.ariaLabel = text[name];
      button.addEventListener("click", onClick);
      return button;
    };
    this.buttons = {
      first: createButton("first", () => player.goTo(0)),
      back: createButton("back", () => player.stepBy(-1)),
      play: createButton("play", () => player.togglePlayback()),
      next: createButton("next", () => player.stepBy(1)),
      last: createButton("last", () => player.goTo(Infinity)),
    };
    this.buttons.next.classList.add("primary");
    this.buttons.next.append(this.#nextLabel);
    this.slider = createElement("input", { id: "timeline", type: "range", "aria-label": text.timeline });
    this.slider.addEventListener("input", () => player.goTo(player.run.steps[this.slider.valueAsNumber].step));
    const options = speeds.map(([factor, label]) => new Option(label, `${factor}`, factor === 1, factor === 1));
    this.speedSelect = createElement("select", { id: "speed", "aria-label": text.speed }, ...options);
    this.element = createElement(
      "div",
      { class: "card controls" },
      createElement("div", { class: "buttons" }, ...Object.values(this.buttons)),
      createElement("div", { class: "timeline" }, this.#events, this.slider),
      this.#counter,
      this.speedSelect,
    );
    // On the window, so that every other listener can call `preventDefault` first.
    window.addEventListener("keydown", (event) => this.#handleKey(event));
    darkSchemeQuery.addEventListener("change", () => this.showRun());
  }

  /** The factor on the speed, or 0 for the whole run in a fixed time. */
  get speed() {
    return Number(this.speedSelect.value);
  }

  showRun() {
    const { run, data } = this.player;
    this.slider.max = `${run.steps.length - 1}`;
    const marks = run.events.map(([step, color]) => {
      const mark = createElement("span");
      mark.style.left = `${(100 * this.player.findStepIndex(step)) / Math.max(run.steps.length - 1, 1)}%`;
      mark.style.background = getTableColor(data.tables, color);
      return mark;
    });
    this.#events.replaceChildren(...marks);
  }

  showState() {
    const { run, stepIndex, isPlaying, data } = this.player;
    const { first, back, play, next, last } = this.buttons;
    const [{ counter }, nextStep] = run.steps.slice(stepIndex, stepIndex + 2);
    const isConsecutive = nextStep?.step === this.player.step + 1;
    this.#nextLabel.textContent = nextStep ? (isConsecutive && nextStep.name) || data.text.next : data.text.finished;
    this.#counter.textContent = this.slider.ariaValueText = counter;
    this.slider.valueAsNumber = stepIndex;
    // A `disabled` button would lose the focus.
    first.ariaDisabled = back.ariaDisabled = `${stepIndex === 0}`;
    next.ariaDisabled = last.ariaDisabled = `${!nextStep}`;
    play.ariaPressed = `${isPlaying}`;
    play.querySelector("path")?.setAttribute("d", isPlaying ? ICONS.pause : ICONS.play);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { player, speedSelect } = this;
    const { target, key } = event;
    if (key === "Escape") player.tooltip.hide();
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || player.isLocked) return;
    const ownsKeys = key === " " ? "button, select, input:not([type=range])" : "input:not(#timeline), select, textarea";
    if (target instanceof Element && target.matches(ownsKeys)) return;
    /** @param {number} offset */
    const shiftSpeed = (offset) => {
      speedSelect.selectedIndex = clamp(speedSelect.selectedIndex + offset, 0, speedSelect.length - 1);
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowRight: () => (event.shiftKey ? player.goToEvent(1) : player.stepBy(1)),
      ArrowLeft: () => (event.shiftKey ? player.goToEvent(-1) : player.stepBy(-1)),
      PageDown: () => player.stepBy(1),
      PageUp: () => player.stepBy(-1),
      Home: () => player.goTo(0),
      End: () => player.goTo(Infinity),
      " ": () => player.togglePlayback(),
      "+": () => shiftSpeed(1),
      "=": () => shiftSpeed(1),
      "-": () => shiftSpeed(-1),
    };
    if (actions[key]) event.preventDefault();
    actions[key]?.();
  }
}
