import type { EditorState, Layout, Tab, TabGroup } from "./model";

export const NO_EDITORS: EditorState = { layout: null, groups: [], activeGroup: 0, breakpoints: [], terminals: [] };

/** Replaces each tab, or drops it where `change` gives null. A group left empty goes, and the grid closes over it. */
export function mapTabs(state: EditorState, change: (tab: Tab) => Tab | null): EditorState {
  const groups = state.groups.map((group) => mapGroup(group, change));
  const kept = groups.map((group) => group.tabs.length > 0);
  const keptBeforeActive = kept.slice(0, state.activeGroup).filter(Boolean).length;
  return {
    ...state,
    layout: state.layout && keepCells(state.layout, kept),
    groups: groups.filter((_, index) => kept[index]),
    activeGroup: kept[state.activeGroup] ? keptBeforeActive : 0,
  };
}

export function tabsOf(state: EditorState): Tab[] {
  return state.groups.flatMap((group) => group.tabs);
}

function mapGroup(group: TabGroup, change: (tab: Tab) => Tab | null): TabGroup {
  const tabs: Tab[] = [];
  let activeTab: number | null = null;
  group.tabs.forEach((tab, index) => {
    const changed = change(tab);
    if (!changed) return;
    // Two files may have become one, and a group shows a file once.
    const twin = tabs.findIndex(({ path, viewType }) => path === changed.path && viewType === changed.viewType);
    if (index === group.activeTab) activeTab = twin === -1 ? tabs.length : twin;
    if (twin === -1) tabs.push(changed);
  });
  return { tabs, activeTab };
}

/** Null where the grid says nothing: one group is left, or it has other cells than `kept`, as with floating windows. */
function keepCells(layout: Layout, kept: readonly boolean[]): Layout | null {
  let cells = 0;
  const prune = (nodes: readonly Layout[]): Layout[] =>
    asShares(
      nodes.flatMap(({ size = 1, groups }): Layout[] => {
        if (!groups?.length) return kept[cells++] ? [{ size }] : [];
        const children = prune(groups);
        if (children.length > 1) return [{ size, groups: children }];
        // Levels alternate between rows and columns, so an only child's children belong to this level.
        return children
          .flatMap((only) => only.groups ?? [only])
          .map((node) => ({ ...node, size: size * sizeOf(node) }));
      }),
    );
  const top = prune(layout.groups ?? []);
  if (cells !== kept.length) return null;
  const orientation = layout.orientation === 1 ? 1 : 0;
  if (top.length > 1) return { orientation, groups: top };
  return top[0]?.groups ? { orientation: 1 - orientation, groups: top[0].groups } : null;
}

/** Pixels become shares of the parent, which suit any window. */
function asShares(nodes: readonly Layout[]): Layout[] {
  const total = nodes.reduce((sum, node) => sum + sizeOf(node), 0);
  return nodes.map((node) => ({ ...node, size: Math.max(1, Math.round((1000 * sizeOf(node)) / total)) / 1000 }));
}

function sizeOf({ size }: Layout): number {
  return size !== undefined && size > 0 ? size : 1;
}

/** The same tabs in the same groups and order, wherever their cursors are. */
export function showsSameFiles(a: EditorState, b: EditorState): boolean {
  const pathsOf = ({ groups }: EditorState): string =>
    JSON.stringify(groups.map(({ tabs }) => tabs.map(({ path }) => path)));
  return pathsOf(a) === pathsOf(b);
}
