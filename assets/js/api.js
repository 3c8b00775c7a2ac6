// Calls to the server (explorer/view/server.py). A refusal becomes an Error with the server's one-line message.

async function call(path, query, options) {
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error("The server does not answer. Is explorer serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: "The server failed. Its terminal shows why." }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

export const getGreeting = () => call("greeting");
export const getView = (source) => call("view", source);
export const getResult = (source) => call("result", source);
export const getComparison = (sources) =>
  call("comparison", sources.map((source) => ["column", new URLSearchParams(source)]));

/** The browser streams the file from disk. Resolves to its key. */
export const upload = async (file) => (await call("files", { name: file.name }, { method: "PUT", body: file })).key;

const POLL_MILLISECONDS = 250;

/** Resolves to what explorer/view/fixes.py says of the fix, with the `url` of its model. */
export async function makeFix(source, onProgress) {
  const { key } = await call("fixes", source, { method: "POST" });
  for (;;) {
    const { fix, progress } = await call(`fixes/${key}`);
    if (fix) return { ...fix, url: `/api/fixes/${key}/model` };
    onProgress(progress);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

let plotly;

export function loadPlotly() {
  plotly ??= new Promise((resolve, onerror) => {
    const onload = () => resolve(window.Plotly);
    document.head.append(Object.assign(document.createElement("script"), { src: "/plotly.js", onload, onerror }));
  });
  return plotly;
}
