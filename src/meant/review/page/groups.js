// Similar requests that fit no intent. They are built once, so what is ticked and open stays so.

import { $, element, quoted } from "./elements.js";

let groups = null;

function build(requests, { nameIntent, markOutside }) {
  const members = requests.map((request) => {
    const box = element("input", { type: "checkbox", checked: true });
    const times = request.count > 1 && element("small", {}, ` ×${request.count}`);
    return { request, box, node: element("label", {}, box, " ", quoted(request.text), times) };
  });
  const ticked = () => members.filter(({ box, node }) => box.checked && !node.hidden).map(({ request }) => request);
  const actions = [
    element("button", { onclick: () => nameIntent(ticked()) }, "Name their intent…"),
    element("button", { onclick: () => markOutside(ticked()) }, "All out of scope"),
  ];
  const summary = element("summary", {});
  return { members, summary, node: element("details", {}, summary, ...members.map(({ node }) => node), element("div", { className: "choices" }, ...actions)) };
}

/** Each of the `actions` takes the ticked requests. */
export function showGroups(all, answered, actions) {
  if (!groups) $("groups").append(...(groups = all.map((requests) => build(requests, actions))).map(({ node }) => node));
  for (const { members, summary, node } of groups) {
    for (const member of members) member.node.hidden = answered.has(member.request.number);
    const [first, ...others] = members.filter((member) => !member.node.hidden);
    node.hidden = !others.length;
    if (first) summary.replaceChildren(quoted(first.request.text), element("small", {}, ` and ${others.length} like it`));
  }
  $("unfitting").hidden = groups.every(({ node }) => node.hidden);
}
