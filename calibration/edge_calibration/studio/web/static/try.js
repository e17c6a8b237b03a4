// The Try tab: each gesture's live score and sensitivity, and which gestures and controls are on.
import { post } from "./api.js";
import { Card, controlText, html, Name, percent, useEffect, useState } from "./ui.js";

// The slider shows 1 - threshold, so that further right fires more easily.
function Sensitivity({ gesture: { name, threshold, own_threshold, fires, wakes }, score, attempt }) {
  const [dragged, setDragged] = useState();
  useEffect(() => setDragged(), [threshold]);
  const shown = dragged ?? threshold;
  const thresholdOf = ({ target }) => (100 - target.value) / 100;
  const save = async (to) =>
    (await attempt(() => post("threshold", { gesture: name, threshold: to }))) ?? setDragged();
  return html`
    <li class="gesture">
      <div class="row">
        <strong class="grow"><${Name} of=${name} />${!fires && html` <span class="count">${wakes ? "wakes it" : "starts the slider"}</span>`}</strong>
        ${threshold !== own_threshold && html`<button class="link" onClick=${() => save(null)}>Reset</button>`}
        <span class="count">fires at ${shown.toFixed(2)}</span>
      </div>
      <div class="meter ${score >= shown ? "over" : ""}"
        style=${{ "--score": percent(score), "--threshold": percent(shown) }} />
      <label class="slider">
        Sensitivity
        <input type="range" min="0" max="90" aria-label="Sensitivity of ${name}" value=${Math.round(100 - 100 * shown)}
          onInput=${(event) => setDragged(thresholdOf(event))} onChange=${(event) => save(thresholdOf(event))} />
      </label>
    </li>`;
}

const HOW = { dial: "Keep circling, either way.", slider: "Show a palm, then move it." };

// A dial's knob turns with the hand. A slider's dot follows it, as in a mirror.
function Knob({ value }) {
  const slides = Array.isArray(value), within = (share) => Math.min(Math.max(2 * share, -1), 1);
  const transform = slides ? `translate(${value.map((share) => `${within(share)}rem`)})`
    : `rotate(${value}turn) translateY(-.85rem)`;
  return html`<span class="knob ${slides ? "square" : ""}"><span style=${{ transform }} /></span>`;
}

function Control({ control: { name, on }, value, attempt }) {
  const held = value !== undefined && value !== null;
  return html`
    <li class="row control" aria-label=${name}>
      <label class="option grow">
        <input type="checkbox" checked=${on}
          onClick=${(event) => (event.preventDefault(), attempt(() => post("control", { control: name, on: !on })))} />
        <span><strong>${name}</strong><small>${held ? controlText(value) : HOW[name]}</small></span>
      </label>
      ${held && html`<${Knob} value=${value} />`}
    </li>`;
}

function Switches({ state, attempt }) {
  const on = state.gestures.filter(({ fires }) => fires).map(({ name }) => name);
  const names = [...on, ...state.switched_off].sort();
  return html`
    <${Card} title="Which gestures are on" hint="Tap one to switch it on or off.">
      <div class="gesture"><div class="chips">
        ${names.map((gesture) => html`
          <button key=${gesture} aria-pressed=${on.includes(gesture)}
            onClick=${() => attempt(() => post("gesture", { gesture, on: !on.includes(gesture) }))}>
            <${Name} of=${gesture} />
          </button>`)}
      </div></div>
    <//>`;
}

export function TryTab({ live, state, attempt }) {
  const scores = new Map(live.scores), values = new Map(live.controls);
  return html`
    <${Card} title="Gestures" hint="Each fires when its bar passes the mark.">
      <ul class="rows">
        ${state.gestures.map((gesture) => html`
          <${Sensitivity} key=${gesture.name} gesture=${gesture} score=${scores.get(gesture.name) ?? 0} attempt=${attempt} />`)}
      </ul>
    <//>
    <${Switches} ...${{ state, attempt }} />
    <${Card} title="Controls" hint="Each reports a value for as long as you hold it.">
      <ul class="rows">
        ${state.controls.map((control) => html`
          <${Control} key=${control.name} control=${control} value=${values.get(control.name)} attempt=${attempt} />`)}
      </ul>
    <//>`;
}
