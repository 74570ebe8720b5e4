// Calls to the server, and the model that it has now.

import { $ } from "./elements.js";

const PATIENCE_MILLISECONDS = 15_000;

export class Unreachable extends Error {}

/** As `v1/model` has it. The window gets a `model` event when it changes. */
export let model = null;

/** Gives the reply. `signal` stands in for the usual time limit. */
export async function call(route, body, signal = AbortSignal.timeout(PATIENCE_MILLISECONDS)) {
  const token = $("token").value.trim();
  if (/[^ -~\xa0-\xff]/.test(token)) throw new Error("That token is wrong: it has characters that no token can.");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let response, text;
  try {
    response = await fetch(route, { method: body ? "POST" : "GET", body: body instanceof FormData ? body : JSON.stringify(body), headers, signal });
    text = await response.text();
  } catch (error) {
    if (error.name === "AbortError") throw new Error("Cancelled.");
    const cause = error.name === "TimeoutError" ? `has not answered in ${PATIENCE_MILLISECONDS / 1000} seconds` : "cannot be reached";
    throw new Unreachable(`The server ${cause}. Is \`meant serve\` still running?`);
  }
  if (!response.headers.get("Content-Type")?.includes("json")) throw new Unreachable(`The server answers with status ${response.status}.`);
  if (token === $("token").value.trim()) $("sign-in").hidden = response.status !== 401;
  if (response.status === 401) throw new Error(token ? "That token is wrong." : "Give the token above first.");
  if (!response.ok) throw new Error(JSON.parse(text).error);
  if (model && (response.headers.get("Meant-Model") ?? model.model) !== model.model) await refreshModel();
  return JSON.parse(text);
}

export async function refreshModel() {
  const content = await call("v1/model");
  if (JSON.stringify(content) === JSON.stringify(model)) return;
  model = content;
  dispatchEvent(new Event("model"));
}
