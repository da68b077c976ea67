// Renaming, merging, splitting, hiding and deleting a zone or an activity.

import { send } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { choice, field, small } from "../lib/widgets.js";

/** `siblings` are the room's others of its kind. */
export function edit(node, siblings) {
  const { id, name, parts } = node;
  const others = siblings.filter((one) => one.id !== id);
  ask({
    title: `Edit ${name}`,
    body: [
      field("Name", h("input", { name: "name", value: name, required: true, autocomplete: "off" })),
      small("Automations keep working when you rename, merge or split."),
    ],
    others: [
      others.length > 0 && ["Merge…", () => merge(node, others)],
      parts.length > 0 && ["Split", () => send("split", { id })],
      ["Hide", () => send("hide", { id, hidden: true })],
      ["Delete…", () => remove(node)],
    ].filter(Boolean),
    confirm: "Rename",
    submit: (form) => send("rename", { id, name: form.name }),
  });
}

export function merge({ id, name }, others) {
  ask({
    title: `Merge ${name}`,
    body: [
      field(
        "Into",
        choice(
          "into",
          others.map((one) => [one.id, one.name]),
        ),
      ),
      small("They are then learned as one, under that name. Split undoes it."),
    ],
    confirm: "Merge",
    submit: ({ into }) => send("merge", { id, into }),
  });
}

function remove({ id, name, parts }) {
  const including = parts.length ? `, with ${parts.join(", ")}` : "";
  ask({
    title: `Delete ${name}?`,
    body: h(
      "p",
      `Its entity goes${including}, and so does all that was taught and recognised under its name. This cannot be undone; hiding can.`,
    ),
    confirm: "Delete",
    danger: true,
    submit: () => send("delete", { id }),
  });
}
