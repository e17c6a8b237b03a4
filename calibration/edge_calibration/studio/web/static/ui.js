// The library, and the parts that every tab uses. Preact sets text as text, never as markup.
import { useEffect, useRef, useState } from "./vendor/hooks.js";
import htm from "./vendor/htm.js";
import { h, render } from "./vendor/preact.js";

export { render, useEffect, useRef, useState };
export const html = htm.bind(h);
export const NONE = "none";

export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const toward = (share, less, more) => `${Math.abs(share).toFixed(2)} ${share < 0 ? less : more}`;
export const controlText = (value) => Array.isArray(value)
  ? `${toward(value[0], "left", "right")}, ${toward(value[1], "up", "down")}` : `${value.toFixed(2)} turns`;

// A name may be in any script, so it must not reorder the words around it.
export const Name = ({ of }) => html`<bdi>${of === NONE ? "the room" : of}</bdi>`;

const ICONS = {
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  record: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  teach: "M2 9l10-5 10 5-10 5zM6 11.5V17c3 3 9 3 12 0v-5.5",
  try: "M13 2L4 14h7l-1 8 9-12h-7z",
  outputs: "M21 3L3 10l7 4 4 7zM21 3L10 14",
  good: "M5 12.5l4.5 4.5L19 7",
  warn: "M12 6v8M12 18v.1",
  unknown: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.1",
  close: "M6 6l12 12M18 6L6 18",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const Card = ({ title, hint, aside, children, ...rest }) => html`
  <section class="card" ...${rest}>
    ${title && html`<header><h2>${title}</h2>${aside}</header>`}
    ${hint && html`<p class="hint">${hint}</p>`}
    ${children}
  </section>`;

export const Check = ({ state, title, children }) => html`
  <li class="check">
    <span class="badge ${state}"><${Icon} name=${state} /></span>
    <div><strong>${title}</strong><p class="hint">${children}</p></div>
  </li>`;

export function Dialog({ title, onClose, children }) {
  const dialog = useRef();
  useEffect(() => dialog.current.showModal(), []);
  const closeOnBackdrop = (event) => event.target === dialog.current && onClose();
  return html`
    <dialog ref=${dialog} onClose=${onClose} onClick=${closeOnBackdrop}>
      <div class="sheet">
        <header>
          <h2>${title}</h2>
          <button class="plain" aria-label="Close" onClick=${onClose}><${Icon} name="close" /></button>
        </header>
        ${children}
      </div>
    </dialog>`;
}
