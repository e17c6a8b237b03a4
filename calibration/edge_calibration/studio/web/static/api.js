// The studio's server: requests, and the state that the page follows.
import { useEffect, useState } from "./ui.js";

const POLL_MS = 70, RETRY_MS = 1000;

async function request(path, options) {
  let response;
  try {
    // Under the page's own policy, some browsers would send "null" as the origin.
    response = await fetch(`api/${path}`, { referrerPolicy: "same-origin", ...options });
  } catch {
    throw new Error("The studio is not answering. Check that it is still running.");
  }
  if (response.status === 403) {
    throw new Error("The studio has started again. Open the new link from its terminal.");
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? `The studio answered ${response.status}.`);
  return reply;
}

export const get = (path) => request(path);

export const post = (path, fields = {}) => request(path, {
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(fields),
});

export async function upload(file, partBytes, onShare) {
  for (let offset = 0; offset === 0 || offset < file.size; offset += partBytes) {
    onShare(offset / (file.size || 1));
    const body = file.slice(offset, offset + partBytes);
    await request(`upload?offset=${offset}&size=${file.size}`, { method: "PUT", body });
  }
}

// `live` comes many times a second, and `state` whenever its revision changes.
export function useStudio() {
  const [studio, setStudio] = useState({});
  useEffect(() => {
    let revision, state;
    async function poll() {
      let pause = POLL_MS;
      try {
        if (!document.hidden) {
          const live = await get("live");
          if (live.revision !== revision) [state, revision] = [await get("state"), live.revision];
          setStudio((before) => ({ live: { picture: before.live?.picture, ...live }, state }));
        }
      } catch (error) {
        setStudio((before) => ({ ...before, offline: error.message }));
        pause = RETRY_MS;
      }
      setTimeout(poll, pause);
    }
    poll();
  }, []);
  return studio;
}
