// The console's own addresses.

/** @import { Query } from "./api.js" */
import { mappingPath, runPath, withQuery } from "./api.js";

export const homeLink = "#/";

/** @type {(name: string, query?: Query) => string} */
export const mappingLink = (name, query) => withQuery(`#/${mappingPath(name)}`, query);

/** @type {(name: string, query?: Query) => string} */
export const errorsLink = (name, query) => withQuery(`#/${mappingPath(name)}/errors`, query);

/** @param {string} id */
export const runLink = (id) => `#/${runPath(id)}`;
