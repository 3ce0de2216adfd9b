// Asks one question, and takes the answer from its card, the canvas or the keyboard.

/** @type {Record<string, Pair | undefined>} */
const ARROW_KEY_DIRECTIONS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SHIFT_STEP_MULTIPLIER = 5;
const OPTION_HIT_RADIUS = 24;

/**
 * @typedef {object} QuestionOptions
 * @property {string} continueText
 * @property {boolean} playsStep
 * @property {(attempt: Attempt) => void} onAnswered
 * @property {() => void} onContinue
 */

class QuestionController {
  #listeners = new AbortController();

  /**
   * @param {Player} player
   * @param {Question} question
   * @param {QuestionOptions} options
   */
  constructor(player, question, options) {
    this.player = player;
    this.options = options;
    this.attempt = new Attempt(question);
    this.card = new QuestionCard(this, question, player.data.text);
    this.view = player.panes[0].scene;
    const { signal } = this.#listeners;
    document.addEventListener("keydown", (event) => this.#handleKey(event), { signal });
    if (question.steps) {
      player.setLocked(true);
      player.showStep(question.steps.open);
      this.#connectCanvas(question.form, signal);
    }
    this.#showAttempt();
  }

  /** Return the canvas and the keys to the player. The card stays as it is. */
  close() {
    this.#listeners.abort();
    this.view.setOverlay();
    this.view.canvas.classList.remove("draggable");
    this.player.setLocked(false);
  }

  focusQuestion() {
    const { prompt, fields } = this.card;
    const isTyped = this.attempt.question.form.type === "number" && matchMedia("(hover: hover)").matches;
    if (isTyped) this.player.announce(prompt.textContent ?? "");
    (isTyped ? fields[0] : prompt).focus({ preventScroll: true });
  }

  /** @param {number[]} guess */
  setGuess(guess) {
    if (this.attempt.outcome) return;
    this.attempt.guess = guess;
    this.#showAttempt();
  }

  /** @param {number} index */
  selectOption(index) {
    const { guess, question } = this.attempt;
    if (question.form.type === "choice" && question.form.isMultiple) {
      this.setGuess(guess.includes(index) ? guess.filter((i) => i !== index) : [...guess, index].sort((a, b) => a - b));
    } else {
      this.setGuess([index]);
      this.#submitAnswer();
    }
  }

  showHint() {
    const { hint, steps } = this.attempt.question;
    if (this.attempt.outcome || !hint) return;
    this.attempt.usedHint = true;
    if (steps) this.player.showStep(steps.hinted);
    this.#showAttempt();
    this.player.announce(hint);
  }

  revealAnswer() {
    if (this.attempt.outcome) return;
    this.attempt.outcome = "incorrect";
    this.#showGradedAttempt();
  }

  submitOrContinue() {
    if (this.attempt.outcome) this.options.onContinue();
    else this.#submitAnswer();
  }

  #submitAnswer() {
    if (!this.attempt.canSubmit) return;
    this.attempt.gradeGuess();
    this.#showGradedAttempt();
  }

  #showGradedAttempt() {
    const { attempt, card, options, player } = this;
    const { steps } = attempt.question;
    this.#showAttempt();
    if (attempt.outcome) {
      this.view.canvas.classList.remove("draggable");
      if (steps) player.showStep((options.playsStep ? null : steps.paused) ?? steps.answered, true);
      (card.primaryButton.hidden ? card.prompt : card.primaryButton).focus({ preventScroll: true });
      options.onAnswered(attempt);
    }
    player.announce(Array.from(card.feedback.children, (child) => child.textContent).join("\n"));
    (card.primaryButton.hidden ? card.feedback : card.primaryButton).scrollIntoView({ block: "nearest" });
  }

  #showAttempt() {
    this.card.showAttempt(this.attempt, this.options.continueText);
    this.view.render();
  }

  /**
   * @param {AnswerForm} form
   * @param {AbortSignal} signal
   */
  #connectCanvas(form, signal) {
    const { view, card } = this;
    const { canvas } = view;
    view.setOverlay((context) => {
      const focusedOption = card.options.findIndex((option) => option.matches(":focus-visible"));
      new ResponsePainter(context, view, this.player.data.text).paintAttempt(this.attempt, focusedOption);
    });
    for (const type of ["focusin", "focusout"]) card.element.addEventListener(type, () => view.render(), { signal });
    if (form.type === "choice") {
      const selectNearestOption = (/** @type {MouseEvent} */ { clientX, clientY }) => {
        const positions = form.coordinates.map((coordinates) => view.toClient(coordinates));
        const distances = positions.map(([x, y]) => Math.hypot(x - clientX, y - clientY));
        const minDistance = Math.min(...distances);
        if (minDistance <= OPTION_HIT_RADIUS) this.selectOption(distances.indexOf(minDistance));
      };
      canvas.addEventListener("click", selectNearestOption, { signal });
    } else if (form.type !== "number") {
      const dragResponse = (/** @type {PointerEvent} */ event) => {
        if (event.type === "pointerdown" && event.button === 0) canvas.setPointerCapture(event.pointerId);
        if (this.attempt.outcome || !canvas.hasPointerCapture(event.pointerId)) return;
        this.player.tooltip.hide();
        this.setGuess(getResponseAt(form, view.toAxis(event)));
      };
      canvas.classList.add("draggable");
      canvas.addEventListener("pointerdown", dragResponse, { signal });
      canvas.addEventListener("pointermove", dragResponse, { signal });
    }
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { attempt, card } = this;
    const { form, steps } = attempt.question;
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    const direction = ARROW_KEY_DIRECTIONS[key];
    const isOption = target.matches(".option");
    // A question that leaves the player unlocked shares the keys with it.
    const ownsKeys = Boolean(steps) || isOption;
    if (key === "Enter") {
      const isToggle = isOption && form.type === "choice" && form.isMultiple;
      if (target.matches("button, a, select") && !isToggle && !event.repeat) return;
      if (!event.repeat) this.submitOrContinue();
    } else if (key === "PageDown" && ownsKeys) {
      if (!event.repeat) attempt.outcome ? this.options.onContinue() : this.revealAnswer();
    } else if (attempt.outcome) {
      return;
    } else if (key.toLowerCase() === "h") {
      this.showHint();
    } else if (direction && ownsKeys && !target.matches("input")) {
      this.#handleArrowKey(direction, event.shiftKey ? SHIFT_STEP_MULTIPLIER : 1);
    } else if (form.type === "choice" && form.keys.includes(key)) {
      card.options[form.keys.indexOf(key)].click();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {Pair} direction
   * @param {number} multiplier
   */
  #handleArrowKey([x, y], multiplier) {
    const { guess, question } = this.attempt;
    const { form } = question;
    const { options } = this.card;
    if (form.type === "location" || form.type === "axis") {
      this.setGuess(moveResponse(form, guess.length ? guess : form.initial, [x * multiplier, y * multiplier]));
      this.player.announce(this.attempt.guess.map((value, index) => `${form.labels[index]} ${value}`).join("\n"));
    } else if (options.length) {
      const focusedIndex = options.findIndex((option) => option.matches(":focus"));
      options[computeModulo(focusedIndex < 0 ? Math.min(0, x - y) : focusedIndex + x - y, options.length)].focus();
    }
  }
}
