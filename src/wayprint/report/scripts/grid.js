// What tells the reader where the map is and how large: grid lines and the scale bar.

const RADIANS = Math.PI / 180;
const METRES_A_DEGREE = 6378137 * RADIANS;

const stretch = (latitude) => Math.asinh(Math.tan(latitude * RADIANS)) / RADIANS;
const unstretch = (height) => Math.atan(Math.sinh(height * RADIANS)) / RADIANS;

function degrees(value, sides) {
  const wrapped = +(value - 360 * Math.round(value / 360)).toFixed(8);
  return `${grouped(Math.abs(wrapped))}°${wrapped % 180 ? sides[+(wrapped < 0)] : ""}`;
}

/** The scale bar's length in pixels and its words. It is true in the middle of the view. */
function scaleBar(view, kind) {
  let ground = 1;
  if (kind === "mercator") ground = METRES_A_DEGREE / Math.cosh(view.y * RADIANS);
  else if (kind !== "plane") ground = METRES_A_DEGREE / (1 + ((Math.hypot(view.x, view.y) * RADIANS) / 2) ** 2);
  const length = roundStep((120 / view.scale) * ground);
  let text = counted(length, "unit");
  if (kind !== "plane") text = length >= 1000 ? `${grouped(length / 1000)} km` : `${grouped(length)} m`;
  return { pixels: (length / ground) * view.scale, text };
}

/** Draw the grid's lines, and return its labels as [text, left, top]. */
function drawGrid(pen, view, { kind, meridian }) {
  pen.beginPath();
  const polar = kind === "north" || kind === "south";
  const labels = polar ? tracePolar(pen, view, kind, meridian) : traceSquare(pen, view, kind === "mercator");
  pen.stroke();
  return labels;
}

function traceSquare(pen, view, geographic) {
  const [left, bottom, right, top] = view.box;
  const labels = [];
  const stepFor = (limit) => (geographic && limit >= 30 ? (limit >= 60 ? 60 : 30) : roundStep(limit));
  for (const x of multiples(stepFor(240 / view.scale), left, right)) {
    const at = Math.round(view.screenX(x)) + 0.5;
    pen.moveTo(at, 0);
    pen.lineTo(at, view.height);
    if (at > 64 && at < view.width - 70) labels.push([geographic ? degrees(x, "EW") : grouped(x), at + 4, 13]);
  }
  const [low, high] = geographic ? [unstretch(bottom), unstretch(top)] : [bottom, top];
  for (const y of multiples(stepFor(((high - low) * 220) / view.height), low, high)) {
    const at = Math.round(view.screenY(geographic ? stretch(y) : y)) + 0.5;
    pen.moveTo(0, at);
    pen.lineTo(view.width, at);
    if (at > 30 && at < view.height - 36) labels.push([geographic ? degrees(y, "NS") : grouped(y), 6, at - 4]);
  }
  return labels;
}

function tracePolar(pen, view, kind, meridian) {
  const up = kind === "north" ? 1 : -1;
  const [x, y] = [view.screenX(0), view.screenY(0)];
  const radius = (latitude) => ((2 * Math.tan(((90 - latitude) * RADIANS) / 2)) / RADIANS) * view.scale;
  const labels = [];
  for (const latitude of multiples(5, 0, 85)) {
    circle(pen, x, y, radius(latitude));
    labels.push([degrees(up * latitude, "NS"), x + 4, y + up * radius(latitude) - 4]);
  }
  for (const longitude of multiples(30, -150, 180)) {
    const angle = (longitude - meridian) * RADIANS;
    const at = (latitude) => [x + radius(latitude) * Math.sin(angle), y + up * radius(latitude) * Math.cos(angle)];
    pen.moveTo(x, y);
    pen.lineTo(...at(0));
    labels.push([degrees(longitude, "EW"), ...at(77.5)]);
  }
  return labels;
}
