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
  const fromPole = Math.hypot(view.x, view.y) * RADIANS;
  const stretching = kind === "mercator" ? Math.cosh(view.y * RADIANS) : 1 + (fromPole / 2) ** 2;
  const ground = kind === "plane" ? 1 : METRES_A_DEGREE / stretching;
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
  const words = geographic ? degrees : grouped;
  const stepFor = (limit) => (geographic && limit >= 30 ? (limit >= 60 ? 60 : 30) : roundStep(limit));
  for (const x of multiples(stepFor(240 / view.scale), left, right)) {
    const at = Math.round(view.screenX(x)) + 0.5;
    pen.moveTo(at, 0);
    pen.lineTo(at, view.height);
    if (at > 64 && at < view.width - 70) labels.push([words(x, "EW"), at + 4, 13]);
  }
  const [low, high] = geographic ? [unstretch(bottom), unstretch(top)] : [bottom, top];
  for (const y of multiples(stepFor(((high - low) * 220) / view.height), low, high)) {
    const at = Math.round(view.screenY(geographic ? stretch(y) : y)) + 0.5;
    pen.moveTo(0, at);
    pen.lineTo(view.width, at);
    if (at > 30 && at < view.height - 36) labels.push([words(y, "NS"), 6, at - 4]);
  }
  return labels;
}

function tracePolar(pen, view, kind, meridian) {
  const up = kind === "north" ? 1 : -1;
  const [x, y] = [view.screenX(0), view.screenY(0)];
  const radius = (latitude) => ((2 * Math.tan(((90 - latitude) * RADIANS) / 2)) / RADIANS) * view.scale;
  const labels = [];
  for (const latitude of multiples(view.scale > 8 ? 5 : 10, 0, 85)) {
    circle(pen, x, y, radius(latitude));
    labels.push([degrees(up * latitude, "NS"), x + 4, y + up * radius(latitude) - 4]);
  }
  for (const longitude of multiples(30, -150, 180)) {
    const angle = (longitude - meridian) * RADIANS;
    const at = (reach) => [x + reach * Math.sin(angle), y + up * reach * Math.cos(angle)];
    pen.moveTo(x, y);
    pen.lineTo(...at(radius(0)));
    labels.push([degrees(longitude, "EW"), ...at(0.42 * Math.min(view.width, view.height))]);
  }
  return labels;
}
