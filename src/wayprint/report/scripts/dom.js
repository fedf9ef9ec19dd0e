// Building elements. Text only ever enters the page as text nodes, so users' words cannot become markup.

const byId = (id) => document.getElementById(id);

/** An element from "tag.class.class", its attributes, and children, of which false and null are skipped. */
function element(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

/** A user's own words, kept apart from the direction of the text around them. */
const typed = (text) => element("bdi", {}, text);

const swatch = (colour) => element("i.swatch", { style: `background: ${colour}` });

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const percent = (share) => `${Math.round(100 * share)}%`;

/** A probability, which rounding never makes certain. */
function chance(share) {
  if (share > 0.99 && share < 1) return ">99%";
  return share > 0 && share < 0.01 ? "<1%" : percent(share);
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const grouped = (number) => number.toLocaleString("en", { maximumSignificantDigits: 12 });

const counted = (count, noun, plural = `${noun}s`) => `${grouped(count)} ${count === 1 ? noun : plural}`;

/** The largest of 1, 2 or 5 times a power of ten that is at most `limit`. */
function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * ([5, 2].find((digit) => digit * power <= limit) ?? 1);
}

/** The multiples of `step` from `low` to `high`. */
function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => (first + k) * step + 0);
}
