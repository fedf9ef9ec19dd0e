// The small labels that the panel, the map and the timeline share.

function className(code, scene) {
  if (code === null) return null;
  const colour = scene.classColour(code);
  return element("span.class", {}, colour && swatch(colour), typed(scene.data.classes[code]));
}

/** "bus", or "bus taken for car". */
function outcome(item, scene) {
  if (scene.data.subject === "model") return null;
  const label = item.wrong && [className(item.label, scene), " taken for "];
  return element("span.outcome", {}, label, className(item.predicted ?? item.label, scene));
}

/** The number that ties a piece of evidence to its place on the map or timeline. */
const badgeOf = ({ badge, weight }) => element(weight < 0 ? "span.badge.against" : "span.badge", {}, badge);

function showLegend(entries, hint) {
  const items = entries.map(({ name, colour }) => element("li.class", {}, swatch(colour), typed(name)));
  fill(byId("legend"), items, hint && element("li.class.soft", {}, hint));
}
