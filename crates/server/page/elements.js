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

/**
 * Unlike `File.text`, this reads the UTF-16 that spreadsheets save. It gives null for a file that is no text.
 * @param {File} file
 * @returns {Promise<string | null>}
 */
export function readText(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener("loadend", () => {
      const { result } = reader;
      resolve(typeof result === "string" && !result.includes("\ufffd") ? result : null);
    });
    reader.readAsText(file);
  });
}
