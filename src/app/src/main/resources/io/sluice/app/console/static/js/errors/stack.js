// Reads and changes one mapping's error rows. Requests take turns, so that none overtakes an earlier one.

/** @import { Query } from "../api.js" */
import { download, get, isConflict, mappingPath, post, upload } from "../api.js";

/** @param {Api.Row} row */
export const isOpen = (row) => row.state === "rejected" || row.state === "held";

/**
 * Names rows with the revisions that were on the screen, so that nobody's edit is overwritten.
 * @param {Api.Row[]} rows
 */
export const asSeen = (rows) => ({ rows: Object.fromEntries(rows.map((row) => [row.id, row.revision])) });

/** @type {Map<string, Stack>} */
const stacks = new Map();

/** @param {string} mapping */
export function stackOf(mapping) {
  const stack = stacks.get(mapping) ?? new Stack(mapping);
  stacks.set(mapping, stack);
  return stack;
}

/** Dispatches "edit" when it has changed rows that it knows, and "outdated" when a page must be read again. */
export class Stack extends EventTarget {
  /** @type {Map<string, Api.GridRow>} The rows as they were last read, by id. */
  rows = new Map();
  /** @type {string[]} The edits made in this tab, the latest last. */
  edits = [];
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** Whether this tab has changed rows since it read them. */
  #outdated = false;
  #path;

  /** @param {string} mapping */
  constructor(mapping) {
    super();
    this.mapping = mapping;
    this.#path = `${mappingPath(mapping)}/errors`;
  }

  /** @type {<T>(work: () => T | Promise<T>) => Promise<T>} */
  inTurn(work) {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }

  /** @returns {Promise<Api.Summary>} */
  summary() {
    return get(`${this.#path}/summary`);
  }

  /** @param {Query} query */
  page(query) {
    return this.inTurn(async () => {
      /** @type {Api.Page} */
      const page = await get(this.#path, query);
      this.rows = new Map(page.rows.map((row) => [row.id, row]));
      this.#outdated = false;
      return page;
    });
  }

  /** @type {(filter: Query) => Promise<Api.Extent>} */
  count(filter) {
    return this.inTurn(() => get(`${this.#path}/count`, filter));
  }

  /**
   * Reads a row anew. The caller has the turn.
   * @param {string} id
   */
  async story(id) {
    /** @type {Api.GridStory} */
    const row = await get(`${this.#path}/${id}`);
    this.rows.set(id, row);
    return row;
  }

  /**
   * A row as this tab's own edits have left it. The caller has the turn.
   * @param {string} id
   */
  async known(id) {
    return (!this.#outdated && this.rows.get(id)) || this.story(id);
  }

  /**
   * Gives each row values of its own. They keep their places on the page. The caller has the turn.
   * @type {(rows: Api.Row[], cells: Record<string, Api.Row["row"]>) => Promise<void>}
   */
  async fixCells(rows, cells) {
    const answer = this.#noted(await post(`${this.#path}/fix`, { ...asSeen(rows), cells, whole: false }));
    for (const row of answer.rows) {
      this.rows.set(row.id, row);
    }
    this.dispatchEvent(new Event("edit"));
  }

  /** @type {(action: "fix" | "discard", request: () => object) => Promise<Api.EditAnswer>} */
  change(action, request) {
    return this.#outdating(async () => this.#noted(await post(`${this.#path}/${action}`, request())));
  }

  /**
   * Takes back an edit, the last edit of some rows or, with no argument, the last one made in this tab.
   * @type {(which?: { edit: string } | ReturnType<typeof asSeen>) => Promise<Api.Undone>}
   */
  undo(which) {
    return this.#outdating(async () => {
      const request = which ?? { edit: this.edits.at(-1) };
      if ("edit" in request && !request.edit) {
        throw new Error("There is no edit left to take back here. A row's id opens its history, where older ones can be.");
      }
      const forget = () => {
        this.edits = this.edits.filter((edit) => !("edit" in request && edit === request.edit));
      };
      /** @type {Promise<Api.Undone>} */
      const undone = post(`${this.#path}/undo`, request);
      // After an outage it can be tried again.
      await undone.then(forget, (error) => isConflict(error) && forget());
      return undone;
    });
  }

  /** @type {(filter: Query, format: string) => Promise<void>} */
  async export(filter, format) {
    await this.#last;
    await download(`${this.#path}/export`, { ...filter, format }, `${this.mapping}-errors.${format}`);
  }

  /** @type {(file: File, encoding: string | null) => Promise<Api.ImportPreview>} */
  previewImport(file, encoding) {
    return this.inTurn(() => upload(`${this.#path}/import/preview`, { name: file.name, encoding }, file));
  }

  /** @type {(file: File, encoding: string | null) => Promise<Api.EditAnswer>} */
  import(file, encoding) {
    return this.#outdating(async () => this.#noted(await upload(`${this.#path}/import`, { name: file.name, encoding }, file)));
  }

  /** @param {Api.EditAnswer} answer */
  #noted(answer) {
    if (answer.edit) {
      this.edits.push(answer.edit);
    }
    return answer;
  }

  /**
   * After a refusal too, the page is read again, and before the caller goes on.
   * @type {<T>(work: () => Promise<T>) => Promise<T>}
   */
  #outdating(work) {
    const outdate = () => {
      this.#outdated = true;
      return work();
    };
    return this.inTurn(outdate).finally(() => {
      this.dispatchEvent(new Event("outdated"));
      return this.#last;
    });
  }
}
