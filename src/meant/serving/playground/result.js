// A result, and why it has its decision.

import { $, element, markedText, percent, printable, quoted, slotLabel } from "./elements.js";
import { valueText } from "./wording.js";
import WORDING from "./wording.json" with { type: "json" };

const code = (value) => element("code", {}, quoted(valueText(value)));
const list = (className, items) => items.length && element("ul", { className }, ...items.map((parts) => element("li", {}, ...parts)));

/** Each reason is a list of nodes. */
function reasons(result, acceptFrom) {
  if (result.commands) return [[`The text holds ${result.commands.length} commands. Act on each by its own decision.`]];
  if (result.decision === "accept") return [["Sure enough to act on."]];
  const [best] = result.ranking;
  const figures = best && {
    out_of_scope: `the best guess, ${best.intent}, has ${percent(best.confidence)}`,
    unsure_intent: `it has ${percent(result.confidence)}, and this model accepts from ${+(100 * acceptFrom).toFixed(2)}%`,
  };
  return (result.reasons ?? []).map(({ code, slot, start, end }) => {
    const words = end && `“${[...result.text].slice(start, end).join("")}”`;
    const about = figures?.[code] ?? [slot, words].filter(Boolean).join(" ");
    return [WORDING.reasons[code], about && ": ", about && quoted(about), "."];
  });
}

function slotRow(slot, isExcluded) {
  const fact = (...parts) => element("span", {}, ...parts);
  const facts = [
    slot.text ? fact("“", quoted(slot.text), "”") : fact("No word carries it"),
    fact(`${percent(slot.confidence)} sure`),
    slot.type && fact(`type: ${slot.type}`),
    slot.unit && fact("unit: ", quoted(slot.unit)),
    slot.match && fact(`match: ${slot.match}`),
  ];
  return element(
    "div",
    { className: "slot" },
    element("p", {}, element("b", {}, quoted(slotLabel(slot))), isExcluded ? " is not " : " = ", code(slot.value), ...(slot.alternatives ?? []).flatMap((value) => [", or perhaps ", code(value)])),
    element("p", { className: "note" }, ...facts),
    slot.doubt && element("p", { className: "note doubt" }, "Doubt: ", quoted(slot.doubt)),
  );
}

function ranking(result) {
  const ranked = ({ intent, confidence }) =>
    element("li", {}, quoted(intent), element("progress", { value: confidence, ariaHidden: "true" }), element("span", {}, percent(confidence)));
  return result.ranking.length ? [element("h2", {}, "Ranking"), element("ol", { className: "ranking" }, ...result.ranking.map(ranked))] : [];
}

const named = ({ intent, negated }) => (intent === null ? "no intent" : `${negated ? "not " : ""}${intent}`);

function command(result, acceptFrom) {
  const verdict = [quoted(named(result)), " ", element("span", { className: result.decision }, result.decision)];
  return element("section", { className: "command" }, element("h2", { className: "verdict" }, ...verdict), ...details(result, acceptFrom));
}

function details(result, acceptFrom) {
  const warnings = (result.warnings ?? []).filter((text) => !result.commands?.some((one) => one.warnings?.includes(text)));
  const reply = result.reply ? [[`${WORDING.replies[result.reply]}.`]] : [];
  const notes = [list("reasons", [...reply, ...reasons(result, acceptFrom)]), list("warnings", warnings.map((text) => ["Warning: ", quoted(text)]))];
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

function transcripts({ hypotheses = [] }) {
  const heard = hypotheses.map(({ text }) => ["“", quoted(text), "”"]);
  return heard.length > 1 ? [element("h2", {}, "What the recogniser heard, likeliest first"), list("reasons", heard)] : [];
}

export function showResult(request, result, model) {
  $("intent").textContent = printable((result.commands ?? [result]).map(named).join(", then "));
  Object.assign($("decision"), { textContent: result.decision, className: result.decision, hidden: false });
  $("details").replaceChildren(...details(result, model.accept_from), ...transcripts(request));
  $("json").textContent = printable([request, result].map((part) => JSON.stringify(part, null, 2)).join("\n\n"));
  Object.assign($("result"), { hidden: false, ariaBusy: "false", className: "" });
  $("empty").hidden = true;
}

/** What is shown no longer answers what is typed. */
export function markStale() {
  $("result").ariaBusy = "true";
  Object.assign($("decision"), { textContent: "…", className: "badge" });
}

/** The old answer keeps its room, so that nothing moves under the user's finger. */
export function hideResult(why) {
  if ($("result").hidden) return showNoResult(why);
  Object.assign($("result"), { ariaBusy: "false", className: "withheld" });
  $("intent").textContent = why;
  $("decision").hidden = true;
}

export function showNoResult(why) {
  $("result").hidden = true;
  Object.assign($("empty"), { hidden: false, textContent: why });
}
