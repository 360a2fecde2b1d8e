import { resolve } from "node:path";
import { type Case, casesOf, KINDS } from "./cases";
import { drawFrom, seeded } from "./history";
import { languageNameOf } from "./parser";

type Options = { startedIn: string; draws: number; seed: number; showsFaults: boolean };

/** A table in Markdown. With `showsFaults`, each disagreement with the parser is printed as it is found. */
export async function measure(repositories: string[], { startedIn, draws, seed, showsFaults }: Options) {
  const cases: (Case & { language: string })[] = [];
  for (const repository of repositories) {
    console.error(`Measuring ${repository}…`);
    const random = seeded(seed);
    for (const draw of drawFrom(resolve(startedIn, repository), draws, random)) {
      for (const each of await casesOf(draw, random)) {
        cases.push({ ...each, language: languageNameOf(draw.path) });
        if (showsFaults && each.warns !== each.isChanged)
          console.error(`${each.warns ? "False" : "Missed"}: ${each.kind}, ${draw.commit}:${draw.path} ${each.detail}`);
      }
    }
  }
  const code = cases.filter(({ language }) => language !== "Markdown");
  const languages = [...new Set(cases.map(({ language }) => language))].sort();
  return [
    "| | Cases | Changed | Missed, of changed | False, of warnings | False, by whole files |",
    "|---|---|---|---|---|---|",
    rowOf("All code", code),
    ...KINDS.map((kind) =>
      rowOf(
        kind,
        code.filter((each) => each.kind === kind),
      ),
    ),
    ...languages.map((language) =>
      rowOf(
        language,
        cases.filter((each) => each.language === language),
      ),
    ),
  ].join("\n");
}

function rowOf(name: string, cases: Case[]) {
  const share = (among: Case[], isWrong: (each: Case) => boolean) =>
    among.length === 0 ? "" : `${((100 * among.filter(isWrong).length) / among.length).toFixed(1)}%`;
  const [changed, warnings] = [cases.filter(({ isChanged }) => isChanged), cases.filter(({ warns }) => warns)];
  const isUnchanged = ({ isChanged }: Case) => !isChanged;
  const shares = [share(changed, ({ warns }) => !warns), share(warnings, isUnchanged), share(cases, isUnchanged)];
  return `| ${[name, cases.length, changed.length, ...shares].join(" | ")} |`;
}
