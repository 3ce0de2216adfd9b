// Practice: the student predicts selected steps, and then gets a summary to copy or print.

/**
 * Return the rules of `attempts`, most frequent first.
 * @param {Attempt[]} attempts
 */
function listReviewTopics(attempts) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { feedback, question } of attempts) {
    for (const rule of feedback.length ? feedback.map(([, review]) => review || question.review) : [question.review]) {
      if (rule) counts.set(rule, (counts.get(rule) ?? 0) + 1);
    }
  }
  return [...counts].sort((first, second) => second[1] - first[1]).map(([rule]) => rule);
}

class Practice {
  /** @type {Question[]} */
  #questions = [];
  /** @type {Attempt[]} */
  #attempts = [];
  /** @type {QuestionController | null} */
  controller = null;
  #heading = createElement("h2", { class: "card-heading" });
  #score = createElement("p", { id: "score" });
  #content = createElement("div");

  /**
   * @param {Player} player
   * @param {RecordedPractice} practice
   */
  constructor(player, practice) {
    this.player = player;
    this.practice = practice;
    this.endButton = createTextButton(player.data.text.endPractice, () => this.#showSummary(), { id: "end" });
    const header = createElement("div", { class: "panel-header" }, this.#heading, this.endButton);
    const attributes = { class: "card panel", "aria-label": player.data.text.practice };
    player.slots.side.append(createElement("section", attributes, header, this.#score, this.#content));
    document.body.classList.add("practice");
    this.#startQuestions(practice.questions, false);
  }

  get #correctCount() {
    return this.#attempts.filter(({ outcome }) => outcome !== "incorrect").length;
  }

  /**
   * @param {Question[]} questions
   * @param {boolean} takesFocus A page that has just loaded must not take the focus from one that embeds it.
   */
  #startQuestions(questions, takesFocus = true) {
    this.#questions = questions;
    this.#attempts = [];
    this.#askNextQuestion(takesFocus);
  }

  #askNextQuestion(takesFocus = true) {
    const { text } = this.player.data;
    const [question, nextQuestion] = this.#questions.slice(this.#attempts.length);
    if (!question) return this.#showSummary();
    this.controller?.close();
    this.controller = new QuestionController(this.player, question, {
      continueText: nextQuestion ? text.nextQuestion : text.showResults,
      playsStep: nextQuestion?.steps?.step !== question.steps?.step,
      onAnswered: (attempt) => {
        this.#attempts.push(attempt);
        this.#showScore();
      },
      onContinue: () => this.#askNextQuestion(),
    });
    this.#heading.textContent = this.practice.headings[this.#attempts.length];
    this.#content.replaceChildren(this.controller.card.element);
    this.#showScore();
    if (takesFocus) {
      this.controller.focusQuestion();
      scrollToStart();
    }
  }

  /** The number of questions is not shown: it would reveal the run's length. */
  #showScore() {
    const marks = this.#attempts.map(({ outcome }) => createElement("span", { "data-outcome": `${outcome}` }));
    const score = this.practice.scores[this.#attempts.length][this.#correctCount];
    this.#score.replaceChildren(createElement("span", { "aria-hidden": "true" }, ...marks), score);
    this.endButton.hidden = !this.#attempts.length || !this.controller;
  }

  #showSummary() {
    const { player, practice } = this;
    const { text } = player.data;
    this.controller?.close();
    this.controller = null;
    player.goTo(Infinity);
    this.#heading.textContent = text.summary;
    this.#showScore();
    const toReview = this.#attempts.filter(({ outcome }) => outcome !== "correct");
    const summary = this.#createSummary(toReview);
    const status = createElement("p", { class: "given", role: "status" });
    const copySummary = async () => {
      try {
        // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps the line breaks between blocks.
        await navigator.clipboard.writeText(summary.innerText);
        status.textContent = text.copied;
      } catch {
        getSelection()?.selectAllChildren(summary);
        status.textContent = text.copyFailed;
      }
    };
    const retryQuestions = () => this.#startQuestions(toReview.map(({ question }) => question));
    const buttons = [
      createTextButton(text.restart, () => this.#startQuestions(practice.questions), { id: "restart" }),
      createTextButton(text.copySummary, copySummary, { id: "copy" }),
      createTextButton(text.print, () => print(), { id: "print" }),
    ];
    const retryButton = createTextButton(text.retryQuestions, retryQuestions, { id: "retry", class: "primary" });
    retryButton.hidden = !toReview.length;
    const buttonRow = createElement("div", { class: "button-row" }, ...buttons);
    const actions = createElement("div", { class: "question summary-actions" }, retryButton, buttonRow, status);
    this.#content.replaceChildren(summary, actions);
    scrollToStart();
    summary.querySelector("h3")?.focus();
  }

  /** @param {Attempt[]} toReview */
  #createSummary(toReview) {
    const { practice, player } = this;
    const { text } = player.data;
    const assistedCount = toReview.filter(({ outcome }) => outcome === "assisted").length;
    const rules = listReviewTopics(toReview).slice(0, practice.maxReviewRules);
    const results = this.#attempts.map(({ question, outcome }) => {
      const label = { correct: text.correctOption, assisted: text.assisted, incorrect: text.incorrectOption };
      const result = createElement("b", { "data-outcome": `${outcome}` }, label[outcome ?? "incorrect"]);
      return createElement("li", {}, `${question.prompt} `, result);
    });
    const ruleList = createElement("ul", {}, ...rules.map((rule) => createElement("li", {}, rule)));
    return createElement(
      "div",
      { id: "summary" },
      createElement("h3", { tabindex: "-1" }, practice.results[this.#attempts.length][this.#correctCount]),
      createElement("p", { class: "given" }, `${player.run.panes[0].title}\n${player.run.title}`),
      createElement("p", {}, toReview.length ? practice.details[assistedCount] : practice.perfectDetail),
      createElement("ol", {}, ...results),
      ...(rules.length ? [createElement("h4", {}, text.review), ruleList] : []),
    );
  }
}

function scrollToStart() {
  window.scrollTo(0, 0);
  document.querySelector(".side-column")?.scrollTo(0, 0);
}

playerExtensions.push((player) => {
  if (player.data.practice) new Practice(player, player.data.practice);
});
