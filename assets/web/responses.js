// A response on the canvas: where the pointer or an arrow key puts it, and how it is drawn.
// The forms of visualizer/model/answers.py do the same in the window.

const AXIS_KEY_DEGREES = 2;
const RING_RADIUS = 11;
const HANDLE_RADIUS = 9;
const LANDMARK_RING_SCALE = 1.8;

/**
 * @param {LocationForm | AxisForm} form
 * @param {Pair} coordinates
 */
function getResponseAt(form, [x, y]) {
  if (form.type === "axis") return [computeModulo(Math.round((Math.atan2(y, x) * 180) / Math.PI), 180)];
  const roundValue = (/** @type {number} */ value) =>
    Number(`${Math.round(value * 10 ** form.decimals)}e${-form.decimals}`);
  return [x, y].slice(0, form.initial.length).map(roundValue);
}

/**
 * @param {LocationForm | AxisForm} form
 * @param {number[]} response
 * @param {Pair} steps
 */
function moveResponse(form, [x, y = 0], [xSteps, ySteps]) {
  if (form.type === "axis") return [computeModulo(x + AXIS_KEY_DEGREES * (ySteps - xSteps), 180)];
  return getResponseAt(form, [x + xSteps * form.keyStep, y + ySteps * form.keyStep]);
}

class ResponsePainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {PlotView} view
   * @param {Record<string, string>} text
   */
  constructor(context, view, text) {
    this.context = context;
    this.view = view;
    this.text = text;
  }

  /**
   * @param {Attempt} attempt
   * @param {number} focusedOption The index of the option that has the keyboard focus, or -1.
   */
  paintAttempt(attempt, focusedOption) {
    const { guess, hasInitialGuess, outcome } = attempt;
    const { form } = attempt.question;
    if (outcome && hasInitialGuess) return;
    this.context.save();
    this.context.beginPath();
    this.context.rect(...this.view.drawing.bounds);
    this.context.clip();
    if (form.type === "choice" && form.coordinates.length) {
      for (const index of guess) this.#paintRing(form.coordinates[index], form.ringScale, "accent");
      if (focusedOption >= 0 && !outcome)
        this.#paintRing(form.coordinates[focusedOption], 1.4 * form.ringScale, "text");
    } else if (form.type === "location" && guess.length) {
      /** @type {Pair} */
      const coordinates = [guess[0], guess[1] ?? 0];
      if (hasInitialGuess) this.#paintRing(coordinates, LANDMARK_RING_SCALE, "accent");
      else this.#paintHandle(coordinates);
      this.#paintLabel(coordinates, hasInitialGuess ? this.text.dragThis : this.text.yourAnswer);
    } else if (form.type === "axis" && guess.length) {
      this.#paintAxis(form, (guess[0] * Math.PI) / 180);
    }
    this.context.restore();
  }

  /**
   * @param {AxisForm} form
   * @param {number} angle In radians.
   */
  #paintAxis({ handleDistance, points }, angle) {
    const { context, view } = this;
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    /** @type {(distance: number) => Pair} */
    const getAxisPoint = (distance) => [distance * handleDistance * cosine, distance * handleDistance * sine];
    context.beginPath();
    context.moveTo(...view.toPixels(getAxisPoint(-20)));
    context.lineTo(...view.toPixels(getAxisPoint(20)));
    this.#strokePath("primary-mark", 2.5);
    context.fillStyle = getThemeColor("primary-mark");
    context.globalAlpha = 0.6;
    for (const [x, y] of points) {
      this.#traceCircle(getAxisPoint(x * cosine + y * sine), points.length > 100 ? 2.6 : 4);
      context.fill();
    }
    context.globalAlpha = 1;
    this.#paintHandle(getAxisPoint(1));
    this.#paintLabel(getAxisPoint(1), this.text.yourAxis);
  }

  /**
   * @param {Pair} coordinates
   * @param {number} scale
   * @param {string} colorName
   */
  #paintRing(coordinates, scale, colorName) {
    this.#traceCircle(coordinates, scale * RING_RADIUS);
    this.#strokePath("surface", 4.4);
    this.#strokePath(colorName, 2.4);
  }

  /** @param {Pair} coordinates */
  #paintHandle(coordinates) {
    this.#traceCircle(coordinates, HANDLE_RADIUS);
    this.context.fillStyle = getThemeColor("surface");
    this.context.fill();
    this.#strokePath("accent", 2.4);
  }

  /**
   * The label is above `coordinates` or, at the top of the plot, below them.
   * @param {Pair} coordinates
   * @param {string} label
   */
  #paintLabel(coordinates, label) {
    const { context, view } = this;
    const [x, y] = view.toPixels(coordinates);
    const [left, top, width] = view.drawing.bounds;
    context.font = `600 13px ${getComputedStyle(view.canvas).fontFamily}`;
    const halfWidth = context.measureText(label).width / 2 + 8;
    const labelX = clamp(x, left + halfWidth, left + width - halfWidth);
    const labelY = y - 44 > top ? y - 33 : y + 33;
    context.beginPath();
    context.roundRect(labelX - halfWidth, labelY - 10, 2 * halfWidth, 20, 10);
    context.fillStyle = getThemeColor("accent");
    context.fill();
    context.fillStyle = getThemeColor("on-accent");
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillText(label, labelX, labelY);
  }

  /**
   * @param {Pair} coordinates
   * @param {number} radius
   */
  #traceCircle(coordinates, radius) {
    this.context.beginPath();
    this.context.arc(...this.view.toPixels(coordinates), radius, 0, 2 * Math.PI);
  }

  /**
   * @param {string} colorName
   * @param {number} width
   */
  #strokePath(colorName, width) {
    this.context.strokeStyle = getThemeColor(colorName);
    this.context.lineWidth = width;
    this.context.stroke();
  }
}
