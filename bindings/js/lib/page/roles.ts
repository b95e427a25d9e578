// What an element is to the text around it, and whether its own text may be translated.

import { language } from "../registry.js";
import { isElement, isHidden, isText, LETTER, outer } from "./dom.js";
import { originalValue } from "./label.js";

/**
 * A block divides passages. An inline element is part of one. An atom takes the place of a word, and a silent element
 * stays beside its neighbour. All but inline ones may have passages of their own.
 */
export type Role = "block" | "inline" | "atom" | "silent";

const UNSEEN = "script,style,template,noscript,link,meta,base,rt,rp,wbr";
/** Their content is no prose. */
const VERBATIM = "code,kbd,samp,tt,var,math,textarea,canvas,video,audio,object,iframe";
const ICONS = "[class*=material-icons],[class*=material-symbols],[class*=google-symbols]";
const CONTROLS = "input,select,textarea,button";
const ATOMS = `${VERBATIM},${ICONS},${CONTROLS},svg,img,embed,output,slot`;
/** Whatever their style: the items of a menu are often set in one line. */
const BLOCKS = "br,li,dt,dd,td,th,title,desc,text,option,tspan[x],tspan[y],[slot]";
const PHRASES = "a,abbr,b,cite,del,em,i,ins,label,mark,q,s,small,span,strong,sub,sup,time,u";
const CASED = /[\p{Lu}\p{Ll}]/u;
/** A longer element that declares another language is more likely to be wrong about it than to be a quotation. */
const LONGEST_QUOTATION = 1000;

/** It remembers its answers, so make another once the page may have changed. */
export class Roles {
  #root: Element;
  #from: string;
  #roles = new Map<Element, Role>();
  #allowed = new Map<Element, boolean>();
  #menus = new Map<Node, boolean>();

  constructor(root: Element, from = "") {
    this.#root = root;
    this.#from = language(from);
  }

  of(node: Node): Role {
    if (!isElement(node)) return isText(node) ? "inline" : "silent";
    if (!this.#roles.has(node)) this.#roles.set(node, this.#findRole(node));
    return this.#roles.get(node)!;
  }

  /** Whether the element's attributes may be translated. */
  allowsLabels(element: Element): boolean {
    const parent = outer(element);
    const own = this.#switchOf(element);
    if (element.matches(UNSEEN) || own === false) return false;
    return own ?? (!parent || (parent.matches("iframe") ? this.allowsLabels(parent) : this.allowsText(parent)));
  }

  allowsText(element: Element): boolean {
    if (!this.#allowed.has(element)) this.#allowed.set(element, !this.#isClosed(element) && this.allowsLabels(element));
    return this.#allowed.get(element)!;
  }

  #isClosed(element: Element): boolean {
    if (element.matches("pre")) return element.getAttribute("translate") !== "yes" && isCode(element);
    return element.matches(`${VERBATIM},${ICONS}`) || !!(element as HTMLElement).isContentEditable;
  }

  /** What the element itself says of translation, if anything. */
  #switchOf(element: Element): boolean | undefined {
    const own = element.getAttribute("translate")?.toLowerCase();
    if (own === "no" || element.matches(".notranslate")) return false;
    if (own === "yes" || own === "") return true;
    return this.#isForeign(element) ? false : undefined;
  }

  #isForeign(element: Element): boolean {
    const declared = language(originalValue(element, "lang") ?? "");
    if (!this.#from || ["", "und", "mul", this.#from].includes(declared)) return false;
    return (
      !element.matches("html,body") && !element.contains(this.#root) && element.textContent.length < LONGEST_QUOTATION
    );
  }

  #findRole(element: Element): Role {
    if (element.matches(UNSEEN)) return "silent";
    if (element.matches(BLOCKS) || element === this.#root) return "block";
    const style = getComputedStyle(element);
    if (element.matches(PHRASES) && isHidden(element)) return "silent";
    if (!/^(inline|contents|ruby|math)/.test(style.display)) return "block";
    const parent = outer(element);
    // The letters that touch an atom would be kept with it, as the plural of a word of code must be.
    const touches =
      Number(CASED.test(textIn(element.previousSibling).slice(-1))) +
      Number(CASED.test(textIn(element.nextSibling).slice(0, 1)));
    if (touches > 0 && element.matches(CONTROLS)) return "block";
    if (touches > 0 && isPicture(element)) return touches === 2 ? "block" : "silent";
    const isBox = style.display.startsWith("inline-") || element.shadowRoot || element.matches(ATOMS);
    if (isBox || !this.allowsText(element) || !parent || !this.allowsText(parent)) return "atom";
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) {
      if (this.of(child) === "block") return "block";
    }
    if (element.matches("sup") && (element.querySelector("a") || !LETTER.test(element.textContent))) return "silent";
    if (element.matches("a,label") && this.#isMenu(element.parentNode!)) return "block";
    return standsApart(element, style) ? "block" : "inline";
  }

  /** Links with no words between them make no sentence. */
  #isMenu(parent: ParentNode): boolean {
    if (!this.#menus.has(parent)) {
      const worded = [...parent.childNodes].filter(
        (node) => (isText(node) || isElement(node)) && LETTER.test(node.textContent!),
      );
      const isLink = (node: Node) => isElement(node) && node.matches("a,label");
      this.#menus.set(parent, worded.filter(isLink).length > 1 && !worded.some(isText));
    }
    return this.#menus.get(parent)!;
  }
}

function textIn(node: Node | null): string {
  return isText(node) || isElement(node) ? node.textContent : "";
}

function isPicture(element: Element): boolean {
  return element.matches(`svg,img,${ICONS}`) || (element.childElementCount > 0 && !element.textContent);
}

/** Whether it touches a neighbour's word, but is shown or spelt as another word: a tag, a badge. */
function standsApart(element: Element, style: CSSStyleDeclaration): boolean {
  const isApart = (before: string, after: string, gaps: string[]) => {
    const joint = before.slice(-1) + after.slice(0, 1);
    const isSpaced = () => gaps.some((gap) => parseFloat(style.getPropertyValue(gap)) > 1);
    // Scripts without spaces have no case, and their words always touch.
    return /^[\p{Lu}\p{Ll}\p{N}]{2}$/u.test(joint) && (/\p{Ll}\p{Lu}/u.test(joint) || isSpaced());
  };
  const own = element.textContent;
  return (
    isApart(textIn(element.previousSibling), own, ["margin-left", "padding-left"]) ||
    isApart(own, textIn(element.nextSibling), ["margin-right", "padding-right"])
  );
}

/** A `pre` is prose only if it starts as a sentence does, and has none of the signs of a program. */
function isCode(pre: Element): boolean {
  const text = pre.textContent;
  const startsAsProse = /^[\s"“'(*•\-\d.]*(\p{Lu}(\p{Ll}*[\s,'’])|\p{Lo})/u.test(text);
  const hasSigns =
    /[{};]\s*$|^\s*([$#>]\s?[a-z]|\/\/)|[\w)\]] ?(=|:=|=>|->|==|\+=) ?\S|\w\(\)|\w::\w|<\/?[a-z]|\s--[a-z]/m.test(text);
  return !startsAsProse || hasSigns || pre.matches("[class*=lang],[class*=highlight],[class*=code]");
}
