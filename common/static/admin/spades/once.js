// A double click sends a form once.

// Not for ever: after a download or a cancelled request, the page is still here to be used.
const QUIET_MS = 5000;
let last = { sent: null, at: 0 };

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  const sent = new URLSearchParams(new FormData(event.target, event.submitter)).toString();
  if (sent === last.sent && event.timeStamp - last.at < QUIET_MS) event.preventDefault();
  else last = { sent, at: event.timeStamp };
});
