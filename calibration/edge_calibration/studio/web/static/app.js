// The page: the picture, and one tab beside or below it.
import { useStudio } from "./api.js";
import { CameraTab } from "./camera.js";
import { Events } from "./events.js";
import { OutputsTab } from "./outputs.js";
import { RecordTab } from "./record.js";
import { Stage } from "./stage.js";
import { TeachTab } from "./teach.js";
import { TryTab } from "./try.js";
import { html, Icon, render, sentence, useEffect, useRef, useState } from "./ui.js";

const TABS = {
  camera: ["Camera", CameraTab],
  record: ["Record", RecordTab],
  teach: ["Teach", TeachTab],
  try: ["Try", TryTab],
  outputs: ["Outputs", OutputsTab],
};
const NOTICE_MS = 5000;
const wide = matchMedia("(min-width: 56rem)");

function useTab() {
  const named = () => Object.keys(TABS).find((name) => location.hash === `#${name}`) ?? "camera";
  const [tab, setTab] = useState(named);
  useEffect(() => addEventListener("hashchange", () => (setTab(named()), scrollTo(0, 0))), []);
  return tab;
}

// An error stays until it is dismissed. A job that ended before the page opened is not news.
function useNotice(job) {
  const [notice, setNotice] = useState();
  const ended = job === undefined ? undefined : job && !job.running && job.id;
  const before = useRef();
  useEffect(() => {
    if (ended && before.current !== undefined) {
      setNotice({ text: job.error || job.message, bad: Boolean(job.error) });
    }
    before.current = ended;
  }, [ended]);
  useEffect(() => {
    const timer = notice && !notice.bad && setTimeout(setNotice, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return [notice, setNotice];
}

function Pills({ live, state }) {
  const broker = state.outputs.findIndex((output) => output.kind === "mqtt");
  const pill = (name, trouble) => html`
    <span class="pill ${trouble ? "bad" : "good"}">${name}${trouble && " is away"}</span>`;
  return html`
    <div class="pills">
      ${pill("Camera", live.camera.trouble)}
      ${broker >= 0 && pill("Broker", live.troubles[broker])}
    </div>`;
}

function App() {
  const { live, state, offline } = useStudio();
  const tab = useTab();
  const [notice, setNotice] = useNotice(live?.job);
  const [drawing, setDrawing] = useState();
  const [drafts, setDrafts] = useState([]);
  const [person, setPerson] = useState("");
  if (!live) return html`<p class="waiting" role="status">${offline ?? "Connecting."}</p>`;

  // Shows why `action` failed, if it does.
  async function attempt(action) {
    setNotice();
    try {
      return await action();
    } catch (error) {
      setNotice({ text: error.message, bad: true });
    }
  }

  const busy = Boolean(live.job?.running);
  const shared = { live, state, busy, attempt, person, drafts };
  const [, Tab] = TABS[tab];
  return html`
    <header class="top">
      <h1>edge-gesture <span>studio</span></h1>
      ${!offline && html`<${Pills} ...${shared} />`}
    </header>
    <main>
      <div class="side">
        <${Stage} ...${shared} offline=${offline} showsAreas=${tab === "camera"}
          drawing=${tab === "camera" && drawing} setDrawing=${setDrawing} />
        ${wide.matches && html`<${Events} ...${shared} />`}
      </div>
      <div class="panel">
        <nav>
          ${Object.entries(TABS).map(([name, [title]]) => html`
            <a href="#${name}" aria-current=${name === tab ? "page" : undefined}
              class=${name === "teach" && state.untaught ? "due" : ""}>
              <${Icon} name=${name} />${title}
            </a>`)}
        </nav>
        ${tab === "try" && !wide.matches && html`<${Events} ...${shared} />`}
        <${Tab} ...${shared} ...${{ drawing, setDrawing, setDrafts, setPerson }} />
      </div>
    </main>
    ${notice && html`
      <div class="notice ${notice.bad ? "bad" : ""}" role=${notice.bad ? "alert" : "status"}>
        <p>${sentence(notice.text)}</p>
        <button class="plain" aria-label="Dismiss" onClick=${() => setNotice()}><${Icon} name="close" /></button>
      </div>`}`;
}

render(html`<${App} />`, document.body);
