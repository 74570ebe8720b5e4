// Labels and sentences reach a page only as text nodes.

export const $ = (id) => document.getElementById(id);

/** Rounded down, so that nothing short of certain reads as 100%. */
export const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Users' text, with its control characters and direction marks spelt out. */
export const printable = (text) =>
  text.replace(/(?!\s)[\p{Cc}\p{Bidi_Control}]/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Users' text among our own words, whatever its direction. */
export const quoted = (text) => element("bdi", {}, printable(text));

export const slotLabel = (slot) => [slot.name, slot.role, slot.group].filter(Boolean).join(", ");

/**
 * The nodes of a sentence from `start` to `end`, with its slots marked. Offsets count code points, and a slot
 * that no word carries has no mark.
 * `render` gives the nodes for the text between two offsets.
 */
export function markedText({ text, slots, excluded = [], start, end }, render) {
  const characters = [...text];
  render ??= (from, to) => [printable(characters.slice(from, to).join(""))];
  const nodes = [];
  let position = start ?? 0;
  for (const slot of [...slots, ...excluded].filter((slot) => slot.start < slot.end).sort((a, b) => a.start - b.start)) {
    const isExcluded = excluded.includes(slot);
    const label = element("small", {}, isExcluded && "ruled out: ", quoted(slotLabel(slot)));
    const mark = element("mark", { className: isExcluded ? "excluded" : "" }, element(isExcluded ? "s" : "span", {}, ...render(slot.start, slot.end)), label);
    nodes.push(...render(position, slot.start), mark);
    position = slot.end;
  }
  return [...nodes, ...render(position, end ?? characters.length)];
}
