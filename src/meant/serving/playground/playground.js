// The page as a whole: its model, and which of its two views gets what is typed or said.

import { buildControls, sayStatus } from "./controls.js";
import { conversationView } from "./conversation.js";
import { $, printable } from "./elements.js";
import { onSpeech } from "./microphone.js";
import { sentenceView } from "./sentence.js";
import { model, refreshModel } from "./server.js";

const WATCH_MILLISECONDS = 3000;

let view = sentenceView;

function showView(isCall) {
  view.leave?.();
  view = isCall ? conversationView : sentenceView;
  [$("as-call").ariaPressed, $("as-sentence").ariaPressed] = [isCall, !isCall];
  document.body.className = isCall ? "call" : "single";
  sayStatus("");
  view.enter();
}

addEventListener("model", () => {
  buildControls(model);
  $("model").textContent = printable(`${model.name}, version ${model.model.slice(0, 8)}`);
  document.title = printable(`${model.name} · meant playground`);
  $("record").disabled = !model.audio;
  $("no-audio").textContent = model.no_audio ?? "";
  $("views").hidden = !model.dialogue;
  if (view === conversationView && !model.dialogue) showView(false);
  else view.newModel();
});

$("as-call").addEventListener("click", () => showView(true));
$("as-sentence").addEventListener("click", () => showView(false));
for (const [form, act] of [["ask", () => view.submit()], ["sign-in", () => view.enter()]]) {
  $(form).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}
document.querySelector("main").addEventListener("input", () => view.changed?.());
onSpeech((recording) => view.hear(recording));

// The server may take up another model at any time. Its errors wait for the next request.
const watch = () => model && !document.hidden && refreshModel().catch(() => {});
setInterval(watch, WATCH_MILLISECONDS);
addEventListener("focus", watch);
view.enter();
