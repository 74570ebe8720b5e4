// The request's sentence, in which words are selected and marked as slots.

import { $, element, markedText, printable, quoted, slotLabel } from "./elements.js";
import { call } from "./outbox.js";
import { noteMove } from "./pace.js";
import { isRange, valueText } from "./wording.js";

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
}

function unmark(span) {
  const isApart = (slot) => slot !== span && (slot.end <= span.start || span.end <= slot.start);
  for (const key of ["slots", "excluded"]) labels[key] = labels[key].filter(isApart);
}

/** A button that unmarks the slot, and tells where its type reads the words as a range, or not at all. */
function chip(slot, isExcluded) {
  const [words, reading] = [between(slot.start, slot.end), element("small", {})];
  const remove = () => {
    markSpan(slot, null);
    noteMove();
  };
  const tell = ({ type, value }) => type && (reading.textContent = value === null ? ` (not read as a ${type})` : isRange(value) ? " (a range)" : "");
  if (words) call("reading", { slot: slot.name, text: words }).then(tell, () => {});
  const parts = ["✕ ", quoted(slotLabel(slot)), isExcluded ? " is not " : ": ", quoted(words || valueText(slot.value)), reading];
  return element("button", { onclick: remove, className: isExcluded ? "excluded" : "", title: "Unmark" }, ...parts);
}

function show() {
  $("sentence").replaceChildren(...markedText({ text: request.text, ...labels }, render));
  $("slots").replaceChildren(...labels.slots.map((slot) => chip(slot, false)), ...labels.excluded.map((slot) => chip(slot, true)));
  select(null);
}

/** Marking changes `editedLabels` in place. */
export function showSentence(shownRequest, editedLabels) {
  [request, labels] = [shownRequest, editedLabels];
  show();
}

export function selectedSpan() {
  if (!selected) return null;
  const [start, end] = [request.words[ends()[0]][0], request.words[ends()[1]][1]];
  return { start, end, text: between(start, end) };
}

/** The span takes the place of any slot that it touches. With no label, those are only unmarked. */
export function markSpan(span, label, key = "slots") {
  unmark(span);
  if (label) labels[key].push({ ...label, start: span.start, end: span.end });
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
$("sentence").addEventListener("pointerup", ({ pointerType, button }) => pointerType !== "touch" && !button && selected && $("mark").click());
