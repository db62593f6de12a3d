// One step's rows as a spreadsheet: where the cursor is, what is marked, and what is being typed. It knows no elements.

/** @import { Stack } from "./stack.js" */
import { count } from "../format.js";
import { isAtLeast } from "../roles.js";
import { drafts } from "./drafts.js";
import { isOpen } from "./stack.js";
import { asTyped } from "./values.js";

/** @typedef {{ line: number, column: number }} Place */
/** @typedef {{ id: string, column: string }} Cell */

/** With more columns than this, the faulty ones come first, so that they are in view. */
const NARROW = 6;

/** @type {(value: number, length: number) => number} */
const within = (value, length) => Math.max(0, Math.min(value, length - 1));

/** @type {(from: number, to: number) => number[]} */
const span = (from, to) => Array.from({ length: Math.abs(to - from) + 1 }, (_, index) => Math.min(from, to) + index);

export class Sheet {
  /** @type {Api.GridRow[]} */
  rows = [];
  /** @type {string[]} */
  columns = [];
  /** @type {Place} */
  cursor = { line: 0, column: 0 };
  /** @type {Place} The corner of the marked block that is opposite the cursor. */
  corner = this.cursor;
  /** @type {(Cell & { replaces: string | null, text: string, overtypes: boolean }) | null} */
  editor = null;

  /** @param {Stack} stack */
  constructor(stack) {
    this.stack = stack;
  }

  /**
   * Takes the rows as they now are. The columns keep their order, and the cursor its row.
   * @param {Api.GridRow[]} rows
   */
  update(rows) {
    const all = [...new Set(rows.flatMap((row) => row.columns))];
    const faulty = all.length > NARROW ? all.filter((column) => rows.some((row) => row.faulty.includes(column))) : [];
    this.columns = [...new Set([...this.columns, ...faulty, ...all])];
    const before = this.rows;
    this.rows = rows;
    /** @type {(place: Place) => Place} */
    const follow = ({ line, column }) => {
      const found = rows.findIndex((row) => row.id === before[line]?.id);
      return { line: found < 0 ? within(line, rows.length) : found, column };
    };
    [this.cursor, this.corner] = [follow(this.cursor), follow(this.corner)];
    if (before.length === 0) {
      this.moveTo(this.#faults()[0] ?? this.cursor);
    }
    if (this.editor && this.editor.id !== rows[this.cursor.line]?.id) {
      this.commit();
    }
  }

  /**
   * What a cell shows: its draft, if it has one.
   * @param {Place} place
   */
  valueAt({ line, column }) {
    const [row, name = ""] = [this.rows[line], this.columns[column]];
    const draft = row && drafts.find(this.stack.mapping, row.id, name);
    return draft ? draft.value : (row?.row[name] ?? null);
  }

  /** @param {Place} place */
  isEditable({ line, column }) {
    const [row, name] = [this.rows[line], this.columns[column]];
    const open = row !== undefined && name !== undefined && isOpen(row) && row.columns.includes(name);
    return open && !row.hidden.includes(name) && isAtLeast("steward", this.stack.mapping);
  }

  /** The marked places, line by line. */
  marked() {
    const columns = span(this.cursor.column, this.corner.column);
    return span(this.cursor.line, this.corner.line).map((line) => columns.map((column) => ({ line, column })));
  }

  /** @type {(place: Place, extend?: boolean) => void} */
  moveTo({ line, column }, extend = false) {
    this.commit();
    this.corner = { line: within(line, this.rows.length), column: within(column, this.columns.length) };
    this.cursor = extend ? this.cursor : this.corner;
  }

  /** @type {(down: number, right: number, extend?: boolean) => void} */
  moveBy(down, right, extend = false) {
    const { line, column } = extend ? this.corner : this.cursor;
    this.moveTo({ line: line + down, column: column + right }, extend);
  }

  /**
   * Moves to the next or last cell in reading order. Returns false where there is none.
   * @param {1 | -1} direction
   */
  advance(direction) {
    const width = this.columns.length;
    const next = this.cursor.line * width + this.cursor.column + direction;
    const exists = next >= 0 && next < this.rows.length * width;
    this.moveTo(exists ? { line: Math.floor(next / width), column: next % width } : this.cursor);
    return exists;
  }

  moveToNextFault() {
    const { line, column } = this.cursor;
    const faults = this.#faults();
    this.moveTo(faults.find((at) => at.line > line || (at.line === line && at.column > column)) ?? faults[0] ?? this.cursor);
  }

  /**
   * Opens the cursor's cell.
   * @param {boolean} overtypes whether typing began at once, after which arrows leave the cell
   */
  edit(overtypes) {
    if (this.isEditable(this.cursor)) {
      this.corner = this.cursor;
      this.editor ??= { ...this.#target(this.cursor), text: asTyped(this.valueAt(this.cursor)), overtypes };
      this.editor.overtypes = overtypes;
    }
  }

  /** Saves what was typed. A cell left blank becomes null. */
  commit() {
    if (this.editor) {
      const { id, column, replaces, text } = this.editor;
      const { mapping } = this.stack;
      this.editor = null;
      if (text !== asTyped(replaces) || drafts.find(mapping, id, column)?.refusal) {
        drafts.save(mapping, [{ mapping, id, column, replaces, value: text || null }]);
      }
    }
  }

  /**
   * Puts a block at the marked one's corner. One that fits into it several times is repeated.
   * @param {(string | null)[][]} block
   */
  paste(block) {
    const marked = this.marked();
    const { line: top, column: left } = marked[0]?.[0] ?? this.cursor;
    /** @type {(own: number, room: number) => number} */
    const extent = (own, room) => (room % own === 0 ? room : own);
    const cells = span(0, extent(block.length, marked.length) - 1).flatMap((down) => {
      const values = block[down % block.length] ?? [];
      return span(0, extent(values.length, marked[0]?.length ?? 1) - 1).map((right) => ({
        place: { line: top + down, column: left + right },
        value: values[right % values.length] ?? null,
      }));
    });
    const outside = cells.filter(({ place }) => !this.isEditable(place)).length;
    if (outside > 0) {
      throw new Error(`Nothing was changed: ${count(outside, "cell")} would lie outside the open rows that you may edit.`);
    }
    this.moveTo({ line: top, column: left });
    this.moveTo(cells.at(-1)?.place ?? this.cursor, true);
    const { mapping } = this.stack;
    drafts.save(
      mapping,
      cells.map(({ place, value }) => ({ mapping, ...this.#target(place), value })),
    );
  }

  copy() {
    return this.marked().map((line) => line.map((place) => this.valueAt(place)));
  }

  /** Copies the first marked line into the others or, if only one is marked, the line above into it. */
  fillDown() {
    const [first = [], ...others] = this.marked();
    const above = others.length === 0 ? 1 : 0;
    if (this.cursor.line >= above) {
      this.paste([first.map(({ line, column }) => this.valueAt({ line: line - above, column }))]);
    }
  }

  /**
   * The cell at a place, with the value that it will have when a new one takes its turn.
   * @param {Place} place
   */
  #target(place) {
    const [row, column = ""] = [this.rows[place.line], this.columns[place.column]];
    const id = row?.id ?? "";
    const refused = drafts.find(this.stack.mapping, id, column)?.refusal;
    return { id, column, replaces: refused ? (row?.row[column] ?? null) : this.valueAt(place) };
  }

  #faults() {
    return this.rows.flatMap((row, line) => this.columns.flatMap((name, column) => (row.faulty.includes(name) ? { line, column } : [])));
  }
}
