// The Try tab: each gesture's live score, and the sensitivity that sets its threshold.
import { post } from "./api.js";
import { Card, html, Name, percent, useEffect, useState } from "./ui.js";

// The slider shows 1 - threshold, so that further right fires more easily.
function Sensitivity({ gesture: { name, threshold, own_threshold }, score, attempt }) {
  const [dragged, setDragged] = useState();
  useEffect(() => setDragged(), [threshold]);
  const shown = dragged ?? threshold;
  const thresholdOf = ({ target }) => (100 - target.value) / 100;
  const save = async (to) =>
    (await attempt(() => post("threshold", { gesture: name, threshold: to }))) ?? setDragged();
  return html`
    <li class="gesture">
      <div class="row">
        <strong class="grow"><${Name} of=${name} /></strong>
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

export function TryTab({ live, state, attempt }) {
  const scores = new Map(live.scores);
  return html`
    <${Card} title="Gestures" hint="Each fires when its bar passes the mark.">
      <ul class="rows">
        ${state.gestures.map((gesture) => html`
          <${Sensitivity} key=${gesture.name} gesture=${gesture} score=${scores.get(gesture.name) ?? 0} attempt=${attempt} />`)}
      </ul>
    <//>`;
}
