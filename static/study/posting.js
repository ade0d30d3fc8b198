// Posts a form until the server answers. Every step of a study is safe to repeat.

const TIMEOUT_MS = 15000;
const LONGEST_WAIT_MS = 10000;

// Resolves to the reply: {error} for an answer that is not valid or not this browser's, and {} for any other refusal.
// After each failure, onTrouble gets a way to retry at once.
export async function post(url, body, onTrouble) {
  for (let wait = 1000; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    const reply = await attempt(url, body);
    if (reply) return reply;
    await new Promise((retry) => {
      addEventListener("online", retry, { once: true });
      // Spread out, so that a class does not all come back in the same instant.
      setTimeout(retry, wait * (0.5 + Math.random()));
      onTrouble(retry);
    });
  }
}

async function attempt(url, body) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" }, signal: abort.signal });
    if (response.ok || ([400, 403].includes(response.status) && response.headers.get("Content-Type") === "application/json")) return await response.json();
    return response.status >= 500 || [408, 429].includes(response.status) ? null : {};
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
