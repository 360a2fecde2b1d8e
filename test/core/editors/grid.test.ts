import { expect, test } from "vitest";
import { mapTabs, NO_EDITORS } from "../../../src/core/editors/grid";

const group = (...paths: string[]) => ({ tabs: paths.map((path) => ({ path })), activeTab: paths.length - 1 });
const without = (state, ...gone: string[]) => mapTabs(state, (tab) => (gone.includes(tab.path) ? null : tab));

// a | b
//   | c d
const nested = {
  ...NO_EDITORS,
  layout: {
    orientation: 0,
    groups: [
      { size: 600 },
      { size: 400, groups: [{ size: 100 }, { size: 300, groups: [{ size: 300 }, { size: 100 }] }] },
    ],
  },
  groups: [group("a"), group("b"), group("c"), group("d")],
  activeGroup: 2,
};

test("pixels become shares", () => {
  expect(without(nested).layout).toEqual({
    orientation: 0,
    groups: [
      { size: 0.6 },
      { size: 0.4, groups: [{ size: 0.25 }, { size: 0.75, groups: [{ size: 0.75 }, { size: 0.25 }] }] },
    ],
  });
});

test("the grid closes over an empty group, and the others keep their sides", () => {
  expect(without(nested, "b")).toMatchObject({
    layout: { orientation: 0, groups: [{ size: 0.6 }, { size: 0.3 }, { size: 0.1 }] },
    activeGroup: 1,
  });
  expect(without(nested, "a", "d").layout).toEqual({ orientation: 1, groups: [{ size: 0.25 }, { size: 0.75 }] });
  expect(without(nested, "a", "b", "c")).toMatchObject({ layout: null, groups: [group("d")], activeGroup: 0 });
});

test("a grid that does not match the groups is dropped", () => {
  expect(without({ ...nested, groups: [group("a"), group("b")] }).layout).toBeNull();
});

test("the active tab follows removals, and two tabs that become one file are one tab", () => {
  const state = { ...NO_EDITORS, groups: [group("a", "b", "c")] };
  expect(without(state, "a").groups).toEqual([group("b", "c")]);
  expect(without(state, "c").groups[0].activeTab).toBeNull();
  const merged = mapTabs(state, (tab) => (tab.path === "c" ? { path: "a" } : tab));
  expect(merged.groups).toEqual([{ ...group("a", "b"), activeTab: 0 }]);
});
