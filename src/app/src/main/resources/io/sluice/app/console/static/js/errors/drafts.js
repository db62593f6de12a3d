// The values that were typed and are not saved yet. Each stays, through moves, reloads and logins, until it is saved or dropped.

/** @import { Stack } from "./stack.js" */
import { isConflict, login, messageOf } from "../api.js";
import { count } from "../format.js";
import { isOpen, stackOf } from "./stack.js";

/**
 * @typedef {object} Draft
 * @property {string} mapping
 * @property {string} id the row's
 * @property {string} column
 * @property {string | null} value
 * @property {string | null} replaces the value that its author saw in the cell
 * @property {string} [refusal] why it is not saved; absent while it is on its way
 */

/** @type {(mapping: string, id: string, column: string) => string} */
const keyOf = (mapping, id, column) => JSON.stringify([mapping, id, column]);

/** @type {(stack: Stack, block: Draft[]) => Promise<void>} */
async function send(stack, block) {
  /** @type {Api.GridRow[]} */
  const rows = [];
  /** @type {Record<string, Api.Row["row"]>} */
  const cells = {};
  for (const [id, own] of Map.groupBy(block, (draft) => draft.id)) {
    // The revision is taken only now, after this tab's earlier edits, so the values tell whether another came between.
    const row = await stack.known(id);
    const changes = own.filter((draft) => draft.value !== row.row[draft.column]);
    if (isOpen(row) && changes.some((draft) => draft.replaces !== row.row[draft.column])) {
      throw new Error(`Row ${id} has changed since you read it.`);
    }
    if (changes.length > 0) {
      rows.push(row);
      cells[id] = Object.fromEntries(changes.map((draft) => [draft.column, draft.value]));
    }
  }
  try {
    await (rows.length > 0 && stack.fixCells(rows, cells));
  } catch (error) {
    await Promise.allSettled(isConflict(error) ? rows.map((row) => stack.story(row.id)) : []);
    throw error;
  }
}

/** Dispatches "change". */
class Drafts extends EventTarget {
  /** @type {Map<string, Draft>} */
  #byCell = new Map();
  #storageKey = "";

  /**
   * Takes up what this user had left unsaved in this tab.
   * @param {string} user
   */
  restore(user) {
    this.#storageKey = `drafts of ${user}`;
    /** @type {Draft[]} */
    const stored = JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "[]");
    this.#put(stored.map((draft) => ({ ...draft, refusal: "The page was left before this was saved." })));
  }

  all() {
    return [...this.#byCell.values()];
  }

  /** @type {(mapping: string, id: string, column: string) => Draft | undefined} */
  find(mapping, id, column) {
    return this.#byCell.get(keyOf(mapping, id, column));
  }

  /**
   * Saves cells of one mapping, together or not at all.
   * @type {(mapping: string, block: Draft[]) => Promise<void>}
   */
  save(mapping, block) {
    const stack = stackOf(mapping);
    this.#put(block);
    return stack.inTurn(async () => {
      try {
        await send(stack, block);
        this.drop(block);
      } catch (error) {
        this.#put(block.filter((draft) => this.#isLatest(draft)).map((draft) => ({ ...draft, refusal: messageOf(error) })));
      }
    });
  }

  /** @param {Draft[]} block */
  drop(block) {
    for (const { mapping, id, column } of block.filter((draft) => this.#isLatest(draft))) {
      this.#byCell.delete(keyOf(mapping, id, column));
    }
    this.#changed();
  }

  /**
   * Waits for a mapping's edits, and fails if any was refused: a run would load the rows without it.
   * @param {string} mapping
   */
  async requireSaved(mapping) {
    await stackOf(mapping).inTurn(() => {});
    const unsaved = this.all().filter((draft) => draft.mapping === mapping).length;
    if (unsaved > 0) {
      throw new Error(`Nothing was started. First save or drop the ${count(unsaved, "value")} that you typed.`);
    }
  }

  /** @param {Draft} draft */
  #isLatest(draft) {
    return this.find(draft.mapping, draft.id, draft.column) === draft;
  }

  /** @param {Draft[]} block */
  #put(block) {
    for (const draft of block) {
      this.#byCell.set(keyOf(draft.mapping, draft.id, draft.column), draft);
    }
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
    try {
      sessionStorage.setItem(this.#storageKey, JSON.stringify(this.all()));
    } catch {
      // The browser has no room for so much. The values are still saved, and leaving the page asks first.
    }
  }
}

export const drafts = new Drafts();

addEventListener("beforeunload", (event) => {
  if (drafts.all().length > 0 && !login.expired) {
    event.preventDefault();
  }
});
