import { field } from "../shell/widgets.js";

export const username = () =>
  field("Username", "username", { autocomplete: "username", autocapitalize: "none" });

/** `age` is `current` or `new`, for password managers. */
export const password = (label, name, age) =>
  field(label, name, { type: "password", autocomplete: `${age}-password` });

export const email = () => field("Email", "email", { type: "email", autocomplete: "email" });
