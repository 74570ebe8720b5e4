// Which request is shown, and what the keys and buttons do with it.

import { $, element, percent, printable, quoted, slotLabel } from "./elements.js";
import { showGroups } from "./groups.js";
import * as outbox from "./outbox.js";
import { hasJustMoved, isUnread, noteMove, noteShown } from "./pace.js";
import { pickIntent, pickName } from "./picker.js";
import { markSpan, moveSelection, selectedSpan, showSentence } from "./sentence.js";
import { counted } from "./wording.js";

const KEYS = { enter: "confirm", i: "other", o: "outside", s: "skip", u: "undo", m: "mark", x: "exclude", backspace: "unmark", delete: "unmark", n: "negate", c: "command" };

/** By a request's number, its labels as they were left. */
const drafts = new Map();
let request, labels;

const describe = ({ intents, negated }) => (intents.length ? `${negated ? "not " : ""}${intents.join(", then ")}` : "out of scope");
const say = (message) => ($("notice").textContent = printable(message));
/** Or Enter would press the button that was last clicked. */
const focusRequest = () => $("request").focus({ preventScroll: true });

/** The first command takes the intent, and the others stay. */
const withIntent = (intent) => ({ ...labels, intents: intent === null ? [] : [intent, ...labels.intents.slice(1)] });

function take(route, { intents, ...marks }, step) {
  if (outbox.stall) return say("That was not taken, as earlier answers are still on their way.");
  if (step.request && isUnread()) return say("That was not taken, as this request had only just come up.");
  say("");
  if (step.request) request = null;
  outbox.take(route, intents && { ...marks, intent: intents[0] ?? null, commands: intents.length > 1 ? intents : [] }, step);
  noteMove();
  focusRequest();
}

const excerpt = (text) => ([...text].length > 50 ? `${[...text].slice(0, 47).join("")}…` : text);
const stepFor = (chosen, done) => ({ numbers: [request.number], request, labels: chosen, about: `“${excerpt(request.text)}” ${done}` });
const save = (chosen) => take("answer", chosen, stepFor(chosen.intents.length ? chosen : labels, `as ${describe(chosen)}`));

function saveGroup(requests, intent) {
  if (!requests.length) return say("No request of the group is ticked.");
  const [chosen, numbers] = [{ intents: intent === null ? [] : [intent] }, requests.map(({ number }) => number)];
  if (numbers.includes(request?.number) && !outbox.stall) request = null;
  take("answer", chosen, { numbers, about: `${counted(numbers.length, "request")} as ${describe(chosen)}` });
}

const GROUP_ACTIONS = {
  markOutside: (requests) => saveGroup(requests, null),
  async nameIntent(requests) {
    const intent = await pickIntent([`The intent of ${counted(requests.length, "ticked request")}`], outbox.state.intents);
    if (intent !== undefined) saveGroup(requests, intent);
  },
};

function showLabels() {
  const ranked = ({ intent, confidence }, i) =>
    element("button", { onclick: () => save(withIntent(intent)) }, element("kbd", {}, `${i + 1}`), " ", quoted(describe(withIntent(intent))), " ", element("small", {}, percent(confidence)));
  const remove = (i) => () => {
    labels.intents.splice(i, 1);
    noteMove();
    showLabels();
  };
  const chip = (intent, i) => element("button", { onclick: remove(i), ariaLabel: `Remove the command ${intent}` }, `✕ command ${i + 1}: `, quoted(intent));
  $("commands").replaceChildren(...labels.intents.map(chip).filter(() => labels.intents.length > 1));
  $("ranking").replaceChildren(...request.ranking.map(ranked));
  $("guess").textContent = printable(describe(labels));
  $("negate").ariaPressed = labels.negated;
}

function showRequest(next) {
  request = next;
  if (!drafts.has(request.number)) drafts.set(request.number, structuredClone(request.guess));
  labels = drafts.get(request.number);
  const { intent, slots = [], yes_no: isYesNo } = request.expect ?? {};
  const asked = [...slots, isYesNo && "a yes or no"].filter(Boolean).join(", ");
  const about = [request.count > 1 ? `Said ${counted(request.count, "time")}.` : "Said once.", intent && `The task was ${intent}.`, asked && `The line had asked for ${asked}.`];
  $("about").textContent = printable(about.filter(Boolean).join(" "));
  showSentence(request, labels);
  showLabels();
  noteShown();
  $("about").scrollIntoView({ block: "nearest" });
}

