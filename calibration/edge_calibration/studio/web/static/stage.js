// The live picture, as in a mirror, with its region, its masks and whatever is under way.
import { post } from "./api.js";
import { controlText, html, Name, percent, sentence, useState } from "./ui.js";

const WHOLE = [0, 0, 1, 1];
const SMALLEST_SIDE = 0.04, FIRED_SECONDS = 1.8;

// An area is a left, top, width and height. The server's are for the unmirrored picture.
const mirrored = ([left, top, width, height]) => [1 - left - width, top, width, height];
const within = ([x, y, wide, tall], [left, top, width, height]) =>
  [x + left * wide, y + top * tall, width * wide, height * tall];
const between = ([x0, y0], [x1, y1]) =>
  [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
const rounded = (area) => area.map((share) => Math.max(0, Math.round(1000 * share) / 1000));

function Box({ area, kind, children }) {
  const [left, top, width, height] = area.map((share) => `${100 * share}%`);
  return html`<div class="box ${kind}" style=${{ left, top, width, height }}>${children}</div>`;
}

function Canvas({ kind, onDrawn }) {
  const [corners, setCorners] = useState();
  function point({ clientX, clientY, currentTarget }) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((n) => Math.min(Math.max(n, 0), 1));
  }
  function begin(event) {
    event.currentTarget.setPointerCapture(event.pointerId);
    setCorners([point(event), point(event)]);
  }
  function end(event) {
    const area = corners && between(corners[0], point(event));
    setCorners();
    if (area && Math.min(area[2], area[3]) >= SMALLEST_SIDE) onDrawn(rounded(mirrored(area)));
  }
  return html`
    <div class="canvas" onPointerDown=${begin} onPointerUp=${end} onPointerCancel=${() => setCorners()}
      onPointerMove=${(event) => corners && setCorners([corners[0], point(event)])}>
      ${corners && html`<${Box} kind="drawn ${kind}" area=${between(...corners)} />`}
    </div>`;
}

function Caption({ live, offline, drawing, attempt }) {
  const { job, camera } = live;
  if (job?.running && !offline) {
    return html`
      <div class="caption working">
        <p role="status">${job.message} ${job.warning && html`<span class="warning">${job.warning}</span>`}</p>
        <button onClick=${() => attempt(() => post("stop"))}>Stop</button>
        <div class="progress" style=${{ width: percent(job.share) }} />
      </div>`;
  }
  const [latest] = live.events, free = !(offline || camera.trouble || drawing);
  const held = live.controls?.find(([, value]) => value !== null);
  if (held && free) return html`<div class="caption fired"><p>${held[0]}: ${controlText(held[1])}</p></div>`;
  if (latest?.age_seconds < FIRED_SECONDS && free) {
    return html`<div class="caption fired"><p><${Name} of=${latest.gesture} /></p></div>`;
  }
  const dragging = drawing && `Drag over the part to ${drawing === "mask" ? "ignore" : "watch"}.`;
  const trouble = camera.trouble && `The camera: ${camera.trouble}`;
  return html`<div class="caption"><p>${offline ?? trouble ?? (dragging || sentence(live.why))}</p></div>`;
}

export function Stage(props) {
  const { live, state, offline, attempt, showsAreas, drawing, setDrawing } = props;
  const [aspect, setAspect] = useState(4 / 3);
  const { region, masks } = state;
  const cue = !offline && live.job?.cue;
  const stale = offline || live.camera.trouble;

  function save(area) {
    const areas = drawing === "mask" ? { region, masks: [...masks, area] } : { region: area, masks };
    setDrawing();
    attempt(() => post("areas", areas));
  }

  return html`
    <section class="stage" aria-label="The live picture">
      <div class="picture ${stale ? "stale" : ""}" style=${{ "--aspect": aspect }}>
        ${live.picture && html`
          <img class="mirror" src=${live.picture} alt="The camera's picture, as in a mirror"
            onLoad=${({ target }) => setAspect(target.naturalWidth / target.naturalHeight)} />`}
        ${region && html`<${Box} kind="region" area=${mirrored(region)} />`}
        ${masks.map((mask, index) => html`
          <${Box} kind="mask" area=${mirrored(mask)}>${showsAreas && index + 1}<//>`)}
        ${live.moving && !drawing && html`
          <${Box} kind="moving" area=${mirrored(within(region ?? WHOLE, live.moving))} />`}
        ${drawing && html`<${Canvas} kind=${drawing} onDrawn=${save} />`}
        ${cue && html`<div class="cue ${cue === "Go" ? "go" : ""}" role="timer">${cue}</div>`}
      </div>
      <${Caption} ...${props} />
    </section>`;
}
