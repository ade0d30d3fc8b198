// The workbench's requests. A request that cannot reach the server gives status 0.

const TIMEOUT_MS = 15000;

export class Server {
  #urls;
  #csrfCookie;
  #user;

  /** `urls` holds each route's address, for the sentence 0 where it needs one. */
  constructor(urls, csrfCookie, user) {
    this.#urls = urls;
    this.#csrfCookie = csrfCookie;
    this.#user = user;
  }

  /** A page of sentences, or null. Somebody else may have signed in since, and their answers must not mix with ours. */
  async sentences(id, side) {
    const { status, body } = await request(`${this.#url("sentences", id)}?side=${side}`);
    return status === 200 && body.user === this.#user ? body : null;
  }

  revisions(id) {
    return request(this.#url("revisions", id));
  }

  guidelines() {
    return request(this.#urls.guidelines);
  }

  save(edit) {
    // Read the token each time: signing in again, in another tab, changes it.
    const token = document.cookie.match(`(?:^|; )${this.#csrfCookie}=([^;]*)`)?.[1] ?? "";
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    const body = JSON.stringify({ ...edit, user: this.#user });
    return request(this.#url("save", edit.sentence), { method: "POST", body, keepalive: true }, headers);
  }

  #url(name, id) {
    return this.#urls[name].replace("/sentences/0/", `/sentences/${id}/`);
  }
}

async function request(url, options = {}, headers = {}) {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { ...options, signal, headers: { Accept: "application/json", ...headers } });
    // What is not JSON came from a proxy or a hotel's sign-in page, whatever its status says.
    return { status: response.status, body: await response.json() };
  } catch {
    return { status: 0, body: {} };
  }
}
