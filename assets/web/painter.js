// Paints recorded commands on a canvas, and interpolates between two drawings.

const CANVAS_FONT_FAMILY = 'Inter, system-ui, "Segoe UI", Roboto, Arial, sans-serif';
/** With more markers than this, a command copies a bitmap of each glyph instead of filling its outline. */
const MAX_OUTLINED_MARKERS = 1000;

/** @typedef {{style: Style, opacity: number, geometry: number[], parameters: number[]}} Shape */

/**
 * @param {number[]} start
 * @param {number[]} end
 * @param {number} fraction
 */
function interpolateArrays(start, end, fraction) {
  return start === end ? end : end.map((value, index) => value + (start[index] - value) * (1 - fraction));
}

/**
 * Pair each command of `end` with an equal one of `start`, or else with one that differs only in its numbers.
 * A command without a partner is paired with null. The pairs are in painting order.
 * @param {Tables} tables
 * @param {Drawing} start
 * @param {Drawing} end
 * @returns {[Command | null, Command | null][]}
 */
function matchCommands({ commands, arrays }, start, end) {
  const [sources, targets] = [start, end].map((drawing) => drawing.commands.map((index) => commands[index]));
  /** @type {((command: Command) => string)[]} */
  const keyFunctions = [
    ([style, , geometry, parameters]) => `${style} ${geometry} ${parameters}`,
    ([style, , geometry, parameters, layer]) =>
      `${style} ${arrays[geometry].length} ${arrays[parameters].length} ${layer}`,
  ];
  const unmatched = new Set(sources.keys());
  const sourceIndices = targets.map(() => -1);
  for (const getKey of keyFunctions) {
    const candidates = Map.groupBy(unmatched, (index) => getKey(sources[index]));
    targets.forEach((target, index) => {
      if (sourceIndices[index] >= 0) return;
      sourceIndices[index] = candidates.get(getKey(target))?.shift() ?? -1;
      unmatched.delete(sourceIndices[index]);
    });
  }
  /** @type {[Command | null, Command | null][]} */
  const pairs = [];
  /** @param {number} firstIndex */
  const appendUnmatched = (firstIndex) => {
    for (let index = firstIndex; unmatched.delete(index); index++) pairs.push([sources[index], null]);
  };
  appendUnmatched(0);
  targets.forEach((target, index) => {
    pairs.push([sources[sourceIndices[index]] ?? null, target]);
    appendUnmatched(sourceIndices[index] + 1);
  });
  return pairs;
}

