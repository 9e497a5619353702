// The only ways in which the page is built. Strings always become text.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} name That of a symbol in index.html. */
export function icon(name) {
  const SVG = "http://www.w3.org/2000/svg";
  const made = document.createElementNS(SVG, "svg");
  made.setAttribute("aria-hidden", "true");
  made.setAttribute("class", name);
  made.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#icon-${name}`);
  return made;
}

/**
 * Replaces the children only if they differ, so that nothing is announced or animated twice.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function fill(parent, children) {
  const old = parent.childNodes;
  if (old.length === children.length && children.every((child, place) => child.isEqualNode(old[place]))) return;
  parent.replaceChildren(...children);
}

/**
 * Unlike `disabled`, this lets a button keep the focus.
 * @param {string} id
 * @param {boolean} isEnabled
 */
export function enable(id, isEnabled) {
  byId(id).ariaDisabled = String(!isEnabled);
}
