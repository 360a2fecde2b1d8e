import type { Document } from "../../core/actions/finish";
import { describeAge } from "../../core/base/text/time";
import type { OpenProject } from "../host";
import { asPlain } from "../shell/inert";
import { textTooltip } from "../shell/tooltip";
import { uriOfFile } from "../shell/uris";
import type { Loaded } from "./extras";
import { briefAge, folder, itemOf, type Look, type Row } from "./row";

/** The summaries of finished tasks, then the memories that outlived them. Nothing here expires. */
export function finishedRows({ project }: OpenProject, tasks: Loaded["finished"], memories: Loaded["memories"]): Row[] {
  const { root } = project;
  const look: Look = { id: `${root}/finished`, label: "Finished", icon: "archive" };
  const rowOf = (
    document: Document & { title: string },
    own: Pick<Look, "icon" | "description">,
    more: string,
  ): Row => {
    const { absolutePath, path, title } = document;
    const click = ["vscode.open", uriOfFile(absolutePath)] as const;
    const item = itemOf({ ...own, id: `${look.id}/${absolutePath}`, label: asPlain(title), click });
    return { root, item, tooltip: () => textTooltip(title, more, path) };
  };
  return folder(root, look, [...tasks, ...memories], (each) =>
    "finishedAt" in each
      ? rowOf(
          each,
          { icon: "check", description: briefAge(each.finishedAt, project.now()) },
          `Finished ${describeAge(each.finishedAt, project.now())}.`,
        )
      : rowOf(each, { icon: "lightbulb", description: "memory" }, each.description),
  );
}
