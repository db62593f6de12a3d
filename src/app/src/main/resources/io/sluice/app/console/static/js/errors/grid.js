// Draws a sheet, and hands it the mouse, the keyboard and the clipboard.
// The cursor's cell always holds a text field, unseen until it is typed in, so that every way of entering text works.

/** @import { View } from "../dom.js" */
/** @import { Place } from "./sheet.js" */
/** @import { Stack } from "./stack.js" */
import { classes, control, h } from "../dom.js";
import { complain } from "../notices.js";
import { isAtLeast } from "../roles.js";
import { button } from "../widgets.js";
import { drafts } from "./drafts.js";
import { pressKey } from "./keys.js";
import { Sheet } from "./sheet.js";
import { isOpen } from "./stack.js";
import { showStory } from "./story.js";
import { asTyped, fromClipboard, hiddenValue, shown, toClipboard } from "./values.js";
import { why } from "./why.js";

export class Grid {
  /** @type {{ current: HTMLTextAreaElement | null }} */
  #field = { current: null };
  #dragging = false;
  #ticked;
  #redraw;

  /**
   * @param {Stack} stack
   * @param {Set<string>} ticked the ids of the ticked rows
   * @param {() => void} redraw
   */
  constructor(stack, ticked, redraw) {
    this.sheet = new Sheet(stack);
    this.#ticked = ticked;
    this.#redraw = redraw;
  }

  /** @param {() => unknown} work */
  async attempt(work) {
    try {
      await work();
    } catch (error) {
      complain(error);
    }
  }

  tickMarked() {
    const rows = this.sheet.marked().flatMap(([place]) => this.sheet.rows[place?.line ?? -1] ?? []);
    this.#tick(rows, !rows.every((row) => this.#ticked.has(row.id)));
  }

  leave() {
    document.getElementById("where")?.focus();
  }

