// Parses typed numbers, and looks up a response in the marking that visualizer/export/web/marking.py computed.

const CORRECT_VERDICT = -1;
const DECIMAL_PATTERN = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const ROOT_PATTERN = /(?:(?<![\w./])(\d+) ?\*? ?)?(?:(?:sqrt|√)\s*\(([^()]*)\)|√([^()/]*))/gi;

/**
 * Parse `text` as `parse_number` does in Python (0.5, 0,5, 1/3, sqrt(10) or 2√2), or return NaN.
 * @param {string} text
 */
function parseNumber(text) {
  const normalized = text.normalize("NFKC").replaceAll("−", "-").replaceAll(",", ".");
  return parseFraction(
    normalized.replace(
      ROOT_PATTERN,
      (_, factor, enclosed, bare) => ` ${Number(factor ?? 1) * Math.sqrt(parseFraction(enclosed ?? bare))} `,
    ),
  );
}

/** @param {string} text */
function parseFraction(text) {
  const terms = text.split("/");
  const isValid = terms.length <= 2 && terms.every((term) => DECIMAL_PATTERN.test(term));
  return isValid ? Number(terms[0]) / Number(terms[1] ?? 1) : Number.NaN;
}

/**
 * The remainder with the sign of `divisor`, as in Python.
 * @param {number} value
 * @param {number} divisor
 */
function computeModulo(value, divisor) {
  const remainder = value % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}

/**
 * Return `CORRECT_VERDICT`, or an index into `question.feedback`.
 * @param {Question} question
 * @param {number[]} response
 */
function getVerdict({ form, marking }, response) {
  if (marking.type === "grid") return getGridVerdict(marking, response);
  if (marking.type === "table") {
    const isMultiple = form.type === "choice" && form.isMultiple;
    return marking.verdicts[isMultiple ? response.reduce((mask, index) => mask | (1 << index), 0) : response[0]];
  }
  const value = marking.period ? computeModulo(response[0], marking.period) : response[0];
  return marking.verdicts[marking.starts.findLastIndex((start) => start <= value)];
}

/**
 * @param {GridMarking} marking
 * @param {number[]} response
 */
function getGridVerdict({ center, tolerance, cellSize, rows }, response) {
  const offsets = center.map((value, axis) => response[axis] - value);
  if (Math.hypot(...offsets) <= tolerance) return CORRECT_VERDICT;
  const radius = rows.length / 2;
  const unit = Math.max(cellSize, ...offsets.map((offset) => Math.abs(offset) / (radius - 1e-6)));
  let [x, y] = offsets.map((offset) => offset / unit + radius);
  let node = rows[Math.floor(y)][Math.floor(x)];
  while (Array.isArray(node)) {
    [x, y] = [(x % 1) * 2, (y % 1) * 2];
    node = node[2 * Math.floor(y) + Math.floor(x)];
  }
  return node;
}

/** The state of one question, as `Attempt` in visualizer/teaching/grading.py. */
class Attempt {
  /** @type {"correct" | "assisted" | "incorrect" | null} Null while the question is open. */
  outcome = null;
  /** @type {[reason: string, review: string][]} */
  feedback = [];
  usedHint = false;
  /** @type {Set<string>} */
  #rejectedGuesses = new Set();

  /** @param {Question} question */
  constructor(question) {
    this.question = question;
    this.initialGuess = "initial" in question.form ? question.form.initial : [];
    this.guess = this.initialGuess;
  }

  get hasInitialGuess() {
    return String(this.guess) === String(this.initialGuess);
  }

  /** It needs a guess that has not been rejected, so that an accidental Enter uses no try. */
  get canSubmit() {
    const form = this.question.form;
    const hasGuess = (form.type === "choice" && form.isMultiple) || (this.guess.length > 0 && !this.hasInitialGuess);
    return !this.outcome && hasGuess && !this.#rejectedGuesses.has(String(this.guess));
  }

  gradeGuess() {
    const verdict = getVerdict(this.question, this.guess);
    if (verdict === CORRECT_VERDICT) {
      this.outcome = this.usedHint || this.feedback.length ? "assisted" : "correct";
      return;
    }
    this.#rejectedGuesses.add(String(this.guess));
    this.feedback.push(this.question.feedback[verdict]);
    if (this.feedback.length === this.question.maxTries) this.outcome = "incorrect";
  }
}
