// The same small app in React and in Vue. Each takes an element, and returns a function that changes its state.

import { createElement as h, Fragment } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { createApp, nextTick, reactive } from "vue/dist/vue.esm-bundler.js";

const FIRST = { total: 20, page: 2, isAccepted: false, doors: 4, isOld: false, items: ["house", "dog"], size: "Large" };

export function react(element) {
  const [root, state] = [createRoot(element), { ...FIRST }];
  const render = ({ total, page, isAccepted, doors, isOld, items, size }) =>
    h(
      Fragment,
      null,
      h("p", { id: "total" }, "Total: $", total),
      h("p", { id: "page" }, "Page ", page, " of ", 9),
      h("p", { id: "payment" }, "Your payment ", isAccepted ? "was accepted" : "was declined", "."),
      h(
        "p",
        { id: "car" },
        "The ",
        isOld && "old ",
        h("b", null, "red"),
        " ",
        h("i", null, "car"),
        " has ",
        doors,
        " doors.",
      ),
      h(
        "ul",
        null,
        items.map((item) => h("li", { key: item }, "The ", item)),
      ),
      h(
        "form",
        null,
        h("select", { name: "size", value: size, onChange() {} }, h("option", null, "Small"), h("option", null, size)),
      ),
    );
  const set = async (change) => flushSync(() => root.render(render(Object.assign(state, change))));
  set({});
  return set;
}

export function vue(element) {
  const state = reactive({ ...FIRST });
  const template = `
    <p id="total">Total: \${{ total }}</p>
    <p id="page">Page <span>{{ page }}</span> of 9</p>
    <p id="payment">Your payment <template v-if="isAccepted">was accepted</template><template v-else>was declined</template>.</p>
    <p id="car">The <template v-if="isOld">old </template><b>red</b> <i>car</i> has {{ doors }} doors.</p>
    <ul><li v-for="item in items" :key="item">The {{ item }}</li></ul>
    <form><select name="size" :value="size"><option>Small</option><option>{{ size }}</option></select></form>`;
  createApp({ template, setup: () => state }).mount(element);
  return (change) => nextTick(void Object.assign(state, change));
}
