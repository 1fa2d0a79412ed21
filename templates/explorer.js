"use strict";

// As in the report's tables, rounding never turns "nearly all" into 100% or "very few" into 0%.
function percent(share) {
  if (Number.isNaN(share)) return "undefined";
  const value = 100 * share;
  if (share > 0 && share < 0.01 / 100) return "<0.01%";
  if (share < 1 && (1 - share) * 100 < 0.01) return ">99.99%";
  const digits = share > 0 && share < 1 && (value < 0.05 || value >= 99.95) ? 2 : 1;
  // Exact halves go up, whichever side of them their binary form is on.
  return `${(value * (1 + 1e-15)).toFixed(digits)}%`;
}

function startExplorer(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const [svg, dot, slider, field] = ["svg", "circle", "[type=range]", "[type=number]"].map((part) => root.querySelector(part));
  const points = data.rules.map((_, k) => [
    (100 * data.false_positives[k]) / data.negatives,
    100 - (100 * data.true_positives[k]) / data.positives,
  ]);
  let prevalence;

  function show(k) {
    const tp = data.true_positives[k], fp = data.false_positives[k];
    const fn = data.positives - tp, tn = data.negatives - fp;
    const predictive = (right, wrong) => (prevalence > 0 && prevalence < 1 ? percent(right / (right + wrong)) : "enter a prevalence");
    const perPositive = prevalence / data.positives, perNegative = (1 - prevalence) / data.negatives;
    const values = {
      rule: data.rules[k], tp, fp, fn, tn,
      sensitivity: percent(tp / data.positives),
      specificity: percent(tn / data.negatives),
      ppv: predictive(tp * perPositive, fp * perNegative),
      npv: predictive(tn * perNegative, fn * perPositive),
    };
    for (const cell of root.querySelectorAll("[data-shows]")) cell.textContent = values[cell.dataset.shows].toLocaleString("en");
    dot.setAttribute("cx", points[k][0]);
    dot.setAttribute("cy", points[k][1]);
    slider.setAttribute("aria-valuetext", `${values.rule}: sensitivity ${values.sensitivity}, specificity ${values.specificity}`);
  }

  function nearest(event) {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const distances = points.map(([x, y]) => Math.hypot(x - at.x, y - at.y));
    return distances.indexOf(Math.min(...distances));
  }

  const showChosen = () => show(slider.valueAsNumber);

  function reset() {
    slider.value = data.start;
    prevalence = data.prevalence;
    field.value = prevalence === null ? "" : Number((100 * prevalence).toPrecision(4));
    showChosen();
  }

  root.querySelector("polyline").setAttribute("points", [[0, 100], ...points].sort((a, b) => a[0] - b[0] || b[1] - a[1]).join(" "));
  slider.addEventListener("input", showChosen);
  field.addEventListener("input", () => { prevalence = field.valueAsNumber / 100; showChosen(); });
  svg.addEventListener("pointermove", (event) => show(nearest(event)));
  svg.addEventListener("pointerleave", showChosen);
  svg.addEventListener("click", (event) => { slider.value = nearest(event); showChosen(); });
  root.querySelector("button").addEventListener("click", reset);
  reset();
  root.hidden = false;
}

document.querySelectorAll(".explorer").forEach(startExplorer);
