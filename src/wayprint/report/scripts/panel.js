// Beside the map: the list of tracks, or the evidence for the chosen one.

const PAGE = 50;

function listOf(scene, length) {
  const { shown, data } = scene;
  if (!shown.length) return element("p.empty", {}, "No track passes these filters.");
  const row = (item) =>
    element(
      "button.row",
      { "data-case": item.number },
      element("span.name", {}, data.subject === "model" && swatch(scene.colourOf(item)), typed(item.id)),
      item.confidence !== null && element("span.figure", { title: "Confidence" }, chance(item.confidence)),
      outcome(item, scene),
      item.reasons.length > 0 && element("span.reason", {}, item.reasons[0].text),
    );
  return [
    element("ul.rows", {}, shown.slice(0, length).map((item) => element("li", {}, row(item)))),
    shown.length > length && element("button.more", { id: "more" }, `Show more (${grouped(shown.length - length)} left)`),
  ];
}

function summaryOf({ shown, data }) {
  if (data.subject === "model") return counted(shown.length, "class", "classes");
  const tracks = (items) => new Set(items.map((item) => item.track)).size;
  const judged = shown.some((item) => item.label !== null);
  const mistakes = judged ? `, ${grouped(tracks(shown.filter((item) => item.wrong)))} mistaken` : "";
  return counted(tracks(shown), "track") + mistakes;
}

function detailOf(scene) {
  const { chosen: item, data } = scene;
  const fact = (name, ...value) => [element("dt", {}, name), element("dd", {}, ...value)];
  const guess = (name, code, share) => fact(name, className(code, scene), element("span.figure", {}, chance(share)));
  const track = data.subject !== "model";
  const reasons = item.reasons;
  const side = (code, chosen) =>
    chosen.length > 0 && [
      element("h4", {}, track ? "Evidence for " : "What marks ", typed(data.classes[code])),
      element("ul.reasons", {}, chosen.map((reason) => reasonOf(reason, scene.classColour(code), reasons))),
    ];
  return element(
    "div.detail",
    {},
    element("h3", { id: "chosen", tabindex: -1 }, typed(item.id)),
    track && element("p.facts", {}, item.facts),
    track &&
      element(
        "dl",
        {},
        item.label !== null && fact("Label", className(item.label, scene)),
        item.predicted !== null && guess("Predicted", item.predicted, item.confidence),
        item.rival !== null && guess("Runner-up", item.rival, item.rivalConfidence),
      ),
    item.note && element("p.facts", {}, item.note),
    side(item.predicted, reasons.filter((reason) => reason.weight >= 0)),
    side(item.rival, reasons.filter((reason) => reason.weight < 0)),
    scene.similar.length > 0 && [
      element("h4", {}, "Most similar training tracks"),
      element("ul.rows", {}, scene.similar.map((other) => element("li", {}, similarOf(other, scene)))),
    ],
  );
}

function reasonOf(reason, colour, reasons) {
  const { text, weight } = reason;
  const share = Math.abs(weight) / Math.max(...reasons.map((other) => Math.abs(other.weight)));
  const bar = element("i", { style: `width: ${percent(share || 0)}; background: ${colour}` });
  return element(
    "li",
    {},
    reason.badge && element("button", { "data-reason": reasons.indexOf(reason), "aria-label": `Show evidence ${reason.badge}`, title: "Show it" }, badgeOf(reason)),
    element("span.typed", {}, text),
    element("span.bar", { title: `Weight: ${percent(Math.abs(weight))}` }, bar),
  );
}

function similarOf({ number, id, label }, scene) {
  const name = element("span.name", {}, typed(id));
  return element("button.row", { "data-case": number }, name, label !== null && className(label, scene));
}

/** The number that ties a piece of evidence to its place on the map or timeline. */
const badgeOf = ({ badge, weight }) => element(weight < 0 ? "span.badge.against" : "span.badge", {}, badge);

function showLegend(entries, hint) {
  const items = entries.map(({ name, colour }) => element("li.class", {}, swatch(colour), typed(name)));
  fill(byId("legend"), items, hint && element("li.class.soft", {}, hint));
}