function show() {
  const [{ state, stall }, unsent, last] = [outbox, outbox.unsent(), outbox.lastStep()];
  const unknown = unsent.map(({ route, step }) => (route === "undo" ? `the undo of ${step.about}` : step.about)).join("; ");
  Object.assign($("stall"), { hidden: !stall, textContent: printable(`${stall}${unknown && ` Not known to be saved: ${unknown}.`}`) });
  if (!state) return;

  const answered = outbox.answered();
  // An open picker is about the request that is shown.
  if (request && answered.has(request.number) && !$("picker").open) {
    say(`“${request.text}” has been answered in another tab.`);
    request = null;
  }
  const next = !request && state.waiting.find(({ number }) => !answered.has(number));
  $("request").hidden = !(request || next);
  if (next) showRequest(next);
  $("finished").hidden = answered.size < state.total || unsent.length > 0;
  showGroups(state.groups, answered, GROUP_ACTIONS);

  const saving = unsent.length ? ` Saving ${unsent.length} more…` : "";
  $("progress").textContent = `${counted(state.saved, "example")} in ${printable(state.output)}; ${(state.total - answered.size).toLocaleString("en")} waiting.${saving}`;
  $("undo").disabled = !last;
  $("undone").textContent = printable(last?.about ?? "");
}

/** It stays until it is dismissed, since the user has moved on and may not be looking. */
function showRefusal({ route, step }, cause) {
  const dismiss = element("button", { onclick: () => line.remove() }, "Dismiss");
  const line = element("div", { className: "line" }, element("p", {}, printable(`${route === "undo" ? "Not taken back" : "Not saved"}: ${step.about}: ${cause}.`)), dismiss);
  $("errors").append(line);
  noteMove();
}

async function mark(key) {
  const [span, names] = [selectedSpan(), outbox.state.slots.map(slotLabel)];
  if (!span) return say("Select words first.");
  const name = await pickName([key === "slots" ? "The slot of “" : "The slot that rules out “", quoted(span.text), "”"], names);
  if (name) markSpan(span, outbox.state.slots[names.indexOf(name)] ?? { name }, key);
  focusRequest();
}

const ACTIONS = {
  confirm: () => save(labels),
  outside: () => save(withIntent(null)),
  skip: () => take("skip", {}, stepFor(labels, "skipped")),
  mark: () => mark("slots"),
  exclude: () => mark("excluded"),
  unmark: () => (selectedSpan() ? markSpan(selectedSpan(), null) : say("Select words first.")),
  negate() {
    labels.negated = !labels.negated;
    showLabels();
  },
  async other() {
    const intent = await pickIntent(["The intent of “", quoted(request.text), "”"], outbox.state.intents);
    if (intent !== undefined) save(withIntent(intent));
  },
  async command() {
    const intent = await pickName([`The intent of command ${labels.intents.length + 1} in “`, quoted(request.text), "”"], outbox.state.intents);
    if (intent) labels.intents.push(intent);
    showLabels();
    focusRequest();
  },
  undo() {
    const step = outbox.lastStep();
    outbox.undo();
    if (step.request) {
      drafts.set(step.request.number, structuredClone(step.labels));
      $("request").hidden = false;
      showRequest(step.request);
    }
    say(`Took back ${step.about}.`);
    noteMove();
    focusRequest();
  },
};
for (const [id, action] of Object.entries(ACTIONS)) $(id).addEventListener("click", action);
$("request").addEventListener("click", ({ detail: clicks }) => clicks && !$("picker").open && focusRequest());

function dropHastyClick(event) {
  if (!event.detail || !event.target.closest("button, label, summary") || !(hasJustMoved() || event.detail > 1)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!$("picker").open) say("A second tap came too soon, and was not taken.");
}
document.addEventListener("click", dropHastyClick, { capture: true });

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if ($("picker").open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "enter" && event.target.closest("button, summary, input")) return;
  const step = { arrowleft: -1, arrowright: 1 }[key];
  const button = Object.hasOwn(KEYS, key) ? $(KEYS[key]) : /^[1-9]$/.test(key) && $("ranking").children[key - 1];
  if (!step && !button) return;
  event.preventDefault();
  if (key === "u" && button.disabled) say("This tab has nothing to take back.");
  else if (key !== "u" && !request) say("No request is shown.");
  else if (step) moveSelection(step, event.shiftKey);
  else if (!event.repeat) button.click(); // A key that is held down answers once.
});

Object.assign(outbox.handlers, { changed: show, refused: showRefusal });
addEventListener("focus", outbox.refresh); // Another tab may have gone on.
outbox.refresh();
