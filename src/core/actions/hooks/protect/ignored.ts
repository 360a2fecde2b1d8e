import { isAtOrBelow } from "../../../base/files/paths";
import { nameSome } from "../../../base/text/words";
import { isNotePath } from "../../../notes/locations";
import { requireRepository } from "../../../project/project";
import { isSecretLikePath } from "../../../snapshots/leave-out";
import { type Answer, SILENCE, toBoth } from "../../agents/reply";
import { type Danger, reaches, takesIgnored } from "./reach";

/** No snapshot holds what git ignores. Whoever names a folder such as `build` knows what goes, so that needs no word. */
export async function nameIgnored({ project, threats, signal }: Danger): Promise<Answer> {
  const sweeping = threats.filter(({ removesIgnored, removes }) => removesIgnored || removes.size > 0);
  if (sweeping.length === 0) return SILENCE;
  const listing = [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
    "--no-empty-directory",
  ];
  const listed = (await requireRepository(project).git.text(listing, { signal })).split("\0").filter(Boolean);
  const unsaved = listed.filter((entry) => {
    const path = entry.replace(/\/$/, "");
    const isNamed =
      !isSecretLikePath(path) && sweeping.some(({ removes, touches }) => removes.has(path) || touches.has(path));
    const holdsNotes =
      isNotePath(project.settings, entry.endsWith("/") ? `${entry}note.md` : path) ||
      isAtOrBelow(project.settings.folder, new Set([path]));
    return (
      !isNamed &&
      !holdsNotes &&
      sweeping.some((each) =>
        each.removesIgnored ? takesIgnored(each, path) : reaches({ places: each.removes }, path),
      )
    );
  });
  return unsaved.length > 0
    ? toBoth(`Not saved before this command, as ignored by git: ${nameSome(unsaved, 10)}.`)
    : SILENCE;
}
