// What the filters and the reader's choice bring into view, and in which colours.

// With more classes than this, a few coloured ones would say little, so mistakes are coloured instead.
const MOST_CLASSES_COLOURED = 12;

function makeScene(data, { label, predicted, result, search }, chosen) {
  const wanted = search.trim().toLowerCase();
  const shown = data.cases.filter(
    (item) =>
      item.predicted !== null &&
      (label === null || item.label === label) &&
      (predicted === null || item.predicted === predicted) &&
      (result === "all" || (result === "mistakes" ? item.wrong : item.label === item.predicted)) &&
      item.id.toLowerCase().includes(wanted),
  );
  // A chosen track is seen among the classes that it lies between.
  const focus = chosen ? [chosen.class, chosen.label, chosen.predicted, chosen.rival] : [label, predicted];
  const classes = [...new Set(focus)].filter((code) => code !== null);
  const coloured = chosen ? data.cases.filter((item) => classes.includes(item.class)) : shown;
  const similar = chosen?.similar.map((number) => data.cases[number]) ?? [];
  return { data, shown, chosen, coloured, similar, ...colouring(data, classes, coloured) };
}

function colouring({ classes, colours, others, subject }, focus, items) {
  const counts = new Map();
  for (const item of items) counts.set(item.class, (counts.get(item.class) ?? 0) + 1);
  const largest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a) || a - b);
  if (subject === "evaluation" && classes.length > MOST_CLASSES_COLOURED && !focus.length) {
    const [right, wrong] = [colours[0], colours.at(-1)];
    const legend = [{ name: "right", colour: right }, { name: "mistakes", colour: wrong }];
    return { legend, classColour: () => null, colourOf: (item) => (item.wrong ? wrong : right) };
  }
  const present = [...new Set([...focus, ...largest])];
  const order = classes.length <= colours.length ? [...classes.keys()] : present.slice(0, colours.length);
  const classColour = (code) => colours[order.indexOf(code)] ?? others;
  const legend = order.filter((code) => present.includes(code)).map((code) => ({ name: classes[code], colour: classColour(code) }));
  if (present.length > order.length) legend.push({ name: counted(present.length - order.length, "other"), colour: others });
  return { legend, classColour, colourOf: (item) => classColour(item.class) };
}

const className = (code, scene) => element("span.class", {}, scene.classColour(code) && swatch(scene.classColour(code)), typed(scene.data.classes[code]));

/** "bus", or "bus taken for car". */
function outcome(item, scene) {
  if (scene.data.subject === "model") return null;
  const words = item.wrong ? [className(item.label, scene), " taken for ", className(item.predicted, scene)] : [className(item.class, scene)];
  return element("span.outcome", {}, words);
}
