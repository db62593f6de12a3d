// The JSON API, which docs/console-api.md describes. Its types are in src/app/lint/api.d.ts.

/** @typedef {Record<string, string | number | null | undefined | string[]>} Query */

const UNAUTHORIZED = 401;
const CONFLICT = 409;

/** Dispatches "change" after each answer. */
export const login = Object.assign(new EventTarget(), { expired: false });

class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const isConflict = (error) => error instanceof ApiError && error.status === CONFLICT;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error)).replace(/(?<![.?\n])$/, ".");

/**
 * A path with a query. Absent values are left out, and a list repeats its name.
 * @type {(path: string, values?: Query) => string}
 */
export function withQuery(path, values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, String(item)]));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new ApiError("Sluice does not answer. Check your connection, and that the server is running.", 0);
  });
  login.expired = response.status === UNAUTHORIZED;
  login.dispatchEvent(new Event("change"));
  if (login.expired) {
    throw new ApiError("Your login has expired.", UNAUTHORIZED);
  }
  if (!response.ok) {
    const fault = await response.json().catch(() => null);
    throw new ApiError(fault?.error ?? `The server answered with status ${response.status}.`, response.status);
  }
  return response;
}

/** @type {<T>(path: string, type: string, body: BodyInit) => Promise<T>} */
const send = async (path, type, body) => (await request(path, { method: "POST", headers: { "Content-Type": type }, body })).json();

/** @type {<T>(path: string, query?: Query) => Promise<T>} */
export const get = async (path, query) => (await request(withQuery(path, query))).json();

/** @type {<T>(path: string, body?: object) => Promise<T>} */
export const post = (path, body = {}) => send(path, "application/json", JSON.stringify(body));

/** @type {<T>(path: string, query: Query, file: File) => Promise<T>} */
export const upload = (path, query, file) => send(withQuery(path, query), "application/octet-stream", file);

/**
 * Saves an answer as a file, once all of it has come.
 * @type {(path: string, query: Query, name: string) => Promise<void>}
 */
export async function download(path, query, name) {
  const href = URL.createObjectURL(await (await request(withQuery(path, query))).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {string} name */
export const mappingPath = (name) => `mappings/${encodeURIComponent(name)}`;

/** @param {string} id */
export const runPath = (id) => `runs/${encodeURIComponent(id)}`;

/**
 * A mapping, or why it cannot be read.
 * @type {(name: string) => Promise<Api.MappingState | Api.MappingFault>}
 */
export const getMapping = (name) =>
  /** @type {Promise<Api.MappingState>} */ (get(mappingPath(name))).catch((error) => ({ name, error: messageOf(error), last_run: null }));
