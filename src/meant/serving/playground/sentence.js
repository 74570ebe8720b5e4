// One sentence and its answer. An answer is shown only while it answers what is on the page.

import { readControls, sayStatus } from "./controls.js";
import { $ } from "./elements.js";
import { hideResult, markStale, showNoResult, showResult } from "./result.js";
import { Unreachable, call, model, refreshModel } from "./server.js";

const MILLISECONDS = { typing: 80, stale: 500, retry: 2000 };

let heard = null; // The last recording, for as long as its text stands unedited.
let latest = 0; // The number of the newest change to the page. Answers to older ones are dropped.
let nextUpdate, staleLimit;

async function parse(text) {
  if (!model || !text) await refreshModel();
  if (!text) return null;
  const request = { ...(heard ? { hypotheses: heard.hypotheses } : { text }), ...readControls() };
  try {
    return [request, await call("v1/parse", request)];
  } catch (error) {
    if (!(error instanceof Unreachable)) await refreshModel(); // The request may have been for the model before.
    throw error;
  }
}

async function update() {
  const number = latest;
  try {
    const answer = await parse($("text").value);
    if (number !== latest) return;
    if (answer) showResult(...answer, model);
    else showNoResult("Type a sentence to see what the model makes of it.");
    sayStatus("");
  } catch (error) {
    if (number !== latest) return;
    hideResult("No answer.");
    sayStatus(error.message);
    if (error instanceof Unreachable) nextUpdate = setTimeout(update, MILLISECONDS.retry);
  }
  clearTimeout(staleLimit);
}

function leave() {
  latest++;
  [nextUpdate, staleLimit].forEach(clearTimeout);
}

function changed() {
  leave();
  if (heard?.text !== $("text").value) heard = null;
  markStale();
  nextUpdate = setTimeout(update, MILLISECONDS.typing);
  staleLimit = setTimeout(hideResult, MILLISECONDS.stale, "Waiting for the server…");
}

function hear(recording) {
  $("text").value = (heard = recording).text;
  changed();
}

export const sentenceView = { enter: changed, leave, changed, submit: changed, newModel: changed, hear };
