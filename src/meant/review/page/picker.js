import { $, element, quoted } from "./elements.js";

/** Asks for one of `names`, or for a new one. Settles with `null` if the user cancels. */
export function pickName(title, names) {
  let [matches, current, picked] = [[], 0, null];

  function choose(name) {
    picked = name;
    $("picker").close();
  }

  function show() {
    const buttons = matches.map((name, i) =>
      element("button", { type: "button", tabIndex: -1, ariaPressed: i === current, onclick: () => choose(name) }, !names.includes(name) && "New: ", quoted(name)),
    );
    $("options").replaceChildren(...buttons);
    buttons[current]?.scrollIntoView({ block: "nearest" });
  }

  function filter() {
    const typed = $("filter").value.trim();
    const rank = (name) => (name.toLowerCase() === typed.toLowerCase() ? 0 : name.toLowerCase().startsWith(typed.toLowerCase()) ? 1 : 2);
    matches = names.filter((name) => name.toLowerCase().includes(typed.toLowerCase())).sort((a, b) => rank(a) - rank(b));
    if (typed && !matches.some((name) => rank(name) === 0)) matches.push(typed);
    current = 0;
    show();
  }

  function move(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !matches.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    event.stopPropagation(); // Enter would also save the request behind the picker.
    if (!step) return choose(matches[current]);
    current = (current + step + matches.length) % matches.length;
    show();
  }

  $("picker-title").replaceChildren(...title);
  Object.assign($("filter"), { value: "", oninput: filter, onkeydown: move });
  $("cancel").onclick = () => choose(null);
  filter();
  $("picker").showModal();
  return new Promise((resolve) => ($("picker").onclose = () => resolve(picked)));
}
