import { field } from "../shell/widgets.js";

export const username = () =>
  field("Username", "username", { autocomplete: "username", autocapitalize: "none" });

/** `age` is `current` or `new`, for password managers. */
export const password = (label, name, age) =>
  field(label, name, { type: "password", autocomplete: `${age}-password` });

// Not `type: "email"`, with which Chrome turns straße.example into strasse.example.
export const email = () =>
  field("Email", "email", {
    inputmode: "email",
    autocomplete: "email",
    autocapitalize: "none",
    spellcheck: "false",
  });
