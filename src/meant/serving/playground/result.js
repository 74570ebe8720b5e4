// A result, and why it has its decision.

import { $, element, markedText, percent, printable, quoted, slotLabel } from "./elements.js";

const code = (value) => element("code", {}, quoted(JSON.stringify(value)));
const list = (className, items) => items.length && element("ul", { className }, ...items.map((parts) => element("li", {}, ...parts)));

/** Each reason is a list of nodes. */
function reasons(result, acceptFrom) {
  const [best] = result.ranking;
  if (!best) return [["The text has no words."]];
  if (result.commands) return [[`The text holds ${result.commands.length} commands. Act on each by its own decision.`]];
  if (result.decision === "accept") return [["Sure enough to act on."]];
  if (result.decision === "reject") return [["No intent is likely enough: the best guess, ", quoted(best.intent), `, has ${percent(best.confidence)}.`]];

  const isReplaced = (excluded) => result.slots.some((slot) => slot.name === excluded.name);
  const found = [
    result.negated && ["The speaker says not to do this."],
    result.confidence < acceptFrom && [`The intent has ${percent(result.confidence)}, and this model accepts from ${+(100 * acceptFrom).toFixed(2)}%.`],
    ...(result.excluded ?? []).map((slot) => !isReplaced(slot) && ["The speaker rules out “", quoted(slot.text), "”, and gives nothing in its place."]),
    ...result.slots.map((slot) => slot.doubt && ["The slot ", quoted(slot.name), " is in doubt: ", quoted(slot.doubt), "."]),
  ].filter(Boolean);
  if (found.length) return found;
  return [[`The intent is likely enough, but ${result.warnings ? "see the warning" : "the result as a whole is not"}.`]];
}

function slotRow(slot, isExcluded) {
  const fact = (...parts) => element("span", {}, ...parts);
  const facts = [
    fact("“", quoted(slot.text), "”"),
    fact(`${percent(slot.confidence)} sure`),
    slot.type && fact(`type: ${slot.type}`),
    slot.unit && fact("unit: ", quoted(slot.unit)),
    slot.match && fact(`match: ${slot.match}`),
    slot.alternatives && fact("or ", ...slot.alternatives.flatMap((value, i) => [i > 0 && ", ", code(value)])),
  ];
  return element(
    "div",
    { className: "slot" },
    element("p", {}, element("b", {}, quoted(slotLabel(slot))), isExcluded ? " is not " : " = ", code(slot.value)),
    element("p", { className: "note" }, ...facts),
    slot.doubt && element("p", { className: "note doubt" }, "Doubt: ", quoted(slot.doubt)),
  );
}

function ranking(result) {
  const ranked = ({ intent, confidence }) =>
    element("li", {}, quoted(intent), element("progress", { value: confidence, ariaHidden: "true" }), element("span", {}, percent(confidence)));
  return result.ranking.length ? [element("h2", {}, "Ranking"), element("ol", { className: "ranking" }, ...result.ranking.map(ranked))] : [];
}

const negation = (result) => (result.negated ? "not " : "");

function command(result, acceptFrom) {
  const verdict = [negation(result), quoted(result.intent ?? "no intent"), " ", element("span", { className: result.decision }, result.decision)];
  return element("section", { className: "command" }, element("h2", { className: "verdict" }, ...verdict), ...details(result, acceptFrom));
}

function details(result, acceptFrom) {
  const warnings = (result.warnings ?? []).filter((text) => !result.commands?.some((one) => one.warnings?.includes(text)));
  const notes = [list("reasons", reasons(result, acceptFrom)), list("warnings", warnings.map((text) => ["Warning: ", quoted(text)]))];
  if (result.commands) return [...notes, ...result.commands.map((one) => command({ ...one, text: result.text }, acceptFrom))].filter(Boolean);
  const slots = [...result.slots.map((slot) => slotRow(slot, false)), ...(result.excluded ?? []).map((slot) => slotRow(slot, true))];
  const overall = result.overall_confidence !== undefined && `; the intent and every slot together, ${percent(result.overall_confidence)}`;
  return [
    ...notes,
    element("p", { className: "sentence", dir: "auto" }, ...markedText(result)),
    result.ranking.length && element("p", { className: "note confidence" }, `The intent is ${percent(result.confidence)} sure`, overall, "."),
    slots.length && element("div", { className: "slots" }, ...slots),
    ...ranking(result),
  ].filter(Boolean);
}

export function showResult(request, result, model) {
  const named = (result.commands ?? [result]).map((one) => negation(one) + (one.intent ?? "no intent"));
  $("intent").textContent = printable(named.join(", then "));
  Object.assign($("decision"), { textContent: result.decision, className: result.decision });
  $("details").replaceChildren(...details(result, model.accept_from));
  $("json").textContent = printable([request, result].map((part) => JSON.stringify(part, null, 2)).join("\n\n"));
  Object.assign($("result"), { hidden: false, ariaBusy: "false" });
  $("empty").hidden = true;
}

/** What is shown no longer answers what is typed. */
export function markStale() {
  $("result").ariaBusy = "true";
  Object.assign($("decision"), { textContent: "…", className: "badge" });
}

export function showNoResult(why) {
  $("result").hidden = true;
  Object.assign($("empty"), { hidden: false, textContent: why });
}
