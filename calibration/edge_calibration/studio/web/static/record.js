// The Record tab: naming gestures, and making and removing their takes.
import { post, upload } from "./api.js";
import { Confirm, TakeDialog } from "./replay.js";
import { Card, counted, Dialog, html, Icon, Name, NONE, percent, useState } from "./ui.js";

const TAKE_COUNTS = [1, 3, 5, 10], ROOM_MINUTES = [1, 2, 5, 10];
const MOST_SHOWN = 20;

function Posters({ takes, ...shared }) {
  const [open, setOpen] = useState();
  const [all, setAll] = useState(false);
  const hidden = all ? 0 : Math.max(takes.length - MOST_SHOWN, 0);
  return takes.length > 0 && html`
    <div class="posters">
      ${takes.slice(hidden).map((take, index) => html`
        <button key=${take.id} aria-label="Replay take ${hidden + index + 1}" onClick=${() => setOpen(take)}>
          <img class="mirror" loading="lazy" src="api/takes/${take.id}/poster" alt="" />
          ${take.warnings.length > 0 && html`<span class="badge warn"><${Icon} name="warn" /></span>`}
        </button>`)}
    </div>
    ${hidden > 0 && html`<button class="link" onClick=${() => setAll(true)}>Show ${hidden} more</button>`}
    ${open && html`<${TakeDialog} take=${open} ...${shared} onClose=${() => setOpen()} />`}`;
}

function ImportDialog({ label, state, person, attempt, onClose }) {
  const [mirror, setMirror] = useState(false);
  const [share, setShare] = useState();
  async function send({ target: { files: [file] } }) {
    if (!file) return;
    await attempt(async () => {
      await upload(file, state.upload.part_bytes, setShare);
      await post("import", { gesture: label, mirror, person });
    });
    onClose();
  }
  const advice = label === NONE
    ? "Film ordinary life, with no gestures."
    : "Film the gesture several times, and keep still for a second in between. It is cut into takes.";
  return html`
    <${Dialog} title=${html`Import a video of <${Name} of=${label} />`} onClose=${onClose}>
      <p>${advice} Prop the phone up, since a moving picture hides the motion.</p>
      <label class="option">
        <input type="checkbox" checked=${mirror} onChange=${({ target }) => setMirror(target.checked)} />
        <span>The video is mirrored<small>Some selfie cameras do this. Writing then reads backwards.</small></span>
      </label>
      ${share === undefined
        ? html`<label class="button primary">Choose a video<input class="unseen" type="file" accept="video/*" onChange=${send} /></label>`
        : html`<button disabled>Sending, ${percent(share)}</button>`}
      <p class="hint">It may be up to ${state.upload.largest_bytes / 1e9} GB and 10 minutes.</p>
    <//>`;
}

// `start` is given the chosen one of `amounts`.
function LabelCard({ label, title, hint, verb, amounts, usual, unit, start, onDeleted, ...shared }) {
  const { state, busy, attempt } = shared;
  const [amount, setAmount] = useState(usual);
  const [dialog, setDialog] = useState();
  const close = () => setDialog();
  const takes = state.takes.filter((take) => take.label === label);
  const count = counted(takes.length, label === NONE ? "clip" : "take");
  const removeAll = () => attempt(async () => {
    close();
    await post("delete", { takes: takes.map((take) => take.id) });
    onDeleted?.();
  });
  const aside = html`
    <span class="count">${count}</span>
    ${(onDeleted || takes.length > 0) && html`
      <button class="plain" aria-label="Delete all" disabled=${busy}
        onClick=${() => (takes.length ? setDialog("delete") : onDeleted())}><${Icon} name="delete" /></button>`}`;
  return html`
    <${Card} title=${title} hint=${hint} aside=${aside} aria-label=${label}>
      <${Posters} takes=${takes} ...${shared} />
      <div class="buttons">
        <button class=${takes.length || label === NONE ? "" : "primary"} disabled=${busy}
          onClick=${() => attempt(() => start(amount))}>${verb}</button>
        <select aria-label="How much" value=${amount} onChange=${({ target }) => setAmount(+target.value)}>
          ${amounts.map((one) => html`<option value=${one}>${unit(one)}</option>`)}
        </select>
        <button disabled=${busy} onClick=${() => setDialog("import")}>Import</button>
      </div>
      ${dialog === "import" && html`<${ImportDialog} label=${label} ...${shared} onClose=${close} />`}
      ${dialog === "delete" && html`
        <${Dialog} title=${html`Delete <${Name} of=${label} />`} onClose=${close}>
          <${Confirm} question="Delete its ${count}?" verb="Delete" onYes=${removeAll} onNo=${close} />
        <//>`}
    <//>`;
}

// A gesture that has no takes yet is a draft, which only the page knows of.
export function recordedLabels({ state, drafts }) {
  const labels = [...drafts, ...state.takes.map((take) => take.label)];
  return [...new Set(labels)].filter((label) => label !== NONE);
}

export function RecordTab({ setDrafts, setPerson, ...shared }) {
  const { state, drafts, person, attempt } = shared;
  const labels = recordedLabels(shared);
  function add(event) {
    event.preventDefault();
    const form = event.target;
    attempt(async () => {
      const { gesture } = await post("name", { gesture: form.elements.gesture.value });
      if (gesture === NONE) throw new Error("none means no gesture. Choose another name.");
      setDrafts([gesture, ...drafts]);
      form.reset();
      document.activeElement.blur();
    });
  }
  return html`
    <${Card} title="Name a gesture"
      hint=${!labels.length && "Choose a clear motion, such as a circle or a clap, and record ten takes."}>
      <form class="buttons" onSubmit=${add}>
        <input name="gesture" aria-label="The gesture's name" placeholder="circle" dir="auto" required
          autocomplete="off" autocapitalize="none" />
        <button class="fixed ${labels.length ? "" : "primary"}">Add</button>
      </form>
    <//>
    ${labels.map((label) => html`
      <${LabelCard} key=${label} label=${label} title=${html`<${Name} of=${label} />`} ...${shared}
        hint=${!state.takes.some((take) => take.label === label)
          && "After each Go, make it once and keep still. Vary your speed, place and hand."}
        verb="Record" amounts=${TAKE_COUNTS} usual=${10} unit=${(count) => counted(count, "take")}
        start=${(takes) => post("record", { gesture: label, takes, person })}
        onDeleted=${() => setDrafts(drafts.filter((draft) => draft !== label))} />`)}
    <${LabelCard} label=${NONE} title="The room" ...${shared}
      hint="Record ordinary life, so that it learns what to ignore: talk, drink, walk past."
      verb="Learn the room" amounts=${ROOM_MINUTES} usual=${2} unit=${(minutes) => `${minutes} min`}
      start=${(minutes) => post("room", { seconds: 60 * minutes, person })} />
    <${Card} title="Who is recording?" hint="With three people or more, the score is for a stranger.">
      <input aria-label="Who is recording" dir="auto" placeholder=${state.person} value=${person}
        onInput=${({ target }) => setPerson(target.value)} />
    <//>
    ${state.untaught && html`<a class="button primary" href="#teach">Next: teach</a>`}`;
}
