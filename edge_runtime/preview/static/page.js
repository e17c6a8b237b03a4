const element = (id) => document.getElementById(id);
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DETAILS_MS = 120, TILES_MS = 500;

let chosen = 0;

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

function value(text, isOn) {
  return Object.assign(document.createElement("span"), { textContent: text, className: isOn ? "on" : "off" });
}

const toward = (share, less, more) => `${Math.abs(share).toFixed(2)} ${share < 0 ? less : more}`;

function controlText(held) {
  if (held === null) return "not held";
  if (!Array.isArray(held)) return `${held.toFixed(2)} turns`;
  return `${toward(held[0], "left", "right")}, ${toward(held[1], "up", "down")}`;
}

const when = (event) => event.time_of_day ? clock.format(new Date(event.time_of_day)) : `${event.time.toFixed(1)} s`;

function showDetails({ why, fps, pictures = {}, scores = [], controls = [], states = [], events }) {
  element("why").textContent = why;
  element("fps").textContent = fps ? `${fps.toFixed(0)} frames a second` : "";
  for (const [id, uri] of Object.entries(pictures)) element(id).src = uri;
  fill(element("scores"), scores.map(([name, score, at]) => [name, bar(score, at), score.toFixed(2)]));
  element("ongoing").hidden = !controls.length && !states.length;
  fill(element("values"), [
    ...controls.map(([name, held]) => [name, value(controlText(held), held !== null)]),
    ...states.map(([name, isOn]) => [name, value(isOn ? "on" : "off", isOn)]),
  ]);
  fill(element("events"), events.reverse().map((event) =>
    [when(event), event.gesture, event.confidence.toFixed(2)]));
}

function choose(number) {
  chosen = number;
  for (const picture of document.querySelectorAll("main img")) picture.removeAttribute("src");
  showDetails({ why: "Connecting.", events: [] });
  markChosen();
}

function markChosen() {
  const tiles = [...element("cameras").children];
  tiles.forEach((tile, number) => tile.setAttribute("aria-pressed", number === chosen));
  element("name").textContent = tiles[chosen]?.querySelector("strong").textContent || "edge-gesture";
}

function showTiles(cameras) {
  const tiles = element("cameras");
  tiles.hidden = cameras.length < 2;
  while (tiles.children.length > cameras.length) tiles.lastChild.remove();
  if (chosen >= cameras.length) chosen = 0;
  cameras.forEach(({ name, trouble, event, picture }, number) => {
    const tile = tiles.children[number] ?? tiles.appendChild(element("tile").content.firstElementChild.cloneNode(true));
    const [image, title, note] = tile.children;
    tile.onclick = () => choose(number);
    tile.classList.toggle("away", Boolean(trouble));
    if (picture) image.src = picture;
    title.textContent = name;
    note.textContent = trouble ? "No picture" : event?.gesture ?? "No event yet";
    tile.title = trouble ?? (event ? `${event.gesture} at ${when(event)}` : "");
  });
  markChosen();
}

const get = async (path) => (await fetch(path)).json();

// `step` returns the milliseconds until its next turn.
async function repeat(step) {
  let pause = TILES_MS;
  try {
    if (!document.hidden) pause = await step();
  } catch {
    element("why").textContent = "edge-gesture is not answering.";
  }
  setTimeout(repeat, pause, step);
}

repeat(async () => {
  const asked = chosen, details = await get(`state?camera=${asked}`);
  if (asked === chosen) showDetails(details);
  return DETAILS_MS;
});

repeat(async () => {
  showTiles(await get("cameras"));
  return element("cameras").hidden ? 10 * TILES_MS : TILES_MS;
});
