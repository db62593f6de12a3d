import { complain } from "./notices.js";

const wake = new EventTarget();

/** Has the page load its data now, because something was done to it. */
export const pollNow = () => wake.dispatchEvent(new Event("now"));

/** @type {(milliseconds: number) => Promise<unknown>} */
function sleep(milliseconds) {
  const signal = AbortSignal.timeout(milliseconds);
  return new Promise((resolve) => {
    signal.addEventListener("abort", resolve);
    wake.addEventListener("now", resolve, { signal });
  });
}

/**
 * Loads and draws, and goes on doing so until the page is left: often while `isLive`, and seldom otherwise.
 * @template Data
 * @param {AbortSignal} signal
 * @param {{ load: () => Promise<Data>, draw: (data: Data) => void, isLive: (data: Data) => boolean }} page
 */
export async function poll(signal, { load, draw, isLive }) {
  let data = await load();
  /** @type {(() => void) | null} */
  let withdrawComplaint = null;
  const repeat = async () => {
    while (!signal.aborted) {
      draw(data);
      await sleep(isLive(data) ? 700 : 5000);
      try {
        data = signal.aborted ? data : await load();
        withdrawComplaint?.();
        withdrawComplaint = null;
      } catch (error) {
        withdrawComplaint ??= complain(error);
      }
    }
  };
  repeat().catch(complain);
}
