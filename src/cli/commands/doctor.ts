import type { Command } from "commander";
import { type Finding, runDoctor } from "../../core/actions/doctor";
import { addCommand, EXIT } from "../command";
import { type Style, styled } from "../output";

const STYLES: Readonly<Record<Finding["level"], Style>> = { ok: "green", warning: "yellow", problem: "red" };
const WIDTH = "problem  ".length;

export function addDoctorCommands(program: Command): void {
  addCommand(program, {
    usage: "doctor",
    summary: "Check git, write access, space and the store, and say how to fix what is wrong",
    details: "Exits with 1 if something keeps saves from working.",
    examples: ["checkpoint doctor"],
    run: async ({ project }) => {
      const findings = await runDoctor(project);
      const ok = findings.every(({ level }) => level !== "problem");
      return {
        json: () => ({ ok, findings }),
        text: () => findings.map(describeFinding).join("\n"),
        exitCode: ok ? EXIT.done : EXIT.no,
      };
    },
  });
}

function describeFinding({ level, message, fix }: Finding): string {
  return styled(STYLES[level], level.padEnd(WIDTH)) + message + (fix ? `\n${" ".repeat(WIDTH)}Fix: ${fix}` : "");
}
