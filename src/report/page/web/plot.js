// The plot of live memory. Its drawing is 1000 wide and 100 high, and is stretched to fit.

import { byId, bytesText, element } from "./text.js";

const WIDTH = 1000;
const HEIGHT = 100;

export class Plot {
  #count;

  // Both callbacks get a step; `onHover` gets null when the pointer leaves.
  constructor(count, onHover, onChoose) {
    this.#count = count;
    const curve = byId("curve");
    const stepAt = (event) => {
      const { left, width } = curve.getBoundingClientRect();
      return Math.max(0, Math.min(count - 1, Math.floor((event.clientX - left) / width * count)));
    };
    const hover = (step) => {
      byId("cursor").setAttribute("d", step === null ? "" : `M${this.#middleOf(step)} 0V${HEIGHT}`);
      onHover(step);
    };
    curve.addEventListener("pointermove", (event) => hover(stepAt(event)));
    curve.addEventListener("pointerleave", () => hover(null));
    curve.addEventListener("click", (event) => onChoose(stepAt(event)));
  }

  #middleOf(step) {
    return (step + 0.5) / this.#count * WIDTH;
  }

  clear() {
    for (const id of ["area", "peak-mark"]) byId(id).setAttribute("d", "");
    byId("scale").replaceChildren();
  }

  // Where steps are narrower than a unit, each column shows the highest of its own, so that no peak is lost.
  draw(live, peakStep) {
    const peak = Number(live[peakStep]);
    const tick = 2 ** Math.max(0, Math.ceil(Math.log2(peak / 4)));
    const ticks = Array.from({ length: Math.max(1, Math.ceil(peak / tick)) + 1 }, (_, index) => index * tick);
    const y = (bytes) => HEIGHT * (1 - bytes / ticks.at(-1));

    const columns = new Array(Math.min(this.#count, WIDTH)).fill(0);
    live.forEach((bytes, step) => {
      const column = Math.floor(step * columns.length / this.#count);
      columns[column] = Math.max(columns[column], Number(bytes));
    });
    const outline = columns.map((bytes, column) => `V${y(bytes)}H${(column + 1) / columns.length * WIDTH}`);
    byId("area").setAttribute("d", `M0 ${HEIGHT}${outline.join("")}V${HEIGHT}`);
    byId("peak-mark").setAttribute("d", `M${this.#middleOf(peakStep)} ${y(peak)}h0`);
    byId("grid").setAttribute("d", ticks.map((bytes) => `M0 ${y(bytes)}H${WIDTH}`).join(""));
    byId("scale").replaceChildren(...ticks.map((bytes) => {
      const label = element("span", {}, bytesText(bytes));
      label.style.top = `${y(bytes)}%`;
      return label;
    }));
  }
}
