// The slider over the precomputed values of one parameter.

/**
 * @param {Player} player
 * @param {RecordedVariation} variation
 */
function createVariationSlider(player, { label, values, runs }) {
  const slider = createElement("input", { id: "variation", type: "range", max: `${values.length - 1}` });
  const output = createElement("span", { id: "variation-value", "aria-hidden": "true" });
  // A constant width keeps the slider from moving under the pointer.
  output.style.minWidth = `${Math.max(...values.map((value) => value.length))}ch`;
  // Kept apart from the player's step, so that passing through a shorter run does not lose it.
  let [requestedStep, shownStep] = [Number.NaN, Number.NaN];
  const showValue = () => {
    output.textContent = slider.ariaValueText = values[slider.valueAsNumber];
  };
  slider.valueAsNumber = Math.max(runs.indexOf(player.runIndex), 0);
  slider.addEventListener("input", () => {
    const isAtEnd = player.stepIndex > 0 && player.stepIndex === player.run.steps.length - 1;
    if (player.step !== shownStep) requestedStep = isAtEnd ? Infinity : player.step;
    player.setRun(runs[slider.valueAsNumber], requestedStep);
    shownStep = player.step;
    showValue();
  });
  showValue();
  return createElement(
    "div",
    { class: "card variation" },
    createElement("label", { for: "variation" }, label),
    slider,
    output,
  );
}

playerExtensions.push((player) => {
  if (player.data.variation) player.slots.card.append(createVariationSlider(player, player.data.variation));
});
