// Labels and sentences reach the page only as text nodes.

const MOST_SECONDS = 29;
const REASONS = {
  accept: "Sure enough to act on.",
  confirm: "Ask the speaker first: the intent or a slot is in doubt.",
  reject: "No intent is likely enough.",
};

const $ = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const fields = new Map(); // A profile field's name, and what reads its controls.
let recording = null;
let latest = 0;
let timer;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function say(message, isError = false) {
  Object.assign($("status"), { textContent: message, className: isError ? "error" : "" });
}

async function call(route, body) {
  const headers = $("token").value ? { Authorization: `Bearer ${$("token").value}` } : {};
  const response = await fetch(route, { method: body ? "POST" : "GET", body, headers });
  $("sign-in").hidden = response.status !== 401;
  const content = await response.json();
  if (!response.ok) throw new Error(content.error);
  return content;
}

/** The browser's time with its offset, from which dates are counted. */
function now() {
  const ahead = -new Date().getTimezoneOffset();
  const local = new Date(Date.now() + ahead * 60_000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(ahead) * 60_000).toISOString().slice(11, 16);
  return `${local}${ahead < 0 ? "-" : "+"}${offset}`;
}

function context() {
  const known = [...fields].map(([name, read]) => [name, read()]).filter(([, value]) => value !== null);
  return { profile: Object.fromEntries(known), now: now() };
}

function optionControls(field) {
  const sliders = field.options.map(() => element("input", { type: "range", min: 0, max: 100, step: 5, value: 0 }));
  const labels = sliders.map((slider, i) => {
    const shown = element("span", {}, "0%");
    slider.addEventListener("input", () => (shown.textContent = `${slider.value}%`));
    slider.ariaLabel = field.options[i];
    return element("label", {}, element("bdi", {}, field.options[i]), slider, shown);
  });
  const read = () => {
    const weights = sliders.map((slider, i) => [field.options[i], slider.value / 100]).filter(([, w]) => w);
    return weights.length ? Object.fromEntries(weights) : null;
  };
  return [element("div", { className: "weights" }, ...labels), read];
}

function booleanControls(field) {
  const choices = [["not known", "null"], ["yes", "true"], ["no", "false"]];
  const select = element("select", { ariaLabel: field.name }, ...choices.map((choice) => new Option(...choice)));
  return [select, () => JSON.parse(select.value)];
}

function numberControls(field) {
  const isList = field.kind === "vector";
  const kind = isList ? { placeholder: `${field.length} numbers, with commas` } : { type: "number", step: "any" };
  const input = element("input", { ariaLabel: field.name, placeholder: "not known", ...kind });
  const value = () => (isList ? input.value.split(",").map(Number) : Number(input.value));
  return [input, () => (input.value.trim() ? value() : null)];
}

function show(request, result) {
  $("empty").hidden = true;
  $("result").hidden = false;
  $("intent").textContent = result.intent ?? "no intent";
  Object.assign($("decision"), { textContent: result.decision, className: result.decision });
  $("reason").textContent = [result.ranking.length ? REASONS[result.decision] : "No words.", ...(result.warnings ?? [])].join(" ");

  const characters = [...result.text]; // Offsets count code points.
  const label = (slot) => [slot.name, slot.role, slot.group].filter(Boolean).join(", ");
  const marked = result.slots.flatMap((slot, i) => [
    characters.slice(result.slots[i - 1]?.end ?? 0, slot.start).join(""),
    element("mark", {}, slot.text, element("small", {}, label(slot))),
  ]);
  $("sentence").replaceChildren(...marked, characters.slice(result.slots.at(-1)?.end ?? 0).join(""));

  const ranked = ({ intent, confidence }) =>
    element("li", {}, element("bdi", {}, intent), element("progress", { value: confidence, ariaHidden: "true" }), element("span", {}, percent(confidence)));
  $("ranking").replaceChildren(...result.ranking.map(ranked));

  const cells = (slot) => [label(slot), slot.text, JSON.stringify(slot.value), percent(slot.confidence)];
  const row = (slot) => element("tr", {}, ...cells(slot).map((cell) => element("td", {}, cell)));
  $("slots").hidden = !result.slots.length;
  $("slots").tBodies[0].replaceChildren(...result.slots.map(row));
  $("json").textContent = [request, result].map((part) => JSON.stringify(part, null, 2)).join("\n\n");
}

/** An answer is dropped if a later request has been sent. */
async function ask(route, request, body) {
  const number = ++latest;
  try {
    const result = await call(route, body);
    if (number !== latest) return;
    say("");
    $("text").value = request.text === undefined ? result.text : $("text").value;
    show(request, result);
  } catch (error) {
    if (number !== latest) return;
    $("result").hidden = true;
    say(error.message, true);
  }
}

function parseText() {
  const request = { text: $("text").value, ...context() };
  if (request.text || !$("result").hidden) ask("v1/parse", request, JSON.stringify(request));
}

async function toggleRecording() {
  if (recording) return recording.stop();
  $("record").disabled = true;
  try {
    recording = new MediaRecorder(await navigator.mediaDevices.getUserMedia({ audio: true }));
  } catch (error) {
    return say(`No microphone. Browsers give one only to localhost or over HTTPS. (${error.message})`, true);
  } finally {
    $("record").disabled = false;
    $("record").focus();
  }
  const limit = setTimeout(() => recording.stop(), MOST_SECONDS * 1000);
  recording.addEventListener("dataavailable", ({ data }) => {
    clearTimeout(limit);
    for (const track of recording.stream.getTracks()) track.stop();
    recording = null;
    $("record").textContent = "Record";
    say("Transcribing… The first recording loads the recogniser, which takes longer.");
    const [request, form] = [context(), new FormData()];
    form.append("audio", data, "recording");
    form.append("request", JSON.stringify(request));
    ask("v1/parse/audio", request, form);
  });
  recording.start();
  $("record").textContent = "Stop";
  say("Recording…");
}

async function start() {
  let model;
  try {
    model = await call("v1/model");
  } catch (error) {
    return say($("sign-in").hidden || $("token").value ? error.message : "", true);
  }
  say("");
  $("known-intents").textContent = model.intents.join(", ");
  $("known-slots").textContent = model.slots.join(", ") || "None.";
  $("record").hidden = !model.audio;
  $("profile").hidden = !model.profile.length;
  for (const field of model.profile.filter(({ name }) => !fields.has(name))) {
    const [controls, read] = ({ options: optionControls, boolean: booleanControls }[field.kind] ?? numberControls)(field);
    fields.set(field.name, read);
    $("profile").append(element("fieldset", {}, element("legend", {}, field.name), controls));
  }
  parseText();
}

for (const [id, action] of [["ask", parseText], ["sign-in", start]]) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
document.querySelector("main").addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(parseText, 80);
});
$("record").addEventListener("click", toggleRecording);
start();
