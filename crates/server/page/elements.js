// The page's elements, and what the browser remembers of them.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page lacks #${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function make(name, properties, ...children) {
  const element = document.createElement(name);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`neroli.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * Says whether it could. The user may forbid storage, and it may be full.
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`neroli.${name}`, value);
    return true;
  } catch {
    return false;
  }
}
