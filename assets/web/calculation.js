// The calculation of a step, as text, MathML and tables.

/**
 * @param {Block} block
 * @param {Tooltip} tooltip
 */
function createCalculationBlock(block, tooltip) {
  if (block.type === "note") return createElement("p", {}, block.text);
  if (block.type === "formula") return createFormula(block);
  const headers = block.header.map((text) =>
    text ? createElement("th", { scope: "col" }, text) : createElement("td"),
  );
  const table = createElement(
    "table",
    {},
    createElement("caption", {}, block.title),
    createElement("thead", {}, createElement("tr", {}, ...headers)),
    createElement("tbody", {}, ...block.rows.map((row) => createTableRow(row, tooltip))),
  );
  return createElement("div", {}, table, createElement("p", { class: "footnote" }, block.footnote));
}

/**
 * A formula holds numbers and symbols only, never text from a file.
 * @param {FormulaBlock} formula
 */
function createFormula({ mathml, text }) {
  const parsed = new DOMParser().parseFromString(mathml, "application/xml");
  return createElement("div", { class: "formula", role: "math", "aria-label": text }, parsed.documentElement);
}

/**
 * @param {TableRow} row
 * @param {Tooltip} tooltip
 */
function createTableRow(row, tooltip) {
  const cells = row.cells.map((text, column) => {
    const content = row.markedColumns?.includes(column) ? createElement("mark", {}, text) : text;
    const cell = column || !text ? createElement("td", {}, content) : createElement("th", { scope: "row" }, content);
    const derivation = row.derivations?.[column];
    if (derivation) {
      const showDerivation = () => {
        const { left, top, width } = cell.getBoundingClientRect();
        tooltip.show(derivation, [left + width / 2, top + Tooltip.GAP / 2]);
      };
      cell.tabIndex = 0;
      cell.setAttribute("aria-description", derivation);
      for (const type of ["mouseenter", "focus"]) cell.addEventListener(type, showDerivation);
      for (const type of ["mouseleave", "blur"]) cell.addEventListener(type, () => tooltip.hide());
    }
    return cell;
  });
  const element = createElement("tr", {}, ...cells);
  element.classList.toggle("faint", Boolean(row.isFaint));
  element.classList.toggle("current", Boolean(row.isCurrent));
  if (row.point !== undefined) element.dataset.point = `${row.point}`;
  return element;
}
