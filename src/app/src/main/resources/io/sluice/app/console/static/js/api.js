// The JSON API, which docs/console.md describes.

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A path with a query. Absent values are left out, and a list repeats its name. */
export function withQuery(path, values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, item]));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

async function request(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new ApiError("Sluice does not answer. Check that `sluice serve` is still running.", 0);
  }
  if (response.status === 401) {
    // The first page leads to whichever way of signing in the console has.
    location.assign("./");
  }
  const body = await response.json().catch(() => null);
  if (!response.ok || body === null) {
    throw new ApiError(body?.error ?? `The server answered with status ${response.status}.`, response.status);
  }
  return body;
}

const send = (path, type, body) => request(path, { method: "POST", headers: { "Content-Type": type }, body });

export const get = (path, query) => request(withQuery(path, query));
export const post = (path, body = {}) => send(path, "application/json", JSON.stringify(body));
export const upload = (path, query, file) => send(withQuery(path, query), "application/octet-stream", file);

export const mappingPath = (name) => `mappings/${encodeURIComponent(name)}`;
export const runPath = (id) => `runs/${encodeURIComponent(id)}`;
