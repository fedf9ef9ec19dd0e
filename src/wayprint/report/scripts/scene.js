// What the filters and the reader's choice bring into view, and in which colours.

// With more classes than this, a few coloured ones would say little, so mistakes are coloured instead.
const MOST_CLASSES_COLOURED = 12;

function filtered(cases, { label, predicted, result, search }) {
  const wanted = search.trim().toLowerCase();
  return cases.filter(
    (item) =>
      item.predicted !== null &&
      (label === null || item.label === label) &&
      (predicted === null || item.predicted === predicted) &&
      (result === "all" || (result === "mistakes" ? item.wrong : item.label === item.predicted)) &&
      item.id.toLowerCase().includes(wanted),
  );
}

/** `shown` is listed, and `coloured` is drawn in colour: a chosen track among the classes it lies between. */
function makeScene(data, filters, chosen) {
  const { label, predicted } = chosen ?? filters;
  const focus = [...new Set([label, predicted, chosen?.rival])].filter((code) => code != null);
  const shown = filtered(data.cases, filters);
  const coloured = chosen ? data.cases.filter((item) => focus.includes(item.class)) : shown;
  const similar = chosen?.similar.map((number) => data.cases[number]) ?? [];
  return { data, shown, chosen, coloured, similar, ...colouring(data, focus, coloured) };
}

function colouring(data, focus, items) {
  const { classes, colours, subject } = data;
  if (subject === "evaluation" && classes.length > MOST_CLASSES_COLOURED && !focus.length) {
    const pair = [colours[0], colours.at(-1)];
    const { legend, colour } = palette({ colours: pair }, [0, 1], ["right", "mistakes"]);
    return { legend, classColour: () => null, colourOf: (item) => colour(+item.wrong) };
  }
  const present = [...new Set([...focus, ...byFrequency(items.map((item) => item.class))])];
  // Where there is a colour for every class, each keeps its own whatever is in view.
  const order = classes.length <= colours.length ? [...classes.keys()] : present;
  const { legend, colour } = palette(data, present, classes, order);
  return { legend, classColour: colour, colourOf: (item) => colour(item.class) };
}

/** Colours for the first codes in `order` and grey for the rest, with a legend of those `present`. */
function palette({ colours, others }, present, names, order = present) {
  const coloured = order.slice(0, colours.length);
  const colour = (code) => colours[coloured.indexOf(code)] ?? others;
  const legend = coloured
    .filter((code) => present.includes(code))
    .map((code) => ({ name: names[code], colour: colour(code) }));
  const rest = present.length - legend.length;
  if (rest) legend.push({ name: counted(rest, "other"), colour: others });
  return { legend, colour };
}

/** The distinct values, the commonest first. */
function byFrequency(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}
