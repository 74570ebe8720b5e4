// This tab's changes, sent in order. Each has a name, so it is sent again until the server answers.

const MILLISECONDS = { patience: 5000, retry: 1000 };
const MAX_STEPS = 200;

/** The steps that this tab can take back, and the changes on their way. A reload keeps both. */
const { steps, outbox } = JSON.parse(sessionStorage.getItem(location.pathname)) ?? { steps: [], outbox: [] };
let isSending = false;

/** The server's last word. */
export let state = null;
/** Why the changes cannot be sent for now. */
export let stall = null;
/** Set by the page. */
export const handlers = { changed() {}, refused() {} };

export const lastStep = () => steps.at(-1);
export const unsent = () => outbox.filter(({ step }) => step);

/** The numbers of the requests that have an answer, here or on the server. */
export function answered() {
  const numbers = new Set(state.answered);
  for (const { route, step } of unsent()) for (const number of step.numbers) numbers[route === "undo" ? "delete" : "add"](number);
  return numbers;
}

export async function call(route, body) {
  const options = body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  let response, content;
  try {
    response = await fetch(route, { ...options, signal: AbortSignal.timeout(MILLISECONDS.patience) });
    content = await response.json();
  } catch {
    throw new Error("The server does not answer. Is `meant review` still running? This page keeps trying.");
  }
  if (response.status === 403) throw new Error("This page is of an earlier run. Open the address that `meant review` has printed.");
  return content;
}

function changed() {
  sessionStorage.setItem(location.pathname, JSON.stringify({ steps: steps.slice(-MAX_STEPS), outbox }));
  handlers.changed();
}

async function flush() {
  isSending = true;
  while (outbox.length) {
    const change = outbox[0];
    const reply = await call(change.route, change.body).catch((error) => error);
    stall = reply instanceof Error ? reply.message : null;
    if (!stall) {
      state = reply.state ?? state;
      outbox.shift();
      if (reply.error) refuse(change, reply.error);
    }
    changed();
    if (stall) await new Promise((resolve) => setTimeout(resolve, MILLISECONDS.retry));
  }
  isSending = false;
}

function refuse(change, cause) {
  const position = steps.findIndex(({ name }) => name === change.step.name);
  if (position >= 0) steps.splice(position, 1);
  handlers.refused(change, cause);
}

function send(change) {
  outbox.push(change);
  changed();
  if (!isSending) flush();
}

/** `step` has the `numbers` of its requests, and whatever the page needs to name it and to take it back. */
export function take(route, labels, step) {
  steps.push((step = { ...step, name: crypto.randomUUID() }));
  send({ route, step, body: { step: step.name, requests: step.numbers, ...labels } });
}

export function undo() {
  const step = steps.pop();
  send({ route: "undo", step, body: { step: step.name } });
}

export const refresh = () => send({ route: "state" });

addEventListener("beforeunload", (event) => unsent().length && event.preventDefault());
