// The Record button, which records, stops and cancels in turn.

import { $, printable } from "./elements.js";
import { call } from "./server.js";

const SECONDS = { least: 0.3, most: 29 };
const CAUSES = {
  NotAllowedError: "The microphone was refused. Allow it for this page in the browser's settings.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Another program may be using it.",
};

let onPress = null;

function stage(label, action, message, isError = false) {
  [$("record").textContent, onPress] = [label, action];
  Object.assign($("listening"), { textContent: printable(message), className: isError ? "error" : "" });
}

/** Settles with the audio, once it is stopped or at the time limit. */
async function record() {
  if (!isSecureContext) throw new Error("Browsers give the microphone only to localhost or over HTTPS.");
  stage("Record", () => {}, "Waiting for the microphone…");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw new Error(CAUSES[error.name] ?? `No microphone: ${error.message}`);
  });
  const recorder = new MediaRecorder(stream);
  const limit = setTimeout(() => recorder.stop(), SECONDS.most * 1000);
  let startedAt = Infinity;
  recorder.onstart = () => (startedAt = performance.now());
  recorder.start();
  stage("Stop", () => recorder.stop(), "Recording…");
  const { data } = await new Promise((resolve) => (recorder.ondataavailable = resolve));
  clearTimeout(limit);
  for (const track of stream.getTracks()) track.stop();
  if (performance.now() - startedAt < SECONDS.least * 1000) throw new Error("The recording was too short. Press Record, speak, and then press Stop.");
  return data;
}

async function transcribe(audio) {
  const [form, cancel] = [new FormData(), new AbortController()];
  form.append("audio", audio, "recording");
  stage("Cancel", () => cancel.abort(), "Transcribing… The first recording loads the recogniser, which takes longer.");
  const { text, hypotheses, ranking } = await call("v1/parse/audio", form, cancel.signal);
  if (!ranking.length) throw new Error("No speech was heard in the recording.");
  return { text, hypotheses };
}

/** `use` gets the `text` and the `hypotheses` of each recording that has speech. */
export function onSpeech(use) {
  $("record").addEventListener("click", async ({ detail: clicks }) => {
    // A double click on Stop must not cancel.
    if (onPress) return clicks > 1 && $("record").textContent === "Cancel" ? null : onPress();
    try {
      use(await transcribe(await record()));
      stage("Record", null, "");
    } catch (error) {
      stage("Record", null, error.message, true);
    }
  });
}