class Painter {
  /** @type {Map<string, HTMLCanvasElement>} */
  #sprites = new Map();
  /** @type {{start: Drawing, end: Drawing, pairs: [Command | null, Command | null][]} | null} */
  #latestMatch = null;
  #unionLayer = getCanvasContext(createElement("canvas"));

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Tables} tables
   */
  constructor(context, tables) {
    this.context = context;
    this.tables = tables;
  }

  /** @param {Drawing} drawing */
  paintDrawing(drawing) {
    for (const index of drawing.commands) this.#paintShape(this.#resolveCommand(this.tables.commands[index]));
  }

  /**
   * Move what both drawings have, and fade the rest.
   * @param {Drawing} start
   * @param {Drawing} end
   * @param {number} fraction
   */
  paintTransition(start, end, fraction) {
    if (this.#latestMatch?.start !== start || this.#latestMatch.end !== end) {
      this.#latestMatch = { start, end, pairs: matchCommands(this.tables, start, end) };
    }
    for (const pair of this.#latestMatch.pairs) {
      const [source, target] = pair.map((command) => command && this.#resolveCommand(command));
      const shape = target ?? source;
      if (source && target) {
        target.opacity += (source.opacity - target.opacity) * (1 - fraction);
        target.geometry = interpolateArrays(source.geometry, target.geometry, fraction);
        target.parameters = interpolateArrays(source.parameters, target.parameters, fraction);
      } else if (shape) {
        // Markers fade in before their predecessors fade out, so that a point that stays never looks paler.
        const weight = target ? fraction : 1 - fraction;
        shape.opacity *= shape.style.glyphs ? Math.min(2 * weight, 1) : weight;
      }
      if (shape) this.#paintShape(shape);
    }
  }

  /**
   * @param {Command} command
   * @returns {Shape}
   */
  #resolveCommand([style, opacity, geometry, parameters]) {
    const { styles, arrays } = this.tables;
    return { style: styles[style], opacity, geometry: arrays[geometry], parameters: arrays[parameters] };
  }

  /** @param {Shape} shape */
  #paintShape(shape) {
    const { context } = this;
    const { style } = shape;
    context.save();
    if (style.clip) this.#clipToRect(style.clip);
    context.globalAlpha = shape.opacity;
    context.lineJoin = "round";
    if (style.fill !== undefined) context.fillStyle = getTableColor(this.tables, style.fill);
    if (style.kind === "text") this.#paintText(shape);
    else if (style.kind === "markers") this.#paintMarkers(shape);
    else if (style.kind === "blend") this.#paintBlendedMarkers(shape);
    else if (style.kind === "union") this.#paintDiscUnion(shape);
    else this.#paintOutlines(shape);
    context.restore();
  }

  /**
   * The edges are aligned to device pixels, because an antialiased clip slows all the painting inside it.
   * @param {Rect} rect
   */
  #clipToRect([left, top, width, height]) {
    const { context } = this;
    const transform = context.getTransform();
    const [x1, x2] = [left, left + width].map((x) => Math.round(transform.a * x + transform.e));
    const [y1, y2] = [top, top + height].map((y) => Math.round(transform.d * y + transform.f));
    context.resetTransform();
    context.beginPath();
    context.rect(x1, y1, x2 - x1, y2 - y1);
    context.clip();
    context.setTransform(transform);
  }

  /** @param {Shape} shape */
  #paintOutlines({ style, geometry, parameters }) {
    const { context } = this;
    if (style.stroke !== undefined) context.strokeStyle = getTableColor(this.tables, style.stroke);
    context.lineWidth = style.strokeWidth ?? 1;
    context.setLineDash(style.dashes ?? []);
    context.beginPath();
    if (style.kind === "path" || style.kind === "polyline") {
      for (let index = 0; index < geometry.length; index += 2) {
        const [x, y, x2, y2, x3, y3] = geometry.slice(index, index + 6);
        const verb = style.text?.[index / 2] ?? "L";
        if (verb === "M") context.moveTo(x, y);
        else if (verb === "L") context.lineTo(x, y);
        else if (verb === "C") context.bezierCurveTo(x, y, x2, y2, x3, y3);
      }
      if (style.kind === "path") context.closePath();
    } else {
      for (let index = 0; index < geometry.length; index += 4) {
        const [x, y, third, fourth] = geometry.slice(index, index + 4);
        if (style.kind === "rects") {
          context.roundRect(x, y, third, fourth, parameters[0] ?? 0);
        } else if (style.kind === "ellipses") {
          context.ellipse(x + third / 2, y + fourth / 2, third / 2, fourth / 2, 0, 0, 2 * Math.PI);
        } else {
          // Separate strokes darken where they overlap, as in the window, and are faster than one long path.
          context.moveTo(x, y);
          context.lineTo(third, fourth);
          context.stroke();
          context.beginPath();
        }
      }
    }
    if (style.fill !== undefined) context.fill();
    if (style.stroke !== undefined) context.stroke();
  }

  /**
   * The browser's font may be wider than the one that was measured, so the text is condensed to `maxWidth`.
   * @param {Shape} shape
   */
  #paintText({ style, geometry: [x, baseline, maxWidth] }) {
    const { context } = this;
    context.rotate(((style.rotation ?? 0) * Math.PI) / 180);
    context.font = `${style.isBold ? 600 : 400} ${style.fontSize}px ${CANVAS_FONT_FAMILY}`;
    context.textAlign = style.align ?? "left";
    context.fillText(style.text ?? "", x, baseline, maxWidth + 1);
  }

  /** @param {Shape} shape */
  #paintMarkers({ style: { glyphs = [] }, geometry, parameters }) {
    const [scale] = parameters;
    const usesSprites = geometry.length > 2 * MAX_OUTLINED_MARKERS && parameters.length === 1 && scale === 1;
    const pixelRatio = this.context.getTransform().a;
    const sprites = new Map(usesSprites ? [...new Set(glyphs)].map((i) => [i, this.#getSprite(i, pixelRatio)]) : []);
    for (let index = 0; 2 * index < geometry.length; index++) {
      const glyphIndex = glyphs[index] ?? glyphs[0];
      const [x, y, sprite] = [geometry[2 * index], geometry[2 * index + 1], sprites.get(glyphIndex)];
      if (sprite) {
        const size = sprite.width / pixelRatio;
        this.context.drawImage(sprite, x - size / 2, y - size / 2, size, size);
      } else {
        this.paintGlyph(this.tables.glyphs[glyphIndex], x, y, scale, parameters[index + 1] ?? 1);
      }
    }
  }

  /**
   * @param {number} glyphIndex
   * @param {number} pixelRatio
   */
  #getSprite(glyphIndex, pixelRatio) {
    const key = `${glyphIndex} ${pixelRatio} ${darkSchemeQuery.matches}`;
    let sprite = this.#sprites.get(key);
    if (!sprite) {
      const glyph = this.tables.glyphs[glyphIndex];
      const radii = glyph.map((layer) => 1.5 * layer.radius + layer.strokeWidth);
      const half = Math.ceil(Math.max(...radii) * pixelRatio);
      sprite = createElement("canvas", { width: `${2 * half}`, height: `${2 * half}` });
      new Painter(getCanvasContext(sprite), this.tables).paintGlyph(glyph, half, half, pixelRatio);
      this.#sprites.set(key, sprite);
    }
    return sprite;
  }

  /** @param {Shape} shape */
  #paintBlendedMarkers({ style: { glyphs = [], colors = [] }, geometry, parameters }) {
    const palette = colors.map((color) => Number.parseInt(getTableColor(this.tables, color).slice(1, 7), 16));
    for (let index = 0; 2 * index < geometry.length; index++) {
      const weights = parameters.slice(index * colors.length, (index + 1) * colors.length);
      const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
      const channels = [16, 8, 0].map((shift) =>
        Math.round(weights.reduce((sum, weight, group) => sum + weight * ((palette[group] >> shift) & 255), 0) / total),
      );
      const glyph = this.tables.glyphs[glyphs[index] ?? glyphs[0]];
      this.paintGlyph(glyph, geometry[2 * index], geometry[2 * index + 1], 1, 1, `rgb(${channels})`);
    }
  }

  /**
   * @param {GlyphLayer[]} glyph
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   * @param {number} radiusFactor Unlike `scale`, it leaves the stroke width unchanged.
   * @param {string} [bodyColor] Replaces the fill of the top layer.
   */
  paintGlyph(glyph, x, y, scale, radiusFactor = 1, bodyColor) {
    const { context, tables } = this;
    if (Number.isNaN(x + y)) return;
    for (const layer of glyph) {
      const { vertices } = layer;
      const radius = layer.radius * scale * radiusFactor;
      context.beginPath();
      if (!vertices.length) context.arc(x, y, radius, 0, 2 * Math.PI);
      for (let index = 0; index < vertices.length; index += 2) {
        context.lineTo(x + vertices[index] * radius, y + vertices[index + 1] * radius);
      }
      if (layer.fill !== null) {
        context.fillStyle = (layer === glyph.at(-1) && bodyColor) || getTableColor(tables, layer.fill);
        context.fill();
      }
      if (layer.stroke !== null) {
        context.closePath();
        context.strokeStyle = getTableColor(tables, layer.stroke);
        context.lineWidth = layer.strokeWidth * scale;
        context.stroke();
      }
      if (layer.text && layer.textColor !== undefined && layer.fontSize) {
        context.fillStyle = getTableColor(tables, layer.textColor);
        context.font = `600 ${layer.fontSize * scale}px ${CANVAS_FONT_FAMILY}`;
        context.textAlign = "center";
        context.fillText(layer.text, x, y + 0.36 * layer.fontSize * scale);
      }
    }
  }

  /**
   * Opaque discs go on a separate layer, with the earliest on top, so that overlapping ones are not darker.
   * @param {Shape} shape
   */
  #paintDiscUnion({ style: { colors = [], isDiamond }, geometry, parameters: [radius, count, growth] }) {
    const { context, tables } = this;
    const layer = this.#unionLayer;
    const { width, height } = context.canvas;
    if (layer.canvas.width !== width || layer.canvas.height !== height) Object.assign(layer.canvas, { width, height });
    layer.reset();
    layer.setTransform(context.getTransform());
    const completed = count - 1 + growth;
    for (let index = Math.min(Math.ceil(completed), colors.length) - 1; index >= 0; index--) {
      const [x, y, size] = [geometry[2 * index], geometry[2 * index + 1], radius * Math.min(completed - index, 1)];
      layer.fillStyle = getTableColor(tables, colors[index]).slice(0, 7);
      layer.beginPath();
      if (isDiamond) for (const [dx, dy] of DIAMOND_VERTICES) layer.lineTo(x + dx * size, y + dy * size);
      else layer.arc(x, y, size, 0, 2 * Math.PI);
      layer.fill();
    }
    context.globalAlpha *= Number.parseInt(getTableColor(tables, colors[0]).slice(7), 16) / 255;
    context.resetTransform();
    context.drawImage(layer.canvas, 0, 0);
  }
}

const DIAMOND_VERTICES = [
  [-1, 0],
  [0, -1],
  [1, 0],
  [0, 1],
];

/** @param {HTMLCanvasElement} canvas */
function getCanvasContext(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The canvas has no 2d context.");
  return context;
}
