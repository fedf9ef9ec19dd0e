// The page's data, which comes as compressed JSON.

async function loadData() {
  const text = atob(byId("data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = await new Response(stream).json();
  data.cases.forEach((item, number) => {
    item.number = number;
    item.wrong = item.label !== null && item.predicted !== null && item.label !== item.predicted;
    // Predictions are coloured by what the model says, and evaluated tracks by their labels.
    item.class = data.subject === "evaluation" ? item.label : (item.predicted ?? item.label);
    const located = item.reasons.filter((reason) => reason.place || reason.path || reason.points);
    located.forEach((reason, index) => (reason.badge = index + 1));
  });
  return data;
}
