// A canvas that shows recorded drawings at the device's resolution, and maps the pointer to their points and axes.

/** A drawing that would be scaled down further than this gives way to a smaller one, whose text stays readable. */
const MIN_DRAWING_SCALE = 0.8;
const MOUSE_PICK_RADIUS = 12;
const TOUCH_PICK_RADIUS = 24;

class PlotView {
  canvas = createElement("canvas", { role: "img" });
  /** @type {Drawing[][]} For each frame, a drawing for each size. */
  #frames = [];
  #fraction = 1;
  #sizeIndex = 0;
  #scale = 1;
  /** @type {Pair} */
  #offset = [0, 0];
  /** @type {((context: CanvasRenderingContext2D, view: PlotView) => void) | undefined} */
  #paintOverlay;
  /** @type {number | null} The index of the point that has a ring. */
  highlightedPoint = null;

  /**
   * @param {Tables} tables
   * @param {string} className
   * @param {string} label
   */
  constructor(tables, className, label) {
    this.tables = tables;
    this.painter = new Painter(getCanvasContext(this.canvas), tables);
    this.element = createElement("div", { class: `plot ${className}` }, this.canvas);
    this.canvas.ariaLabel = label;
    new ResizeObserver(() => this.render()).observe(this.canvas);
    darkSchemeQuery.addEventListener("change", () => this.render());
  }

  /** The frame at rest, at the size that is shown. */
  get drawing() {
    return this.#frames[this.#frames.length - 1][this.#sizeIndex];
  }

  /**
   * @param {Drawing[][]} frames
   * @param {number} fraction From 0 (the first frame) to 1 (the last).
   */
  showFrames(frames, fraction = 1) {
    this.#frames = frames[0].length ? frames : [];
    this.#fraction = fraction;
    this.element.hidden = !this.#frames.length;
    this.render();
  }

  /**
   * @param {(context: CanvasRenderingContext2D, view: PlotView) => void} [paint] Draws in the drawing's pixels.
   */
  setOverlay(paint) {
    this.#paintOverlay = paint;
    this.render();
  }

  render() {
    const { canvas, painter } = this;
    const { context } = painter;
    const { clientWidth, clientHeight } = canvas;
    if (!this.#frames.length || !clientWidth || !clientHeight) return;
    const [width, height] = [clientWidth, clientHeight].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#fitDrawing(clientWidth, clientHeight);
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(...this.#offset);
    context.scale(this.#scale, this.#scale);
    const position = this.#fraction * (this.#frames.length - 1);
    const [start, end] = [Math.floor(position), Math.ceil(position)].map((i) => this.#frames[i][this.#sizeIndex]);
    if (start === end) painter.paintDrawing(end);
    else painter.paintTransition(start, end, position % 1);
    this.#paintHighlight(context);
    this.#paintOverlay?.(context, this);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #fitDrawing(width, height) {
    const scales = this.#frames[0].map(({ size }) => Math.min(width / size[0], height / size[1]));
    const readableIndex = scales.findIndex((scale) => scale >= MIN_DRAWING_SCALE);
    this.#sizeIndex = readableIndex >= 0 ? readableIndex : scales.indexOf(Math.max(...scales));
    this.#scale = scales[this.#sizeIndex];
    const { size } = this.drawing;
    this.#offset = [Math.round((width - size[0] * this.#scale) / 2), Math.round((height - size[1] * this.#scale) / 2)];
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintHighlight(context) {
    const center = this.highlightedPoint === null ? null : this.getPointPixels(this.highlightedPoint);
    if (!center || this.#fraction < 1) return;
    context.beginPath();
    context.arc(...center, 11, 0, 2 * Math.PI);
    context.strokeStyle = getThemeColor("accent");
    context.lineWidth = 2.4;
    context.stroke();
  }

  /**
   * @param {number} index
   * @returns {Pair | null} Null if the point is hidden.
   */
  getPointPixels(index) {
    if (!this.#frames.length) return null;
    const points = this.tables.arrays[this.drawing.points];
    return Number.isFinite(points[2 * index]) ? [points[2 * index], points[2 * index + 1]] : null;
  }

  /**
   * @param {{clientX: number, clientY: number, pointerType?: string}} event
   * @returns {number | null} The index of the nearest point within the pick radius.
   */
  findPoint(event) {
    const [x, y] = this.#getEventPixels(event);
    const points = this.tables.arrays[this.drawing.points];
    let minDistance = (event.pointerType === "touch" ? TOUCH_PICK_RADIUS : MOUSE_PICK_RADIUS) / this.#scale;
    let nearest = null;
    for (let index = 0; 2 * index < points.length; index++) {
      const distance = Math.hypot(points[2 * index] - x, points[2 * index + 1] - y);
      if (distance < minDistance) [minDistance, nearest] = [distance, index];
    }
    return nearest;
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Pair}
   */
  #getEventPixels({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left - this.#offset[0]) / this.#scale, (clientY - top - this.#offset[1]) / this.#scale];
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Pair} Axis coordinates.
   */
  toAxis(event) {
    const [x, y] = this.#getEventPixels(event);
    const { bounds, center, unitsPerPixel } = this.drawing;
    return [
      center[0] + (x - bounds[0] - bounds[2] / 2) * unitsPerPixel[0],
      center[1] - (y - bounds[1] - bounds[3] / 2) * unitsPerPixel[1],
    ];
  }

  /**
   * @param {Pair} coordinates In axis units.
   * @returns {Pair} In the drawing's pixels.
   */
  toPixels([x, y]) {
    const { bounds, center, unitsPerPixel } = this.drawing;
    return [
      bounds[0] + bounds[2] / 2 + (x - center[0]) / unitsPerPixel[0],
      bounds[1] + bounds[3] / 2 - (y - center[1]) / unitsPerPixel[1],
    ];
  }

  /** @param {Pair} coordinates In axis units. */
  toClient(coordinates) {
    return this.pixelsToClient(this.toPixels(coordinates));
  }

  /**
   * @param {Pair} pixels
   * @returns {Pair}
   */
  pixelsToClient([x, y]) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [left + this.#offset[0] + x * this.#scale, top + this.#offset[1] + y * this.#scale];
  }
}
