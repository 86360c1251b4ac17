/** The JSON at an address of the admin's. A refusal is thrown, with its `status`. */
export async function get(url) {
  const answer = await fetch(url);
  if (answer.redirected) throw new Error("You are signed out. Reload the page to sign in.");
  const body = await answer.json().catch(() => ({}));
  if (answer.ok) return body;
  const message = body.detail ?? `The server answered ${answer.status}.`;
  throw Object.assign(new Error(message), { status: answer.status });
}
