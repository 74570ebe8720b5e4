import { $, element, quoted } from "./elements.js";
import { noteMove } from "./pace.js";

const OUT_OF_SCOPE = "out of scope";

const folded = (name) => name.toLowerCase().replace(/[\s_-]+/g, " ").trim();

/**
 * What is typed is never swapped for another name unasked. Where it is the start of a name, it may be
 * either that or a new one, so nothing is chosen until the user says which.
 */
function offer(typed, names) {
  const wanted = folded(typed);
  const rank = (name) => (name === typed ? 0 : folded(name) === wanted ? 1 : folded(name).startsWith(wanted) ? 2 : 4);
  const ranked = names.filter((name) => folded(name).includes(wanted)).map((name) => [rank(name), name]);
  if (wanted && !ranked.some(([place]) => place < 2)) ranked.push([3, typed]);
  ranked.sort(([a], [b]) => a - b);
  return [ranked.map(([, name]) => name), ranked[0]?.[0] === 2 ? -1 : 0];
}

/** Asks for one of `names`, or for a new one. Settles with `undefined` if the user cancels. */
export function pickName(title, names) {
  const { promise, resolve } = Promise.withResolvers();
  let matches, current;

  function choose(name) {
    $("picker").close();
    noteMove();
    resolve(name); // The dialog's own event would come after the next key.
  }

  function show() {
    const buttons = matches.map((name, i) =>
      element("button", { type: "button", tabIndex: -1, ariaPressed: i === current, onclick: () => choose(name) }, !names.includes(name) && "New: ", quoted(name)),
    );
    $("options").replaceChildren(...buttons);
    buttons[current]?.scrollIntoView({ block: "nearest" });
  }

  function filter() {
    [matches, current] = offer($("filter").value.trim(), names);
    show();
  }

  function move(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (event.isComposing || !matches.length || step === undefined) return;
    event.preventDefault();
    event.stopPropagation(); // Enter would also save the request behind the picker.
    if (!step && current >= 0) return event.repeat || choose(matches[current]);
    current = current < 0 ? (step < 0 ? matches.length - 1 : 0) : (current + step + matches.length) % matches.length;
    show();
  }

  $("picker-title").replaceChildren(...title);
  Object.assign($("filter"), { value: "", oninput: filter, onkeydown: move });
  $("cancel").onclick = $("picker").oncancel = () => choose();
  $("picker").showModal();
  noteMove();
  filter();
  return promise;
}

/** Settles with `null` for out of scope, unless the model has an intent of that name. */
export async function pickIntent(title, intents) {
  const isOwn = intents.some((name) => folded(name) === OUT_OF_SCOPE);
  const name = await pickName(title, isOwn ? intents : [...intents, OUT_OF_SCOPE]);
  // Files of examples spell it `null`.
  return (name === OUT_OF_SCOPE && !isOwn) || name?.toLowerCase() === "null" ? null : name;
}
