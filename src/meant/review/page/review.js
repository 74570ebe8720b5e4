import { $, element, percent, printable, quoted, slotLabel } from "./elements.js";
import { pickName } from "./picker.js";
import { markSpan, moveSelection, selectedSpan, showSentence } from "./sentence.js";

const KEYS = { enter: "confirm", i: "other", o: "outside", s: "skip", u: "undo", m: "mark", x: "exclude", backspace: "unmark", delete: "unmark", n: "negate" };
const PATIENCE_MILLISECONDS = 15_000;

let state, labels;
let isBusy = false;

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const named = (requests) => requests.map(({ number, text }) => [number, text]);
const describe = ({ intent, commands = [], negated }) =>
  intent === null ? "out of scope" : `${negated ? "not " : ""}${printable(commands.join(", then ") || intent)}`;

/** The page moves on only when the server has the answer on its disk. */
async function call(route, body, done = "") {
  if (isBusy) return;
  isBusy = true;
  try {
    const options = body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
    const response = await fetch(route, { ...options, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) }).catch(() => {
      throw new Error("the server does not answer. Start `meant review` again, and try once more");
    });
    const content = await response.json();
    if (!response.ok) throw new Error(content.error);
    show(content);
    $("last").textContent = done;
    $("error").hidden = true;
  } catch (error) {
    Object.assign($("error"), { hidden: false, textContent: printable(`${body ? "Not saved" : "Not loaded"}: ${error.message}.`) });
    $("error").scrollIntoView({ block: "nearest" });
  } finally {
    isBusy = false;
  }
}

/** Another intent than the guess stands for one command. */
function save(intent) {
  const answer = intent === undefined ? labels : { ...labels, intent, commands: [] };
  call("answer", { requests: named([state.next]), ...answer }, `Saved the last as ${describe(answer)}.`);
}

function showGuess() {
  $("guess").textContent = describe(labels);
  $("negate").ariaPressed = labels.negated;
}

function showRequest(request) {
  labels = structuredClone(request.guess);
  const asked = request.expect && [request.expect.intent, ...request.expect.slots].filter(Boolean).join(", ");
  $("about").replaceChildren(request.count > 1 ? `Said ${counted(request.count, "time")}.` : "Said once.", ...(asked ? [" The line expected: ", quoted(asked)] : []));
  const ranked = ({ intent, confidence }, i) =>
    element("button", { onclick: () => save(intent) }, element("kbd", {}, `${i + 1}`), " ", quoted(intent), " ", element("small", {}, percent(confidence)));
  $("ranking").replaceChildren(...request.ranking.map(ranked));
  showSentence(request, labels);
  showGuess();
}

function group(requests) {
  const boxes = requests.map(() => element("input", { type: "checkbox", checked: true }));
  const times = ({ count }) => count > 1 && element("small", {}, ` ×${count}`);
  const members = requests.map((request, i) => element("label", {}, boxes[i], " ", quoted(request.text), times(request)));

  function saveAll(intent) {
    const chosen = requests.filter((_, i) => boxes[i].checked);
    call("answer", { requests: named(chosen), intent }, `Saved ${counted(chosen.length, "request")} as ${describe({ intent })}.`);
  }

  async function name() {
    const intent = await pickName(["The intent of the ticked requests"], state.intents);
    if (intent) saveAll(intent);
  }

  const actions = [element("button", { onclick: name }, "Name their intent…"), element("button", { onclick: () => saveAll(null) }, "All out of scope")];
  const summary = element("summary", {}, quoted(requests[0].text), element("small", {}, ` and ${requests.length - 1} like it`));
  return element("details", {}, summary, ...members, element("div", { className: "choices" }, ...actions));
}

function show(newState) {
  const differs = (key) => JSON.stringify(state?.[key]) !== JSON.stringify(newState[key]);
  const [isNewRequest, areNewGroups] = [differs("next"), differs("groups")];
  state = newState;
  $("progress").textContent = `${counted(state.saved, "example")} in ${printable(state.output)}; ${state.left.toLocaleString("en")} waiting.`;
  $("undo").disabled = !state.can_undo;
  $("request").hidden = !state.next;
  $("finished").hidden = !!state.next;
  $("unfitting").hidden = !state.groups.length;
  if (state.next && isNewRequest) showRequest(state.next);
  if (areNewGroups) $("groups").replaceChildren(...state.groups.map(group));
  focusRequest();
}

/** Or Enter would press the button that was last clicked. */
const focusRequest = () => $("request").focus({ preventScroll: true });

async function mark(key) {
  const [span, names] = [selectedSpan(), state.slots.map(slotLabel)];
  const name = await pickName([key === "slots" ? "The slot of “" : "The slot that rules out “", quoted(span.text), "”"], names);
  if (name) markSpan(span, state.slots[names.indexOf(name)] ?? { name }, key);
  focusRequest();
}

const ACTIONS = {
  confirm: () => save(),
  outside: () => save(null),
  skip: () => call("skip", { requests: named([state.next]) }, "Skipped the last."),
  undo: () => call("undo", {}, "Took the last back."),
  mark: () => mark("slots"),
  exclude: () => mark("excluded"),
  unmark: () => markSpan(selectedSpan(), null),
  negate() {
    labels.negated = !labels.negated;
    showGuess();
  },
  async other() {
    const intent = await pickName(["The intent of “", quoted(state.next.text), "”"], state.intents);
    if (intent) save(intent);
  },
};
for (const [id, action] of Object.entries(ACTIONS)) $(id).addEventListener("click", action);
$("request").addEventListener("click", ({ detail: clicks }) => clicks && !$("picker").open && focusRequest());

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if ($("picker").open || event.ctrlKey || event.metaKey || event.altKey || !state) return;
  if (key === "enter" && event.target.closest("button, summary, input")) return;
  if (!state.next && key !== "u") return;
  const step = { arrowleft: -1, arrowright: 1 }[key];
  const button = Object.hasOwn(KEYS, key) ? $(KEYS[key]) : /^[1-9]$/.test(key) && $("ranking").children[key - 1];
  if (step || button) event.preventDefault();
  if (step) moveSelection(step, event.shiftKey);
  else if (button && !event.repeat) button.click(); // A key that is held down answers once.
});

call("state");