  /** Scrolls the cursor's cell into view, sideways only. */
  reveal() {
    const [cell, area] = [this.#field.current?.closest("td"), this.#field.current?.closest(".scrolls")];
    if (cell && area && cell.offsetLeft + cell.offsetWidth > area.clientWidth / 2 + area.scrollLeft) {
      area.scrollLeft = cell.offsetLeft - area.clientWidth / 3;
    }
  }

  /** After each drawing: until it is typed in, the field has the cell's value, all selected, for typing to replace. */
  sync() {
    const field = this.#field.current;
    if (field && !this.sheet.editor) {
      field.value = asTyped(this.sheet.valueAt(this.sheet.cursor));
      if (field === document.activeElement) {
        field.select();
      }
    }
  }

  /** @param {string | false} caption */
  view(caption) {
    const { rows, columns } = this.sheet;
    const marked = new Set(
      this.sheet
        .marked()
        .flat()
        .map(({ line, column }) => `${line} ${column}`),
    );
    const lines = rows.map((row, line) => {
      const cells = columns.map((name, column) =>
        this.#cell(row, name, { line, column }, marked.size > 1 && marked.has(`${line} ${column}`)),
      );
      const history = button(row.id, () => showStory(this.sheet.stack, row.id), {
        class: "link",
        tabindex: -1,
        title: "Open the row's history",
      });
      const reasons = why(this.sheet.stack, row, (name) => this.#go(() => this.sheet.moveTo({ line, column: columns.indexOf(name) })));
      const heading = h("th", { scope: "row" }, this.#box(`Select row ${row.id}`, [row], -1), history);
      return h(
        "tr",
        { key: row.id, class: classes(row.edited && "fixed"), "data-row": row.id },
        heading,
        cells,
        h("td", { class: "why" }, reasons),
      );
    });
    const headings = h(
      "tr",
      {},
      h("th", { scope: "col" }, this.#box(`Select the rows of ${rows[0]?.step} on this page`, rows, 0), "Row"),
      columns.map((name) => h("th", { scope: "col" }, name)),
      h("th", { scope: "col", class: "why" }, "Why"),
    );
    const table = h(
      "table",
      { class: "grid", role: "grid" },
      caption && h("caption", {}, caption),
      h("thead", {}, headings),
      h("tbody", {}, lines),
    );
    return h("div", { class: "scrolls sheet", key: rows[0]?.step }, table);
  }

  /** @type {(rows: Api.Row[], on: boolean) => void} */
  #tick(rows, on) {
    for (const row of rows.filter(isOpen)) {
      this.#ticked[on ? "add" : "delete"](row.id);
    }
    this.#redraw();
  }

  /** @type {(label: string, rows: Api.Row[], tabindex: number) => View} */
  #box(label, rows, tabindex) {
    const open = rows.filter(isOpen);
    const checked = open.every((row) => this.#ticked.has(row.id));
    /** @param {Event} event */
    const onchange = (event) => this.#tick(open, control(event).checked);
    return (
      open.length > 0 &&
      isAtLeast("steward", this.sheet.stack.mapping) &&
      h("input", { type: "checkbox", "aria-label": label, tabindex, checked, onchange })
    );
  }

  /**
   * Changes the sheet, and has the keyboard and the view follow the cursor.
   * @param {() => unknown} change
   */
  #go(change) {
    change();
    this.#redraw();
    const field = this.#field.current;
    field?.focus({ preventScroll: true });
    const { line, column } = this.sheet.corner;
    field?.closest("tbody")?.rows[line]?.cells[column + 1]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @type {(row: Api.GridRow, name: string, place: Place, marked: boolean) => View} */
  #cell(row, name, place, marked) {
    const { sheet } = this;
    const draft = drafts.find(sheet.stack.mapping, row.id, name);
    const value = sheet.valueAt(place);
    const faulty = row.faulty.includes(name);
    const changed = Object.hasOwn(row.before, name);
    const current = place.line === sheet.cursor.line && place.column === sheet.cursor.column;
    const states = [
      faulty && "faulty",
      row.hidden.includes(name) && "hidden",
      changed && "changed",
      marked && "marked",
      Boolean(draft) && (draft?.refusal ? "refused" : "saving"),
    ];
    /** @param {MouseEvent} event */
    const onmousedown = (event) => {
      if (event.button === 0 && !(current && sheet.editor)) {
        event.preventDefault();
        this.#dragging = true;
        addEventListener(
          "mouseup",
          () => {
            this.#dragging = false;
          },
          { once: true },
        );
        this.#go(() => sheet.moveTo(place, event.shiftKey));
      }
    };
    const attributes = {
      class: classes("cell", ...states),
      title: changed ? `Was: ${row.before[name]}` : (value ?? undefined),
      "data-column": name,
      onmousedown,
      onmouseenter: () => this.#dragging && this.#go(() => sheet.moveTo(place, true)),
      ondblclick: () => sheet.editor ?? this.#go(() => sheet.edit(false)),
    };
    const label = `${name} of row ${row.id}${faulty ? ", at fault" : ""}`;
    return h(
      "td",
      attributes,
      h("span", {}, row.hidden.includes(name) ? hiddenValue() : row.columns.includes(name) && shown(value)),
      current && this.#textField(label),
    );
  }

  /** @param {string} label */
  #textField(label) {
    const { sheet } = this;
    /** @type {(event: ClipboardEvent, work: (data: DataTransfer) => unknown) => void} */
    const withBlock = (event, work) => {
      const data = event.clipboardData;
      if (data && !sheet.editor) {
        event.preventDefault();
        this.#go(() => this.attempt(() => work(data)));
      }
    };
    /** @param {DataTransfer} data */
    const copy = (data) => data.setData("text/plain", toClipboard(sheet.copy()));
    return h("textarea", {
      ref: this.#field,
      class: classes(sheet.editor !== null && "open"),
      rows: 1,
      spellcheck: false,
      autocapitalize: "off",
      readOnly: !sheet.isEditable(sheet.cursor),
      "aria-label": label,
      onfocus: () => this.sync(),
      oninput: (event) => {
        sheet.edit(sheet.editor?.overtypes ?? true);
        Object.assign(sheet.editor ?? {}, { text: control(event).value });
        this.#redraw();
      },
      onkeydown: (event) => this.#press(event),
      // As in a spreadsheet, leaving a cell keeps what was typed. Leaving the window does neither.
      onblur: (event) => {
        if (sheet.editor && document.activeElement !== event.currentTarget) {
          sheet.commit();
          this.#redraw();
        }
      },
      oncopy: (event) => withBlock(event, copy),
      oncut: (event) => withBlock(event, (data) => [copy(data), sheet.paste([[null]])]),
      onpaste: (event) =>
        withBlock(event, (data) => data.types.includes("text/plain") && sheet.paste(fromClipboard(data.getData("text/plain")))),
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const field = control(event);
    if (!pressKey(this, event)) {
      return;
    }
    event.preventDefault();
    // Unless the key has sent the keyboard elsewhere.
    if (document.activeElement === field || !field.isConnected) {
      this.#go(() => {});
    }
    if (this.sheet.editor && event.key === "F2") {
      field.setSelectionRange(field.value.length, field.value.length);
    }
  }
}
