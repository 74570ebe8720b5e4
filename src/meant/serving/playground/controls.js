// The controls for a request's `profile`, `expect` and `now`, and the line that tells what is wrong with it.

import { $, element, printable, quoted } from "./elements.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

let fields = new Map(); // By a profile field's description: its name, its controls and what reads them.

export const sayStatus = (message) => ($("status").textContent = printable(message));

function optionControls(field) {
  const slider = (option) => element("input", { type: "range", min: 0, max: 100, step: 5, value: 0, ariaLabel: option });
  const [sliders, shown] = [field.options.map(slider), field.options.map(() => element("span", {}))];
  const labels = field.options.map((option, i) => element("label", {}, quoted(option), sliders[i], shown[i]));
  const note = element("p", { className: "note" });
  const reset = element("button", { type: "button", ariaLabel: `Reset ${field.name}` }, "Reset");
  const controls = element("div", {}, element("div", { className: "options weights" }, ...labels), element("div", { className: "line reset" }, note, reset));
  const weights = () => sliders.map((one, i) => [field.options[i], one.value / 100]).filter(([, weight]) => weight);

  function describe() {
    sliders.forEach((one, i) => (shown[i].textContent = `${one.value}%`));
    const most = Math.max(...weights().map(([, weight]) => weight));
    const leading = weights().filter(([, weight]) => weight === most).map(([option]) => option);
    reset.disabled = !leading.length;
    if (!leading.length) note.replaceChildren("Not known, while all are at zero.");
    else if (leading.length > 1) note.replaceChildren("No favourite: ", quoted(leading.join(", ")), " are level.");
    else note.replaceChildren("The favourite is ", quoted(leading[0]), ". A narrow lead may count as much as a wide one.");
  }

  controls.addEventListener("input", describe);
  reset.addEventListener("click", () => {
    for (const one of sliders) one.value = 0;
    sliders[0].focus();
    controls.dispatchEvent(new Event("input", { bubbles: true }));
  });
  describe();
  return [controls, () => (weights().length ? Object.fromEntries(weights()) : null)];
}

function booleanControls(field) {
  const choices = [["not known", "null"], ["yes", "true"], ["no", "false"]];
  const select = element("select", { ariaLabel: field.name }, ...choices.map((choice) => new Option(...choice)));
  return [select, () => JSON.parse(select.value)];
}

function numberControls(field) {
  const isList = field.kind === "vector";
  const wanted = isList ? `${field.length} numbers, with commas between them` : "a number, such as 2.5";
  const input = element("input", { ariaLabel: field.name, placeholder: isList ? wanted : "not known" });
  function read() {
    if (!input.value.trim()) return null;
    const parts = input.value.split(",").map((part) => part.trim());
    if (parts.length !== (field.length ?? 1) || !parts.every((part) => NUMBER.test(part) && isFinite(part))) {
      throw new Error(`The field “${field.name}” needs ${wanted}.`);
    }
    return isList ? parts.map(Number) : Number(parts[0]);
  }
  return [input, read];
}

function makeField(field) {
  const [controls, read] = ({ options: optionControls, boolean: booleanControls }[field.kind] ?? numberControls)(field);
  return { name: field.name, read, node: element("fieldset", {}, element("legend", {}, quoted(field.name)), controls) };
}

function readExpect() {
  const intent = $("expect-intent").value;
  const slots = [...$("expect-slots").querySelectorAll(":checked")].map((box) => box.value);
  return { ...(intent && { intent }), ...(slots.length && { slots }), ...($("expect-yes-no").checked && { yes_no: true }) };
}

function describeExpect() {
  const named = Object.values(readExpect()).flat().map((part) => (part === true ? "yes or no" : part));
  $("expected").textContent = named.length ? `: ${printable(named.join(", "))}` : "";
}

/** Settings are kept where this model has the same field, intent or slot as the one before. */
export function buildControls(model) {
  const described = model.profile.map((field) => [JSON.stringify(field), field]);
  fields = new Map(described.map(([key, field]) => [key, fields.get(key) ?? makeField(field)]));
  $("fields").replaceChildren(...[...fields.values()].map(({ node }) => node));
  $("profile").hidden = !fields.size;

  const { intent, slots = [] } = readExpect();
  const box = (name) => element("input", { type: "checkbox", value: name, checked: slots.includes(name) });
  $("expect-intent").replaceChildren(new Option("none", ""), ...model.intents.map((name) => new Option(printable(name), name, false, name === intent)));
  $("expect-slots").replaceChildren(...model.slots.map((name) => element("label", {}, box(name), " ", quoted(name))));
  $("expect-slots").parentElement.hidden = !model.slots.length;
  describeExpect();

  $("known-intents").textContent = printable(model.intents.join(", "));
  $("known-slots").textContent = printable(model.slots.join(", ")) || "None.";
}

/** The browser's time. With the offset alone, a date past a change of the clocks would be an hour out. */
function now() {
  const ahead = -new Date().getTimezoneOffset();
  const local = new Date(Date.now() + ahead * 60_000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(ahead) * 60_000).toISOString().slice(11, 16);
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
  const isNamed = /^[A-Z]/.test(zone) && zone !== "Etc/Unknown";
  return `${local}${ahead < 0 ? "-" : "+"}${offset}${isNamed ? `[${zone}]` : ""}`;
}

/** A request but for its text. Throws where a field cannot be read. */
export function readControls() {
  const known = [...fields.values()].map(({ name, read }) => [name, read()]).filter(([, value]) => value !== null);
  const expect = readExpect();
  return { profile: Object.fromEntries(known), ...(Object.keys(expect).length && { expect }), now: now() };
}

$("expect").addEventListener("input", describeExpect);
