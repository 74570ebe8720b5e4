// From what is typed or said to a request. An answer is shown only while it answers what is on the page.

import { buildControls, readControls } from "./controls.js";
import { $, printable } from "./elements.js";
import { startRecording } from "./microphone.js";
import { markStale, showNoResult, showResult } from "./result.js";

const MILLISECONDS = { typing: 80, stale: 500, retry: 2000, text: 15_000, audio: 300_000 };

let model = null;
let latest = 0; // The number of the newest change to the page. Answers to older ones are dropped.
let recording = null;
let isTranscribing = false;
let nextUpdate, staleLimit;

class Unreachable extends Error {}

function say(message, isError = false) {
  Object.assign($("status"), { textContent: printable(message), className: isError ? "error" : "" });
}

async function call(route, body, patience = MILLISECONDS.text) {
  const token = $("token").value.trim();
  if (/[^ -~\xa0-\xff]/.test(token)) throw new Error("That token is wrong: it has characters that no token can.");
  const options = { method: body ? "POST" : "GET", body, headers: token ? { Authorization: `Bearer ${token}` } : {} };
  let response, text;
  try {
    response = await fetch(route, { ...options, signal: AbortSignal.timeout(patience) });
    text = await response.text();
  } catch (error) {
    const cause = error.name === "TimeoutError" ? `has not answered in ${patience / 1000} seconds` : "cannot be reached";
    throw new Unreachable(`The server ${cause}. Is \`meant serve\` still running?`);
  }
  if (!response.headers.get("Content-Type")?.includes("json")) throw new Unreachable(`The server answers with status ${response.status}.`);
  if (token === $("token").value.trim()) $("sign-in").hidden = response.status !== 401;
  if (response.status === 401) throw new Error(token ? "That token is wrong." : "Give the token above first.");
  if (!response.ok) throw new Error(JSON.parse(text).error);
  return { content: JSON.parse(text), identity: response.headers.get("Meant-Model") };
}

/** Whether the server now has another model than the controls were built for. */
async function refreshModel() {
  const { content } = await call("v1/model");
  if (JSON.stringify(content) === JSON.stringify(model)) return false;
  buildControls((model = content));
  $("record").hidden = !model.audio;
  return true;
}

async function parse(text) {
  if (!model || !text) await refreshModel();
  if (!text) return null;
  const [request, madeFor] = [{ text, ...readControls() }, model];
  try {
    const { content, identity } = await call("v1/parse", JSON.stringify(request));
    if (identity !== model.model) await refreshModel();
    if (model === madeFor) return [request, content];
  } catch (error) {
    if (!(error instanceof Unreachable)) await refreshModel();
    if (model === madeFor) throw error;
  }
  return parse(text); // The request was made for the model before.
}

/** `notice` stays beside the answer. */
async function update(notice = "", isError = false) {
  if (isTranscribing) return;
  const number = ++latest;
  clearTimeout(nextUpdate);
  try {
    const answer = await parse($("text").value);
    if (number !== latest) return;
    if (answer) showResult(...answer, model);
    else showNoResult("Type a sentence to see what the model makes of it.");
    say(recording ? "Recording…" : notice, isError);
  } catch (error) {
    if (number !== latest) return;
    showNoResult("No answer.");
    say(error.message, true);
    if (error instanceof Unreachable) nextUpdate = setTimeout(update, MILLISECONDS.retry);
  }
  clearTimeout(staleLimit);
}

function changed() {
  latest++;
  if (isTranscribing) return;
  markStale();
  [nextUpdate, staleLimit].forEach(clearTimeout);
  nextUpdate = setTimeout(update, MILLISECONDS.typing);
  staleLimit = setTimeout(showNoResult, MILLISECONDS.stale, "Waiting for the server…");
}

function setTranscribing(on) {
  isTranscribing = $("text").readOnly = on;
  $("record").ariaDisabled = on;
}

async function transcribe(audio) {
  const number = ++latest;
  [nextUpdate, staleLimit].forEach(clearTimeout);
  setTranscribing(true);
  showNoResult("Waiting for the transcript…");
  say("Transcribing… The first recording loads the recogniser, which takes longer.");
  let request, answer;
  try {
    const form = new FormData();
    form.append("audio", audio, "recording");
    form.append("request", JSON.stringify((request = readControls())));
    answer = await call("v1/parse/audio", form, MILLISECONDS.audio);
  } finally {
    setTranscribing(false);
  }
  if (!answer.content.ranking.length) return update("No speech was heard in the recording.");
  $("text").value = answer.content.text;
  if (number !== latest || answer.identity !== model.model) return update(); // A control or the model has changed.
  say("");
  showResult(request, answer.content, model);
}

async function toggleRecording() {
  if (recording) return recording.stop();
  if ($("record").ariaDisabled === "true") return;
  try {
    $("record").ariaDisabled = true;
    recording = await startRecording().finally(() => ($("record").ariaDisabled = false));
    $("record").textContent = "Stop";
    say("Recording…");
    const audio = await recording.recorded;
    recording = null;
    $("record").textContent = "Record";
    await transcribe(audio);
  } catch (error) {
    update(error.message, true);
  }
}

for (const form of document.forms) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    changed();
  });
}
document.querySelector("main").addEventListener("input", changed);
$("record").addEventListener("click", toggleRecording);
// The server may have been restarted from another window. Its errors wait for the next request.
addEventListener("focus", () => model && refreshModel().then((isNew) => isNew && changed(), () => {}));
update();
