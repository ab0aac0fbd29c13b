// Evaluates formulas and conditions in Python's integer arithmetic. They are parsed here, never run as code.

function floorDivide(left, right) {
  const quotient = left / right;
  return quotient * right !== left && left < 0n !== right < 0n ? quotient - 1n : quotient;
}

// By rising precedence. The right operand comes as a function, so that `or` and `and` can leave it alone.
const LEVELS = [
  { "or": (a, b) => a || b() },
  { "and": (a, b) => a && b() },
  {
    "==": (a, b) => a === b(),
    "!=": (a, b) => a !== b(),
    "<": (a, b) => a < b(),
    "<=": (a, b) => a <= b(),
    ">": (a, b) => a > b(),
    ">=": (a, b) => a >= b(),
  },
  { "+": (a, b) => a + b(), "-": (a, b) => a - b() },
  { "*": (a, b) => a * b(), "//": (a, b) => floorDivide(a, b()), "%": (a, b) => a - b() * floorDivide(a, b()) },
].map((level) => new Map(Object.entries(level)));

// Returns a function of the sizes.
function compile(text) {
  const tokens = text.match(/\/\/|[=!<>]=|[-+*%(),<>]|[^-+*/%(),<>=!\s]+/g).reverse();

  function operand() {
    const token = tokens.pop();
    if (token === "-") {
      const negated = operand();
      return (sizes) => -negated(sizes);
    }
    if (token === "(") return list()[0];
    if (/^\d/.test(token)) return () => BigInt(token);
    if (tokens.at(-1) !== "(") {
      return (sizes) => {
        if (!sizes.has(token)) throw new RangeError(`${token} has no size`);
        return sizes.get(token);
      };
    }
    tokens.pop();
    const parts = list();
    return (sizes) => parts.map((part) => part(sizes)).reduce((a, b) => (a < b === (token === "min") ? a : b));
  }

  function list() {
    const parts = [chain(0)];
    while (tokens.pop() === ",") parts.push(chain(0));
    return parts;
  }

  function chain(level) {
    if (level === LEVELS.length) return operand();
    const first = chain(level + 1);
    const rest = [];
    while (LEVELS[level].has(tokens.at(-1))) rest.push([LEVELS[level].get(tokens.pop()), chain(level + 1)]);
    if (rest.length === 0) return first;
    return (sizes) => rest.reduce((value, [apply, next]) => apply(value, () => next(sizes)), first(sizes));
  }

  return chain(0);
}

const compiled = new Map();

// A BigInt or a boolean; null for a name that `sizes` lacks, and on a division by zero.
export function evaluate(formula, sizes) {
  const text = String(formula);
  if (!compiled.has(text)) compiled.set(text, compile(text));
  try {
    return compiled.get(text)(sizes);
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}
