// Fills the page from its data, and again whenever a size changes.

import { evaluate } from "./formula.js";
import { Plot } from "./plot.js";
import { Table } from "./table.js";
import { byId, bytesText, counted, countText, element, exact, NOTHING } from "./text.js";

const data = JSON.parse(byId("data").textContent);
const isBroken = data.verdict === "broken";

const tensors = data.tensors.map(([name, op, shape, batch, origin, origins, first, last]) => ({
  name,
  op: data.texts[op],
  shape: data.shapes[shape],
  batch: data.texts[batch],
  origin: data.texts[origin],
  origins: data.texts[origins],
  first,
  last,
}));

// The bytes at each step; null where the model does not run.
let live = null;
let peakStep = 0;

const table = new Table(tensors);
const showLiveAt = (step) => table.showLiveAt(step, data.steps[step]);
const plot = new Plot(data.steps.length, describeStep, showLiveAt);

const fields = data.dims.map(({ name, size }) =>
  element("input", { name: `dim-${name}`, type: "number", min: 0, required: true, value: size, oninput: update })
);
const conditions = data.conditions.map((each) => ({
  ...each,
  item: element("li", { title: each.reason }, element("code", {}, each.condition)),
}));

function describeStep(step) {
  byId("readout").textContent = step === null || live === null
    ? `${counted(data.steps.length, "node")}. Click the plot to list what is in memory there.`
    : `${bytesText(live[step])} at node ${exact(step + 1)}, ${data.steps[step]}`;
}

const tableRow = (...cells) => element("tr", {}, ...cells.map((text) => element("td", {}, text)));

function showVerdict() {
  document.title = `${data.title} \u00b7 trueshape report`;
  byId("title").textContent = data.title;
  byId("verdict").textContent = data.verdict;
  byId("verdict").classList.add(data.verdict);
  byId("meaning").textContent = data.meaning;
  Object.assign(byId("diagnostics"), { hidden: data.finding_count === 0, open: data.verdict !== "ok" });
  byId("diagnostic-count").textContent = counted(data.finding_count, "diagnostic");
  byId("findings").textContent = data.findings;
  byId("assumptions").textContent = data.assumptions.length > 0 ? `Assumed: ${data.assumptions.join("; ")}.` : "";
  byId("version").textContent = data.version;
}

function showConstants() {
  byId("fields").append(
    element("h2", {}, "Input sizes"),
    ...data.dims.map(({ name }, index) => element("label", {}, name, fields[index])),
    ...data.pinned.map(({ name, size }) => element("span", { className: "muted" }, `${name} is fixed at ${size}`)),
  );
  byId("requirements").append(...conditions.map(({ item }) => item));
  byId("sizes").hidden = isBroken || fields.length + data.pinned.length === 0;
  byId("costs").hidden = byId("breakdown").hidden = isBroken;

  const { elements, bytes, by_type } = data.parameters;
  byId("parameter-count").textContent = `(${countText(elements)})`;
  showFigure("parameter-bytes", bytes, bytesText);
  byId("parameters").append(
    ...by_type.map((each) =>
      tableRow(each.element_type, counted(each.tensors, "tensor"), countText(each.elements), bytesText(each.bytes))
    ),
  );
  byId("left-out").append(
    ...data.left_out.map(({ message }) => element("li", {}, message[0].toUpperCase() + message.slice(1))),
  );
}

function showFigure(id, number, format, isComplete = true) {
  byId(id).textContent = (isComplete || number === null ? "" : "\u2265 ") + format(number);
  byId(id).title = number === null ? "" : exact(number);
}

// The sizes in the fields, or null with a message on the page if the model does not run at them.
function acceptedSizes() {
  const problems = [];
  const sizes = new Map();
  data.dims.forEach(({ name }, index) => {
    if (/^\d+$/.test(fields[index].value)) sizes.set(name, BigInt(fields[index].value));
    else problems.push(`${name} must be a whole number.`);
  });
  for (const { condition, node, item } of conditions) {
    const holds = evaluate(condition, sizes);
    item.className = holds === null ? "" : holds ? "ok" : "broken";
    item.hidden = node === null && holds !== false;
    if (holds !== false) continue;
    problems.push(
      node === null ? `The formulas assume ${condition}.` : `The model does not run: ${node} requires ${condition}.`,
    );
  }
  byId("requirements").hidden = conditions.every(({ item }) => item.hidden);
  byId("problem").textContent = problems.join(" ");
  byId("problem").hidden = problems.length === 0;
  return problems.length === 0 && !isBroken ? sizes : null;
}

function liveBytes() {
  const changes = new Array(data.steps.length + 1).fill(0n);
  for (const { shape, first, last } of tensors) {
    if (shape.value === null) return null;
    changes[first] += shape.value;
    changes[last + 1] -= shape.value;
  }
  let sum = 0n;
  return changes.slice(0, -1).map((change) => (sum += change));
}

function showMemory() {
  live = liveBytes();
  peakStep = live?.reduce((highest, bytes, step) => (bytes > live[highest] ? step : highest), 0);
  if (live) plot.draw(live, peakStep);
  else plot.clear();
  showFigure("peak", live && live[peakStep], bytesText, data.peak.complete);
  showFigure("total", live && live[peakStep] + BigInt(data.parameters.bytes), bytesText, data.peak.complete);
  byId("show-peak").disabled = live === null;
  byId("show-peak").textContent = live ? `Peak at ${data.steps[peakStep]}` : "No peak at these sizes";
  describeStep(null);
}

function showMultiplies(valueOf) {
  const total = valueOf(data.multiply_accumulates.count);
  showFigure("multiplies", total, countText, data.multiply_accumulates.complete);
  byId("operators").replaceChildren(...data.multiply_accumulates.by_operator.map(({ operator, nodes, count }) => {
    const value = valueOf(count);
    const share = total ? `${(100 * Number(value) / Number(total)).toFixed(1)}%` : NOTHING;
    return Object.assign(tableRow(operator, counted(nodes, "node"), countText(value), share), { title: count });
  }));
}

function update() {
  const sizes = acceptedSizes();
  const valueOf = (formula) => sizes && evaluate(formula, sizes);
  for (const shape of data.shapes) shape.value = valueOf(shape.bytes);
  showMemory();
  showMultiplies(valueOf);
  table.setSizes(sizes);
}

byId("show-peak").addEventListener("click", () => showLiveAt(peakStep));
showVerdict();
showConstants();
update();
