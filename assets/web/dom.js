// Helpers for the document. Strings always become text nodes, so no text from a file is ever parsed as markup.

/** @type {((player: Player) => void)[]} Each is called once, after the player is built. */
const playerExtensions = [];

const darkSchemeQuery = matchMedia("screen and (prefers-color-scheme: dark)");
const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} pathData An SVG path in a 24 × 24 box. */
function createIcon(pathData) {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  icon.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", pathData);
  return icon;
}

/** @param {string} name A colour of the theme, such as "accent" or "muted-text". */
function getThemeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * @param {Tables} tables
 * @param {number} index
 */
function getTableColor(tables, index) {
  return tables.colors[index][darkSchemeQuery.matches ? 1 : 0];
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}

/** The one tooltip of the page. It stays inside the viewport. */
class Tooltip {
  static GAP = 14;
  element = createElement("div", { id: "tooltip", role: "tooltip", hidden: "" });

  /**
   * @param {string} text
   * @param {Pair} anchor In client coordinates.
   */
  show(text, [x, y]) {
    const { element } = this;
    element.textContent = text;
    element.hidden = false;
    element.style.left = "0";
    const top = y - Tooltip.GAP - element.offsetHeight;
    const maxLeft = document.documentElement.clientWidth - element.offsetWidth - 4;
    element.style.left = `${clamp(x - element.offsetWidth / 2, 4, maxLeft)}px`;
    element.style.top = `${top >= 0 ? top : y + 1.5 * Tooltip.GAP}px`;
  }

  hide() {
    this.element.hidden = true;
  }
}
