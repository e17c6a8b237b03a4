const element = (id) => document.getElementById(id);

// Cells are appended as text or as nodes, never as markup: a gesture can be named anything.
function fill(table, rows) {
  table.replaceChildren();
  for (const cells of rows) {
    const row = table.insertRow();
    for (const cell of cells) row.insertCell().append(cell);
  }
}

function bar(score, threshold) {
  const node = document.createElement("div");
  node.className = "bar";
  node.style.setProperty("--score", `${100 * score}%`);
  node.style.setProperty("--threshold", `${100 * threshold}%`);
  return node;
}

function show({ why, fps, pictures = {}, scores = [], events }) {
  element("why").textContent = why;
  element("fps").textContent = fps ? `${fps.toFixed(0)} frames a second` : "";
  for (const [id, uri] of Object.entries(pictures)) element(id).src = uri;
  fill(element("scores"), scores.map(([name, score, at]) => [name, bar(score, at), score.toFixed(2)]));
  fill(element("events"), events.reverse().map((event) =>
    [`${event.time.toFixed(1)} s`, event.gesture, event.confidence.toFixed(2)]));
}

async function poll() {
  try {
    if (!document.hidden) show(await (await fetch("state")).json());
  } catch {
    element("why").textContent = "edge-gesture is not answering.";
  }
  setTimeout(poll, 120);
}

poll();
