import { describe, expect, it } from "vitest";
import { DrawnRows } from "../../../src/vscode/tree/drawn-rows";

function drawnTree() {
  const data = { top: ["main", "side"], main: ["a", "b"], side: ["c"], descriptions: {}, tooltips: {} };
  const rowOf = (id) => {
    const [children, value] = [[...(data[id] ?? [])], data.tooltips[id]];
    const item = { id, description: data.descriptions[id] };
    return { item, children: () => children.map(rowOf), tooltip: () => ({ value }) };
  };
  const drawn = new DrawnRows((parent) => (parent ? parent.children() : data.top.map(rowOf)));
  const [main, side] = drawn.childrenOf(undefined);
  const [a, b] = drawn.childrenOf(main);
  return { data, drawn, main, side, a, b };
}

describe("redrawing the tree", () => {
  it("touches only a row that looks different, and only once", () => {
    const { data, drawn, b } = drawnTree();
    expect(drawn.update()).toEqual([]);
    data.descriptions.b = "stale";
    expect(drawn.update().map((row) => row === b)).toEqual([true]);
    expect(b.item.description).toBe("stale");
    expect(drawn.update()).toEqual([]);
  });

  it("redraws the parent of rows that came, went or moved", () => {
    const { data, drawn, main } = drawnTree();
    data.main.reverse();
    expect(drawn.update()).toEqual([main]);
    data.top.push("new");
    expect(drawn.update()).toEqual([undefined]);
  });

  it("keeps a folded row current without redrawing it", () => {
    const { data, drawn, side } = drawnTree();
    data.side.push("d");
    expect(drawn.update()).toEqual([]);
    expect(drawn.childrenOf(side).map(({ item }) => item.id)).toEqual(["c", "d"]);
  });

  it("redraws for a tooltip only when the editor holds the old one", () => {
    const { data, drawn, a } = drawnTree();
    drawn.tooltipOf(a);
    data.tooltips = { a: "new", b: "new" };
    expect(drawn.update()).toEqual([a]);
  });
});
