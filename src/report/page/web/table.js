// The table of tensors. Only the rows in view are in the document, so that its length costs nothing.

import { evaluate } from "./formula.js";
import { byId, bytesText, element, exact, NOTHING } from "./text.js";

const ROWS_DRAWN = 24;

// The end of a name tells more than its start.
const MAX_NAME = 34;
const endOf = (name) => name.length > MAX_NAME ? "\u2026" + name.slice(1 - MAX_NAME) : name;

export class Table {
  #tensors;
  #shown = [];
  #sizes = null;
  #step = null;
  #chosen = null;

  // A tensor's `shape.value` is its number of bytes at the current sizes, or null.
  constructor(tensors) {
    this.#tensors = tensors;
    for (const tensor of tensors) tensor.words = `${tensor.name}\n${tensor.op}\n${tensor.shape.type}`.toLowerCase();
    byId("scroller").addEventListener("scroll", () => this.#draw());
    for (const id of ["search", "by-size"]) byId(id).addEventListener("input", () => this.#restart());
    byId("show-all").addEventListener("click", () => this.showLiveAt(null));
  }

  // Null where the model does not run.
  setSizes(sizes) {
    this.#sizes = sizes;
    this.#select();
  }

  showLiveAt(step, label) {
    this.#step = step;
    byId("show-all").hidden = step === null;
    byId("show-all").textContent = `Live at ${label} \u00d7`;
    this.#restart();
  }

  #restart() {
    byId("scroller").scrollTop = 0;
    this.#select();
  }

  #select() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const step = this.#step;
    this.#shown = this.#tensors.filter((tensor) =>
      (step === null || (tensor.first <= step && step <= tensor.last)) &&
      words.every((word) => tensor.words.includes(word))
    );
    if (byId("by-size").checked) this.#shown.sort((a, b) => Number(b.shape.value) - Number(a.shape.value));
    const all = exact(this.#tensors.length);
    byId("shown").textContent = this.#shown.length === this.#tensors.length
      ? all
      : `${exact(this.#shown.length)} of ${all}`;
    this.#draw();
  }

  #draw() {
    const height = byId("columns").offsetHeight;
    const first = Math.min(Math.floor(byId("scroller").scrollTop / height), this.#shown.length);
    const rows = byId("rows");
    rows.style.height = `${this.#shown.length * height}px`;
    rows.style.paddingTop = `${first * height}px`;
    rows.replaceChildren(...this.#shown.slice(first, first + ROWS_DRAWN).map((tensor) => this.#row(tensor)));
    this.#drawDetail();
  }

  #numbers(shape) {
    if (!shape.dims || !this.#sizes) return NOTHING;
    return `[${shape.dims.map((dim) => evaluate(dim, this.#sizes) ?? "?").join(", ")}]`;
  }

  #memory(shape, format) {
    if (shape.value === null) return NOTHING;
    return shape.exact ? format(shape.value) : shape.value === 0n ? "?" : `\u2265 ${format(shape.value)}`;
  }

  #row(tensor) {
    const cell = (tag, title, text = title) => element(tag, { role: "cell", title }, text);
    const choose = () => {
      this.#chosen = this.#chosen === tensor ? null : tensor;
      this.#draw();
    };
    return element(
      "div",
      { className: tensor === this.#chosen ? "row chosen" : "row", role: "row", onclick: choose },
      cell("span", tensor.name, endOf(tensor.name)),
      cell("span", tensor.op),
      cell("span", tensor.shape.type),
      cell("span", this.#numbers(tensor.shape)),
      cell("span", this.#memory(tensor.shape, bytesText)),
      cell("span", tensor.batch),
      cell("span", tensor.origins, tensor.origin),
    );
  }

  #drawDetail() {
    const tensor = this.#chosen;
    byId("detail").hidden = tensor === null;
    if (tensor === null) return;
    const facts = [
      ["Name", tensor.name],
      ["Type", tensor.shape.type],
      ["Shape", this.#numbers(tensor.shape)],
      ["Bytes", this.#memory(tensor.shape, exact)],
      ["Batch axis", tensor.batch],
      ["Sizes", tensor.origins],
    ].filter(([, text]) => text !== "");
    byId("detail").replaceChildren(
      ...facts.flatMap(([key, text]) => [element("dt", {}, key), element("dd", {}, text)]),
    );
  }
}
