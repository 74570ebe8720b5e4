// The request's sentence, in which words are selected and marked as slots.

import { $, element, markedText, printable, quoted, slotLabel } from "./elements.js";

let request, labels;
let selected = null; // The numbers of the word where the selection began, and of that where it ends.

const between = (from, to) => printable([...request.text].slice(from, to).join(""));
const ends = () => [Math.min(...selected), Math.max(...selected)];

function render(from, to) {
  const nodes = [];
  let position = from;
  request.words.forEach(([wordStart, wordEnd], number) => {
    const [start, end] = [Math.max(wordStart, from), Math.min(wordEnd, to)];
    if (start >= end) return;
    nodes.push(between(position, start), element("span", { className: "word", number }, between(start, end)));
    position = end;
  });
  return [...nodes, between(position, to)];
}

const wordNodes = () => [...$("sentence").querySelectorAll(".word")];

function select(numbers) {
  selected = numbers;
  for (const node of wordNodes()) node.classList.toggle("selected", !!selected && ends()[0] <= node.number && node.number <= ends()[1]);
  for (const id of ["mark", "exclude", "unmark"]) $(id).disabled = !selected;
}

function unmark({ start, end }) {
  for (const key of ["slots", "excluded"]) labels[key] = labels[key].filter((slot) => slot.end <= start || end <= slot.start);
}

function show() {
  const remove = (slot) => () => markSpan(slot, null);
  const chip = (slot) => element("button", { onclick: remove(slot), ariaLabel: `Unmark ${between(slot.start, slot.end)}` }, "✕ ", quoted(slotLabel(slot)), ": ", quoted(between(slot.start, slot.end)));
  $("sentence").replaceChildren(...markedText({ text: request.text, ...labels }, render));
  $("slots").replaceChildren(...[...labels.slots, ...labels.excluded].map(chip));
  select(null);
}

/** Marking changes `editedLabels` in place. */
export function showSentence(shownRequest, editedLabels) {
  [request, labels] = [shownRequest, editedLabels];
  show();
}

export function selectedSpan() {
  const [start, end] = [request.words[ends()[0]][0], request.words[ends()[1]][1]];
  return { start, end, text: between(start, end) };
}

/** The span takes the place of any slot that it touches. With no label, those are only unmarked. */
export function markSpan({ start, end }, label, key = "slots") {
  unmark({ start, end });
  if (label) labels[key].push({ ...label, start, end });
  show();
}

export function moveSelection(step, extend) {
  const last = request.words.length - 1;
  const forward = getComputedStyle($("sentence")).direction === "rtl" ? -step : step;
  const next = selected ? Math.max(0, Math.min(last, selected[1] + forward)) : forward > 0 ? 0 : last;
  select([extend && selected ? selected[0] : next, next]);
}

const extendTo = (number) => select([selected?.[0] ?? number, number]);

// A mouse drags over the words. A finger taps the first and the last, since its drag scrolls the page.
$("sentence").addEventListener("pointerdown", ({ target, pointerType }) => {
  if (pointerType !== "touch" || target.number === undefined || selected?.[0] !== selected?.[1]) select(null);
  if (target.number !== undefined) extendTo(target.number);
});
$("sentence").addEventListener("pointerover", ({ target, pointerType, buttons }) => {
  if (pointerType !== "touch" && buttons && target.number !== undefined) extendTo(target.number);
});
$("sentence").addEventListener("pointerup", ({ pointerType, button }) => pointerType !== "touch" && !button && $("mark").click());
