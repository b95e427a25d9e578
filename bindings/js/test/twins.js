// One app in each framework. Each takes an element and a state, and returns a function that sets another state.

import Svelte4 from "app:svelte4";
import Svelte5 from "app:svelte5";
import { createElement as h, Fragment } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import html from "solid-js/html";
import { createStore } from "solid-js/store";
import { render } from "solid-js/web";
import { createClassComponent } from "svelte/legacy";
import { createApp, nextTick, reactive } from "vue/dist/vue.esm-bundler.js";

const settled = () => new Promise((resume) => setTimeout(resume));

export function react(element, first) {
  const root = createRoot(element);
  const both = (one, other) => h(Fragment, null, one, " ", other);
  const view = ({ a, b, c, n, list }) =>
    h(
      Fragment,
      null,
      h("div", null, a && both(h("span", null, "Red"), h("a", null, "shirt")), h("p", null, "Price: ", n, " dollars")),
      h("p", null, "Your order has ", b ? "" : "not ", "been paid."),
      h(
        "p",
        null,
        "The ",
        c ? both(h("b", null, "red"), h("i", null, "car")) : "house",
        " has ",
        n,
        " doors",
        list.map((item) => h(Fragment, { key: item }, ", ", h("u", null, item))),
        ".",
      ),
    );
  const set = (state) => flushSync(() => root.render(view(state)));
  set(first);
  return set;
}

export function vue(element, first) {
  const state = reactive(first);
  const template = `
    <div><template v-if="a"><span>Red</span> <a>shirt</a></template><p>Price: {{ n }} dollars</p></div>
    <p>Your order has {{ b ? "" : "not " }}been paid.</p>
    <p>The <template v-if="c"><b>red</b> <i>car</i></template><template v-else>house</template> has {{ n }}
      doors<template v-for="item in list" :key="item">, <u>{{ item }}</u></template>.</p>`;
  createApp({ template, setup: () => state }).mount(element);
  return (next) => nextTick(void Object.assign(state, next));
}

export function svelte4(target, props) {
  const app = new Svelte4({ target, props });
  return (next) => settled(app.$set(next));
}

export function svelte5(target, props) {
  const app = createClassComponent({ component: Svelte5, target, props });
  return (next) => settled(app.$set(next));
}

export function solid(element, first) {
  const [state, set] = createStore(first);
  // prettier-ignore
  const view = () => html`
    <div>${() => state.a && html`<span>Red</span> <a>shirt</a>`}<p>Price: ${() => state.n} dollars</p></div>
    <p>Your order has ${() => (state.b ? "" : "not ")}been paid.</p>
    <p>The ${() => (state.c ? html`<b>red</b> <i>car</i>` : "house")} has ${() => state.n}
      doors${() => state.list.map((item) => [", ", html`<u>${item}</u>`])}.</p>`;
  render(view, element);
  return set;
}

/** It finds its nodes by counting, as generated code and hand-written scripts do. */
export function plain(element, first) {
  element.innerHTML = `<div><p>Price: <!---->0<!----> dollars</p></div><p><b>Order</b> status: <!---->x<!---->been paid.</p><p></p>`;
  const set = ({ a, b, c, n, list }) => {
    const [offer, order, car] = element.childNodes;
    while (offer.childNodes.length > 1) offer.firstChild.remove();
    if (a) offer.insertAdjacentHTML("afterbegin", "<span>Red</span> <a>shirt</a>");
    offer.lastChild.childNodes[2].data = n;
    order.childNodes[1].data = " has ";
    const word = order.childNodes[3];
    if (word.data !== (b ? "" : "not ")) word.data = b ? "" : "not ";
    car.innerHTML = `${c ? "<b>Privacy</b>" : "<i>Life</i>"} is good for <u>${list.join(" and ") || "us"}</u>`;
  };
  set(first);
  return set;
}
