// The card that shows an attempt: the question, its answer controls and the feedback.

const MAX_SINGLE_COLUMN_OPTIONS = 5;

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {Record<string, string>} attributes
 */
function createTextButton(label, onClick, attributes = {}) {
  const button = createElement("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", onClick);
  return button;
}

/**
 * Prevent line breaks inside coordinates such as "(2, 10)".
 * @param {string} text
 */
function insertNoBreakSpaces(text) {
  return text.replace(/\([^()]{0,40}\d\)/g, (match) => match.replaceAll(" ", "\u00a0"));
}

class QuestionCard {
  /** @type {HTMLButtonElement[]} */
  options = [];
  /** @type {HTMLInputElement[]} */
  fields = [];
  #hint = createElement("p", { class: "hint" });
  #verdict = createElement("p", { class: "verdict" });
  #explanation = createElement("p", { class: "explanation" });
  feedback = createElement("div", { class: "feedback" }, this.#verdict, this.#explanation);

  /**
   * @param {QuestionController} controller It handles the controls.
   * @param {Question} question
   * @param {Record<string, string>} text
   */
  constructor(controller, { prompt, given, hint, form }, text) {
    this.text = text;
    this.prompt = createElement("h3", { id: "prompt", tabindex: "-1" }, prompt);
    this.#hint.textContent = hint;
    const answers = createElement("div", { class: "answers", role: "group", "aria-labelledby": "prompt" });
    if (form.type === "choice") {
      this.options = form.texts.map((label, index) => {
        const option = createTextButton("", () => controller.selectOption(index), { class: "option" });
        const key = form.keys[index]?.length === 1 ? form.keys[index] : "";
        option.append(createElement("span", {}, label), createElement("kbd", { "aria-hidden": "true" }, key));
        return option;
      });
      answers.classList.toggle("two-columns", form.isMultiple && form.texts.length > MAX_SINGLE_COLUMN_OPTIONS);
      answers.append(...this.options);
    } else {
      // No `inputmode`, because a phone's decimal keypad has no minus sign or slash.
      this.fields = form.labels.map(() => createElement("input", { maxlength: "40", autocomplete: "off" }));
      const unit = form.type === "number" ? form.unit : "";
      answers.classList.add("fields");
      answers.append(...this.fields.map((field, index) => createElement("label", {}, form.labels[index], field, unit)));
      answers.addEventListener("input", () => controller.setGuess(this.#parseGuess(form)));
    }
    const onPrimaryClick = () => controller.submitOrContinue();
    this.primaryButton = createTextButton("", onPrimaryClick, { id: "submit", class: "primary" });
    this.hintButton = createTextButton(text.hint, () => controller.showHint(), { id: "hint" });
    this.revealButton = createTextButton(text.reveal, () => controller.revealAnswer(), { id: "reveal" });
    this.element = createElement(
      "div",
      { class: "question" },
      this.prompt,
      createElement("p", { class: "given" }, insertNoBreakSpaces(given)),
      answers,
      this.#hint,
      this.feedback,
      this.primaryButton,
      createElement("div", { class: "button-row" }, this.hintButton, this.revealButton),
    );
  }

  /**
   * @param {Attempt} attempt
   * @param {string} continueText The label of the primary button after the answer. An empty one hides it.
   */
  showAttempt(attempt, continueText) {
    const { question, outcome, usedHint, feedback, guess } = attempt;
    const { form } = question;
    if (form.type === "choice") this.#showOptions(attempt, form);
    else if (String(guess) !== String(this.#parseGuess(form))) {
      guess.forEach((value, index) => {
        this.fields[index].value = `${value}`;
      });
    }
    for (const field of this.fields) field.readOnly = Boolean(outcome);
    this.#hint.hidden = !usedHint || Boolean(outcome);
    this.hintButton.hidden = Boolean(outcome) || !question.hint;
    this.hintButton.ariaDisabled = `${usedHint}`;
    this.revealButton.hidden = Boolean(outcome);
    const submitText = form.type === "choice" && !form.isMultiple ? "" : this.text.check;
    this.primaryButton.textContent = outcome ? continueText : submitText;
    this.primaryButton.hidden = !this.primaryButton.textContent;
    this.primaryButton.ariaDisabled = `${!outcome && !attempt.canSubmit}`;
    const paragraphs = [outcome !== "assisted" && feedback.at(-1)?.[0], outcome && question.solution];
    this.feedback.hidden = !outcome && !feedback.length;
    this.feedback.dataset.outcome = outcome ?? "retry";
    this.#verdict.textContent = this.text[outcome ?? "retry"];
    this.#explanation.textContent = insertNoBreakSpaces(paragraphs.filter(Boolean).join("\n\n"));
  }

  /**
   * @param {Attempt} attempt
   * @param {ChoiceForm} form
   */
  #showOptions({ guess, outcome, feedback }, form) {
    this.options.forEach((option, index) => {
      const [isSelected, isCorrect] = [guess.includes(index), form.answer.includes(index)];
      option.ariaPressed = `${isSelected}`;
      option.ariaDisabled = `${Boolean(outcome)}`;
      const isRejected = isSelected && feedback.length > 0 && !isCorrect && !form.isMultiple;
      if (isRejected || (outcome && (isSelected || isCorrect) && !form.optional.includes(index))) {
        option.dataset.outcome = isCorrect ? "correct" : "incorrect";
        option.ariaDescription = isCorrect ? this.text.correctOption : this.text.incorrectOption;
      }
    });
  }

  /** @param {Fields} form */
  #parseGuess({ maxMagnitude }) {
    const numbers = this.fields.map((field) => parseNumber(field.value.trim().replace(/[%°]+$/, "")));
    return numbers.every((number) => Math.abs(number) <= maxMagnitude) ? numbers : [];
  }
}
