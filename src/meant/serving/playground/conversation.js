// A call through the server's dialogue. The user speaks as the caller, and after `act` as the program too.

import { readControls, sayStatus } from "./controls.js";
import { $, element, printable, quoted } from "./elements.js";
import { call } from "./server.js";
import { valueText } from "./wording.js";

const DOINGS = { ask: "asks", confirm: "reads back", act: "tells your program to act", handover: "hands over to a person", end: "ends the call" };

let turn = null;
let queue = Promise.resolve(); // An event needs the state that the one before it gave.

function addLine(who, label, words, ...more) {
  const line = element("li", { className: who }, element("small", {}, label), element("div", { dir: "auto" }, printable(words)), ...more);
  $("turns").append(line);
  $("turns").scrollTop = $("turns").scrollHeight;
  return line;
}

function showTurn() {
  const values = Object.entries(turn.values).map(([name, value]) => `${name} = ${valueText(value)}`).join(", ");
  const facts = [turn.intent && `Task: ${turn.intent}`, values].filter(Boolean).join("; ");
  addLine(turn.do === "act" ? "act" : "bot", `The line ${DOINGS[turn.do]}`, turn.say ?? "", facts && element("small", {}, quoted(facts)));
  $("program").hidden = turn.do !== "act";
  $("refusal").hidden = !values;
  $("refused").replaceChildren(...Object.keys(turn.values).map((name) => new Option(printable(name), name)));
  $("turn-json").textContent = printable(JSON.stringify(turn, null, 2));
}

/** What keeps the caller or the program from speaking now. */
function obstacle(who) {
  if (!turn || ["handover", "end"].includes(turn.do)) return "No call is under way. Start a new one.";
  if (who === "caller" && turn.do === "act") return "The line waits for your program. Say whether it has done the task.";
}

/** Settles with whether the line took the event. With none, a call starts. */
function send(who, label, words, event) {
  return (queue = queue.then(async () => {
    const line = event && addLine(who, label, words);
    try {
      if (event && obstacle(who)) throw new Error(obstacle(who));
      const { profile, now } = readControls();
      const isSpeech = !event || event.text || event.hypotheses;
      turn = await call("v1/dialogue", { ...(event && { state: turn.state, ...event }), ...(isSpeech && { profile, now }) });
    } catch (error) {
      line?.remove();
      sayStatus(error.message);
      return false;
    }
    if (!event) $("turns").replaceChildren();
    sayStatus("");
    showTurn();
    return true;
  }));
}

/** Words that were not taken come back, to be sent again. */
async function sendTyped(label, key) {
  const words = $("text").value.trim();
  if (!words) return sayStatus(key === "keys" ? "Type the keys first, such as 4471#." : "Type what the caller says first.");
  $("text").value = "";
  if (!(await send("caller", label, words, { [key]: words }))) $("text").value ||= words;
}

function refuse() {
  const [slot, say, offered] = ["refused", "program-says", "offer"].map((id) => $(id).value.trim());
  const offer = offered && typeof turn.values[slot] === "number" && isFinite(offered) ? Number(offered) : offered;
  return send("program", `Your program refuses ${slot}`, say, { refuse: slot, ...(say && { say }), ...(offered && { offer }) });
}

const ACTIONS = {
  send: () => sendTyped("The caller says", "text"),
  keys: () => sendTyped("The caller presses", "keys"),
  silence: () => send("caller", "The caller is silent", "", { silence: true }),
  restart: () => send(),
  done: () => send("program", "Your program has done it", "", { done: $("program-says").value.trim() }),
  refuse,
};
for (const [id, action] of Object.entries(ACTIONS)) $(id).addEventListener("click", action);

export const conversationView = {
  enter: () => turn || send(),
  submit: ACTIONS.send,
  newModel: () => addLine("program", "The server now has another model", ""),
  hear: ({ text, hypotheses }) => send("caller", "The caller is heard as", text, { hypotheses }),
};
