// Time spent working. A pause counts for a minute at most, and time in another tab not at all.

const LONGEST_PAUSE_MS = 60000;

export class Stopwatch {
  #last = performance.now();
  #elapsed = 0;

  constructor() {
    for (const type of ["keydown", "pointerdown", "wheel"]) {
      addEventListener(type, () => this.#tick(), { capture: true, passive: true });
    }
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.#tick();
      else this.#last = performance.now();
    });
  }

  #tick() {
    const now = performance.now();
    this.#elapsed += Math.min(now - this.#last, LONGEST_PAUSE_MS);
    this.#last = now;
  }

  /** The seconds since the last lap. */
  lap() {
    this.#tick();
    const seconds = this.#elapsed / 1000;
    this.#elapsed = 0;
    return seconds;
  }
}
