// Beside the map: the list of tracks, or the evidence for the chosen one.

const PAGE = 50;

function summaryOf({ shown, data }) {
  if (data.subject === "model") return counted(shown.length, "class", "classes");
  const tracks = (items) => new Set(items.map((item) => item.track)).size;
  const judged = shown.some((item) => item.label !== null);
  const mistakes = judged ? `, ${grouped(tracks(shown.filter((item) => item.wrong)))} mistaken` : "";
  return counted(tracks(shown), "track") + mistakes;
}

function listOf(scene, length) {
  const { shown, data } = scene;
  if (!shown.length) return element("p.empty", {}, "No track passes these filters.");
  const words = (item) => [
    element("span.name", {}, data.subject === "model" && swatch(scene.colourOf(item)), typed(item.id)),
    item.confidence !== null && element("span.figure", { title: "Confidence" }, chance(item.confidence)),
    outcome(item, scene),
    item.reasons.length > 0 && element("span.reason", {}, item.reasons[0].text),
  ];
  const left = shown.length - length;
  return [
    rowsOf(shown.slice(0, length), words),
    left > 0 && element("button.more", { id: "more" }, `Show more (${grouped(left)} left)`),
  ];
}

function detailOf(scene) {
  const { chosen, similar, data } = scene;
  const isTrack = data.subject !== "model";
  const words = ({ id, label }) => [element("span.name", {}, typed(id)), className(label, scene)];
  const heading = isTrack ? "Evidence for " : "What marks ";
  return element(
    "div.detail",
    {},
    element("h3", { id: "chosen", tabindex: -1 }, typed(chosen.id)),
    isTrack && [element("p.facts.typed", {}, chosen.facts), predictionOf(chosen, scene)],
    chosen.note && element("p.facts", {}, chosen.note),
    evidenceOf(scene, heading, chosen.predicted, (reason) => reason.weight >= 0),
    evidenceOf(scene, heading, chosen.rival, (reason) => reason.weight < 0),
    similar.length > 0 && [element("h4", {}, "Most similar training tracks"), rowsOf(similar, words)],
  );
}

/** A button for each track, which chooses it. */
function rowsOf(items, words) {
  const row = (item) => element("li", {}, element("button.row", { "data-case": item.number }, words(item)));
  return element("ul.rows", {}, items.map(row));
}

function predictionOf(item, scene) {
  const line = (name, code, share) =>
    code !== null && [
      element("dt", {}, name),
      element("dd", {}, className(code, scene), share !== null && element("span.figure", {}, chance(share))),
    ];
  return element(
    "dl",
    {},
    line("Label", item.label, null),
    line("Predicted", item.predicted, item.confidence),
    line("Runner-up", item.rival, item.rivalConfidence),
  );
}

/** The evidence for one class, each piece with a bar for its weight. */
function evidenceOf(scene, heading, code, speaksFor) {
  const { reasons } = scene.chosen;
  if (!reasons.some(speaksFor)) return null;
  const heaviest = Math.max(...reasons.map((reason) => Math.abs(reason.weight))) || 1;
  const piece = (reason) => {
    const weight = Math.abs(reason.weight);
    const button = { "data-reason": reasons.indexOf(reason), "aria-label": `Show evidence ${reason.badge}` };
    const style = `width: ${percent(weight / heaviest)}; background: ${scene.classColour(code)}`;
    return element(
      "li",
      {},
      reason.badge && element("button", { ...button, title: "Show it" }, badgeOf(reason)),
      element("span.typed", {}, reason.text),
      element("span.bar", { title: `${percent(weight)} of the evidence` }, element("i", { style })),
    );
  };
  return [
    element("h4", {}, heading, typed(scene.data.classes[code])),
    element("ul.reasons", {}, reasons.filter(speaksFor).map(piece)),
  ];
}
