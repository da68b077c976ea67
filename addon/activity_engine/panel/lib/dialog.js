// A form in a modal dialog. It stays open, with what was typed, until its action has succeeded.

import { h, show } from "./dom.js";
import { sentence } from "./format.js";
import { busy, button } from "./widgets.js";

/** `submit` is given the fields by name. `others` are [text, action] pairs for further buttons. */
export function ask({ title, body, confirm, submit, danger = false, others = [] }) {
  const problem = h("div", { role: "alert" });
  const main = h("button", { class: danger ? "danger primary" : "primary" }, confirm);
  const report = (message) => show(problem, h("div.notice.error", sentence(message)));

  function run(control, action) {
    const finish = async () => {
      await action(Object.fromEntries(new FormData(form)));
      dialog.close();
    };
    busy(control, finish, report);
  }

  function onsubmit(event) {
    event.preventDefault();
    run(main, submit);
  }

  const other = ([text, action]) =>
    h("button", { type: "button", onclick: (event) => run(event.target, action) }, text);
  const form = h(
    "form",
    { onsubmit },
    h("h2", title),
    body,
    others.length > 0 && h("div.buttons", others.map(other)),
    problem,
    h(
      "div.buttons.end",
      button("Cancel", () => dialog.close()),
      main,
    ),
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
