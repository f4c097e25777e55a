// Builds and updates elements. Strings only ever become text nodes, so nothing here can parse markup.

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = ["svg", "path", "rect", "title"];

/** Attributes named on… are handlers. Null, undefined, false and "" children are left out. */
export function h(tag, attributes, ...children) {
  const element = SVG_TAGS.includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) {
      element[name] = value;
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodes(children));
  return element;
}

/**
 * Makes the children of `parent` look like `content` while keeping the elements that are there, and with them the
 * focus, the selection and open details. An element with a data-key is never reused for another key, so a focused
 * button cannot come to stand for another payment. If the focused element goes, what was around it gets the focus.
 */
export function patch(parent, content) {
  const around = [];
  for (let element = document.activeElement; parent.contains(element); element = element.parentElement) {
    around.push(element);
  }
  patchChildren(parent, content);
  const nearest = around.find((element) => element.isConnected);
  if (nearest && document.activeElement !== nearest) {
    focus(nearest === around[0] ? nearest : (nearest.closest("section, tr") ?? nearest));
  }
}

/** Also for an element that the Tab key does not stop at. */
export function focus(element) {
  if (element.tabIndex < 0) {
    element.tabIndex = -1;
  }
  element.focus({ preventScroll: true });
}

function patchChildren(parent, content) {
  const spare = [...parent.childNodes];
  const wanted = nodes([content]).map((fresh) => {
    const index = spare.findIndex((old) => old.nodeName === fresh.nodeName && old.dataset?.key === fresh.dataset?.key);
    return index < 0 ? fresh : update(spare.splice(index, 1)[0], fresh);
  });
  spare.forEach((old) => old.remove());
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) {
      parent.insertBefore(node, parent.childNodes[index] ?? null);
    }
  });
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.textContent !== fresh.textContent) {
      old.textContent = fresh.textContent;
    }
    return old;
  }
  old
    .getAttributeNames()
    .filter((name) => !["open", "tabindex"].includes(name) && !fresh.hasAttribute(name))
    .forEach((name) => old.removeAttribute(name));
  [...fresh.attributes]
    .filter(({ name, value }) => old.getAttribute(name) !== value)
    .forEach(({ name, value }) => old.setAttribute(name, value));
  old.onclick = fresh.onclick;
  if (old.type === "checkbox") {
    old.checked = fresh.checked;
  }
  patchChildren(old, [...fresh.childNodes]);
  return old;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}
