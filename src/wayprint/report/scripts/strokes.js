// How each track is drawn in a scene, and which part of the map the scene is about.

/** The strokes of a scene: the other tracks in grey, then the coloured ones, with the mistakes on top. */
function strokesOf({ coloured, chosen, colourOf, data }, lines, dotted) {
  const crowded = coloured.reduce((sum, item) => sum + lines.size(item.track), 0) > 2 * POINTS_A_SLICE;
  const hairline = 1 / pixelRatio(); // far quicker to draw than any wider line
  const [right, wrong] = [false, true].map((kind) => coloured.filter((item) => item.wrong === kind));
  const plain = {
    width: crowded ? hairline : coloured.length > 40 || chosen || dotted ? 1.2 : 2,
    alpha: clamp(9 / Math.sqrt(coloured.length), 0.3, 0.9) * (chosen ? 0.55 : 1),
    dots: coloured.length > 200 ? 1.2 : data.subject === "model" ? 6 : 2.5,
  };
  // Mistakes stand out only while they are few among right ones.
  const stressed = !chosen && !dotted && wrong.length > 0 && wrong.length <= Math.min(right.length, 200);
  const bold = stressed ? { width: 2.4, alpha: 0.9, dots: 3 } : plain;
  const ghost = { colour: theme("ghost"), width: dotted ? 0 : hairline, alpha: 0.8, dots: 1.2 };
  const tracks = new Set(coloured.map((item) => item.track));
  const stroke = (look) => (item) => ({ track: item.track, colour: colourOf(item), ...look });
  const others = [...lines.boxes.keys()].filter((track) => !tracks.has(track));
  const ghosts = others.map((track) => ({ track, ...ghost }));
  return { stressed, strokes: [...ghosts, ...right.map(stroke(plain)), ...wrong.map(stroke(bold))] };
}

const placed = (item) => item.reasons.filter((reason) => reason.place || reason.path);

/** The box around a piece of evidence. */
function boxOf({ place, path, ring }) {
  if (ring) return [ring[0] - ring[2], ring[1] - ring[2], ring[0] + ring[2], ring[1] + ring[2]];
  return around((place ? [place] : path).map(([x, y]) => [x, y, x, y]));
}

/** The box around the listed tracks, or around the chosen one and what evidence lies near it. */
function frameOf({ chosen, shown }, lines) {
  if (!chosen) return shown.length ? aroundMost(shown.map((item) => lines.boxes[item.track])) : null;
  const own = lines.boxes[chosen.track];
  const near = placed(chosen).map(boxOf).filter((box) => span(around([own, box])) <= 2.5 * span(own));
  return around([own, ...near]);
}
