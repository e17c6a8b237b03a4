// Playing a take or an event again, and deleting a take.
import { get, post } from "./api.js";
import { Dialog, html, Name, useEffect, useState } from "./ui.js";

const REST_SECONDS = 0.5;

// The server sends pictures with their times.
export function Replay({ path }) {
  const [{ picture, error }, show] = useState({});
  useEffect(() => {
    let timer, closed;
    function play(frames, index) {
      if (closed) return;
      const [picture, seconds] = frames[index], next = (index + 1) % frames.length;
      show({ picture });
      timer = setTimeout(play, 1000 * (next ? frames[next][1] - seconds : REST_SECONDS), frames, next);
    }
    get(path).then(({ frames }) => play(frames, 0)).catch(({ message }) => show({ error: message }));
    return () => (closed = true, clearTimeout(timer));
  }, [path]);
  return html`
    <div class="replay">
      ${picture ? html`<img class="mirror" src=${picture} alt="The replay" />` : html`<p>${error ?? "Loading."}</p>`}
    </div>`;
}

export function Confirm({ question, verb, onYes, onNo }) {
  return html`
    <p>${question} This cannot be undone.</p>
    <div class="buttons">
      <button onClick=${onNo}>Keep</button>
      <button class="danger" onClick=${onYes}>${verb}</button>
    </div>`;
}

export function TakeDialog({ take, busy, attempt, onClose }) {
  const [asking, setAsking] = useState(false);
  const remove = () => (onClose(), attempt(() => post("delete", { takes: [take.id] })));
  return html`
    <${Dialog} title=${html`A take of <${Name} of=${take.label} />`} onClose=${onClose}>
      <${Replay} path="takes/${take.id}" />
      ${take.warnings.map((warning) => html`<p class="callout">${warning}</p>`)}
      ${asking
        ? html`<${Confirm} question="Delete this take?" verb="Delete" onYes=${remove} onNo=${() => setAsking(false)} />`
        : html`<button disabled=${busy} onClick=${() => setAsking(true)}>Delete this take</button>`}
    <//>`;
}
