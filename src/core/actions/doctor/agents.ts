import type { Project } from "../../project/project";
import { outdatedSetups } from "../setup/detect";
import { describeTarget } from "../setup/plan";
import { type Finding, warning } from "./finding";

export function checkAgents({ root }: Project): Finding[] {
  return outdatedSetups(root).map((setup) =>
    warning(
      "agent-hooks",
      `The set-up of ${describeTarget(setup)} lacks the hooks that tell one turn from the next.`,
      `Run checkpoint setup ${setup.agents.join(" ")}${setup.place.scope === "user" ? " --user" : ""}.`,
    ),
  );
}
