// The latest events, each of which can be saved as what it really was.
import { post } from "./api.js";
import { recordedLabels } from "./record.js";
import { Replay } from "./replay.js";
import { Card, Dialog, html, Name, NONE, useState } from "./ui.js";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

function MarkDialog({ event, onClose, ...shared }) {
  const { person, attempt } = shared;
  const mark = (gesture) => (onClose(), attempt(() => post("mark", { event: event.number, gesture, person })));
  return html`
    <${Dialog} title=${html`It saw <${Name} of=${event.gesture} />. What was it?`} onClose=${onClose}>
      <${Replay} path="events/${event.number}" />
      <div class="chips">
        <button onClick=${() => mark(NONE)}>No gesture</button>
        ${recordedLabels(shared).map((label) => html`
          <button onClick=${() => mark(label)}><${Name} of=${label} /></button>`)}
      </div>
      <p class="hint">Your answer saves these seconds as a take. Then teach again.</p>
    <//>`;
}

export function Events(shared) {
  const { live: { events }, state, busy } = shared;
  const [open, setOpen] = useState();
  const due = state.untaught && events.some((event) => event.marked);
  return html`
    <${Card} title="Events" aria-label="Events" hint=${!events.length && "None yet. Make a gesture."}
      aside=${due && html`<a class="link" href="#teach">Teach again</a>`}>
      <ul class="rows events">
        ${events.map((event) => html`
          <li class="row" key=${event.number}>
            <time class="count">${clock.format(1000 * event.clock_time)}</time>
            <span class="grow"><strong><${Name} of=${event.gesture} /></strong> <span class="count">${event.confidence.toFixed(2)}</span></span>
            ${event.marked
              ? html`<span class="count">was ${event.marked === NONE ? "no gesture" : html`<${Name} of=${event.marked} />`}</span>`
              : event.has_clip && html`<button class="link" disabled=${busy} onClick=${() => setOpen(event)}>Wrong?</button>`}
          </li>`)}
      </ul>
      ${open && html`<${MarkDialog} event=${open} ...${shared} onClose=${() => setOpen()} />`}
    <//>`;
}
