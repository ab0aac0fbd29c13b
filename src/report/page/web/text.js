// Numbers as people read them, and the only ways in which text gets into the page.

export const NOTHING = "\u2013";

export const byId = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const exact = (number) => number.toLocaleString("en-US");

export const counted = (number, noun) => `${exact(number)} ${noun}${number === 1 ? "" : "s"}`;

function rounded(number, base, units) {
  if (number === null) return NOTHING;
  let value = Number(number);
  let power = 0;
  for (; value >= base && power + 1 < units.length; power++) value /= base;
  const decimals = Number.isInteger(value) || value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[power]}`.trim();
}

export const countText = (number) => rounded(number, 1000, ["", "k", "M", "G", "T", "P", "E"]);
export const bytesText = (number) => rounded(number, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]);
