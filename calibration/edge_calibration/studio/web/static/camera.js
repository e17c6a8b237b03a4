// The Camera tab: whether the person is well placed and lit, and which parts are watched.
import { post } from "./api.js";
import { Card, Check, html, sentence } from "./ui.js";

const PLACES = {
  unknown: ["unknown", "Stand or sit where you will use it, and wave a hand."],
  small: ["warn", "Your motion is small. Come closer, or make it larger."],
  edge: ["warn", "Your hand reaches the edge. Move back, or to the middle."],
  good: ["good", "Your whole motion is in view."],
};

function Checks({ live }) {
  const { camera, light, slow, fps } = live;
  const [placed, advice] = PLACES[live.place ?? "unknown"];
  const problem = camera.trouble ? sentence(camera.trouble) : slow;
  return html`
    <${Card} title="Can it see you?">
      <ul>
        <${Check} title="Camera" state=${problem ? "warn" : "good"}>
          ${problem ?? `${Math.round(fps)} frames a second arrive from ${camera.name}.`}
        <//>
        ${!camera.trouble && html`
          <${Check} title="Light" state=${light ? "warn" : "good"}>${light ?? "There is enough light."}<//>
          <${Check} title="Place" state=${placed}>${advice}<//>`}
      </ul>
    <//>`;
}

export function CameraTab({ live, state, attempt, drawing, setDrawing }) {
  const { region, masks } = state;
  const save = (changes) => attempt(() => post("areas", { region, masks, ...changes }));
  const tool = (kind, title) => html`
    <button aria-pressed=${drawing === kind} onClick=${() => setDrawing(drawing === kind ? undefined : kind)}>
      ${title}
    </button>`;
  const row = (title, changes) => html`
    <li class="row">
      <span class="grow">${title}</span>
      <button class="link" aria-label="Remove ${title}" onClick=${() => save(changes)}>Remove</button>
    </li>`;
  return html`
    <${Checks} live=${live} />
    <${Card} title="Where to look"
      hint="Watch only a region, or mask a television, a fan or a window. Do this before you record.">
      <div class="buttons">${tool("region", "Draw the region")}${tool("mask", "Add a mask")}</div>
      <ul class="rows">
        ${region && row("Region", { region: null })}
        ${masks.map((mask, index) => row(`Mask ${index + 1}`, { masks: masks.filter((one) => one !== mask) }))}
      </ul>
    <//>
    <a class="button primary" href="#record">Next: record a gesture</a>`;
}
