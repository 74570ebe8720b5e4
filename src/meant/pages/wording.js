// Counts and values in plain words, as `wording.py` has them.

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const isRange = (value) => value instanceof Object && Object.keys(value).sort().join() === "from,to";

export function valueText(value) {
  if (!isRange(value)) return value === null ? "no value" : JSON.stringify(value);
  if (value.from === null) return `up to ${valueText(value.to)}`;
  return `from ${valueText(value.from)} ${value.to === null ? "on" : `to ${valueText(value.to)}`}`;
}
