// The document that a payment pays. Only its text and plain pictures are shown here, so nothing in it can run.
import { download, fetchFile, find } from "../core/api.js";
import { h } from "../core/dom.js";
import { alertTo } from "./dialogs.js";
import { button, hint, own, row } from "./widgets.js";

/** Null if the payment has no document, or it is not kept. A document never changes, so read it once. */
export async function loadEvidence({ id, document_sha256: hash }) {
  const kept = hash && (await find(`/payments/${id}/document/text`));
  if (!kept?.media_type.startsWith("image/")) {
    return kept ?? null;
  }
  return { ...kept, picture: await asDataUrl(await fetchFile(`/payments/${id}/document`)) };
}

/** The text of the document that a preview has read. */
export const loadPreviewed = (runId) => find(`/runs/${runId}/document/text`).catch(() => null);

/** `kept` has the document's `text`, and perhaps a `picture`. */
export const documentView = (kept) => [
  kept.picture && h("img", { class: "evidence", src: kept.picture, alt: "The scanned document" }),
  kept.text
    ? h("pre", { class: "evidence", tabindex: 0, "aria-label": "The document's text" }, own(kept.text))
    : hint("No text was read in it."),
];

export function evidence({ id, document_sha256: hash }, kept) {
  if (!kept) {
    return hash && hint("Its document is not kept.");
  }
  const save = () => download(`/payments/${id}/document`).catch(alertTo("The document was not saved"));
  return [h("h3", null, "The document"), documentView(kept), row(button("Save the original", save))];
}

export const asDataUrl = (file) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result),
      onerror: () => reject(new Error("The file could not be read.")),
    });
    reader.readAsDataURL(file);
  });
