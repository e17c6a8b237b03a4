// The Teach tab: making a model, its honest score, and the way back.
import { post } from "./api.js";
import { TakeDialog } from "./replay.js";
import { Card, counted, html, Name, NONE, percent, useState } from "./ui.js";

function Doubts({ report, ...shared }) {
  const [open, setOpen] = useState();
  const doubts = [
    ...report.collisions.map((one) => [one, html`also fires the bundled <${Name} of=${one.bundled} />`]),
    ...report.missed.map((one) => [one, html`gave <bdi>${one.fired.join(", ") || "no event"}</bdi>`]),
  ];
  return doubts.length > 0 && html`
    <${Card} title="Takes to look at" hint="Delete any that is not the gesture, and teach again.">
      <ul class="rows">
        ${doubts.map(([{ take: id, gesture }, outcome]) => {
          const take = shared.state.takes.find((one) => one.id === id);
          return html`
            <li class="row">
              <span class="grow">A take of <${Name} of=${gesture} /> ${outcome}.</span>
              ${take && html`<button class="link" onClick=${() => setOpen(take)}>Replay</button>`}
            </li>`;
        })}
      </ul>
      ${open && html`<${TakeDialog} take=${open} ...${shared} onClose=${() => setOpen()} />`}
    <//>`;
}

function Score({ report }) {
  const advice = [...report.advice, ...report.skipped].map((text) => html`<p class="callout">${text}</p>`);
  if (!report.takes) return html`<${Card} title="The room">${advice}<//>`;
  const [low, high] = report.interval.map(percent);
  const quiet = report.none_minutes > 0
    ? `It fired ${counted(report.false_events, "time")} in ${report.none_minutes.toFixed(1)} minutes of ordinary activity.`
    : "";
  return html`
    <${Card} title="Score">
      <p class="score"><strong>${report.right} of ${report.takes}</strong> takes were right</p>
      <p class="hint">
        Each was judged without being learnt from. Expect ${low} to ${high} for ${report.audience}. ${quiet}
      </p>
      <ul class="rows">
        ${Object.entries(report.gestures).map(([name, { right, takes, needs_more_takes }]) => html`
          <li class="row">
            <span class="grow"><${Name} of=${name} /></span>
            ${needs_more_takes && html`<a class="tag" href="#record">needs more takes</a>`}
            <span class="count">${right} of ${takes}</span>
          </li>`)}
      </ul>
      ${advice}
      <a class="button" href="#try">Try it</a>
    <//>`;
}

export function TeachTab(shared) {
  const { live, state, busy, attempt } = shared;
  const { report, takes, untaught } = state;
  // Outputs that are already set up, waking and the slider may depend on the bundled gestures.
  const needed = state.outputs.length > 0 || state.gestures.some(({ fires }) => !fires);
  const [keep, setKeep] = useState(report?.takes ? report.keep_bundled : needed);
  const labels = takes.map((take) => take.label).filter((label) => label !== NONE);
  const hint = labels.length
    ? `You have ${counted(labels.length, "take")} of ${counted(new Set(labels).size, "gesture")}. `
      + (untaught ? "The model is not up to date with them." : "The model is up to date.")
    : "Record some takes of a gesture first. From the room alone, it can only make the bundled ones stricter.";
  return html`
    <${Card} title="Teach" hint=${hint}>
      ${labels.length > 0 && html`
        <label class="option">
          <input type="checkbox" checked=${keep} onChange=${({ target }) => setKeep(target.checked)} />
          <span>Keep the bundled gestures<small>Yours must then be unlike a swipe or a wave.</small></span>
        </label>`}
      <button class=${untaught ? "primary" : ""} disabled=${busy || !takes.length}
        onClick=${() => attempt(() => post("teach", { keep_bundled: keep || !labels.length }))}>
        ${busy && live.job.kind === "teach" ? `Teaching, ${percent(live.job.share)}` : "Teach"}
      </button>
    <//>
    ${report && html`<${Score} report=${report} /><${Doubts} report=${report} ...${shared} />`}
    <${Card} title="Model" hint="It is using ${state.model}.">
      ${state.previous && html`
        <button disabled=${busy} onClick=${() => attempt(() => post("back"))}>Go back to ${state.previous}</button>`}
    <//>`;
}
