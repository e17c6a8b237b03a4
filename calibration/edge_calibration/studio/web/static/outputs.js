// The Outputs tab: where each gesture goes, and how to run this without the page.
import { post } from "./api.js";
import { Card, Check, html, Name, sentence, useState } from "./ui.js";

const KINDS = { mqtt: "MQTT broker", webhook: "Webhook", command: "Command" };

// Two commands often run one program, and their arguments are not shown.
function titled(outputs) {
  return outputs.map((output) => {
    const namesakes = outputs.filter(({ name }) => name === output.name);
    return namesakes.length > 1 ? `${output.name} (${namesakes.indexOf(output) + 1})` : output.name;
  });
}

function Routes({ gesture: { name, routes }, titles, attempt }) {
  const [outcomes, setOutcomes] = useState([]);
  const route = (output) => attempt(() => post("route", { gesture: name, output, on: !routes[output] }));
  async function test() {
    setOutcomes();
    setOutcomes((await attempt(() => post("test", { gesture: name })))?.outcomes ?? []);
  }
  return html`
    <li class="gesture" aria-label=${name}>
      <div class="row">
        <strong class="grow"><${Name} of=${name} /></strong>
        <button class="link" disabled=${!outcomes || !routes.includes(true)} onClick=${test}>Test</button>
      </div>
      <div class="chips">
        ${titles.map((title, output) => html`
          <button aria-pressed=${routes[output]} onClick=${() => route(output)}>${title}</button>`)}
      </div>
      ${outcomes?.map(([output, trouble]) => html`
        <p class=${trouble ? "callout" : "hint"} role="status">${trouble ? `${output}: ${trouble}` : `Sent to ${output}.`}</p>`)}
    </li>`;
}

export function OutputsTab({ live, state, attempt }) {
  const { outputs, gestures, run, unsaved } = state;
  const titles = titled(outputs);
  return html`
    <${Card} title="Outputs" hint=${!outputs.length && `Events go only to the terminal. Add [mqtt], [[webhook]]
      or [[command]] to ${state.settings}, and start the studio again. This page cannot add one.`}>
      <ul>
        ${outputs.map(({ kind }, index) => {
          const trouble = live.troubles[index];
          return html`
            <${Check} title=${titles[index]} state=${trouble ? "warn" : "good"}>
              ${KINDS[kind]}. ${trouble ? sentence(trouble) : kind === "mqtt" && "It is connected."}
            <//>`;
        })}
      </ul>
    <//>
    ${outputs.length > 0 && html`
      <${Card} title="Where each gesture goes" hint="Tap an output to turn it on or off. Test acts as the gesture would.">
        <ul class="rows">
          ${gestures.filter(({ fires }) => fires).map((gesture) => html`
            <${Routes} key=${gesture.name} ...${{ gesture, titles, attempt }} />`)}
        </ul>
      <//>`}
    ${run && html`
      <${Card} title="Run it without this page" hint="Stop the studio, and start:">
        <code>${run}</code>
        ${unsaved.length > 0 && html`
          <p class="callout">
            The file does not hold what flags or variables gave for ${unsaved.join(", ")}. Give those
            again, or add them to the file.
          </p>`}
      <//>`}`;
}
